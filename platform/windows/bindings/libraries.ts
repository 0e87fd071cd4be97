/** The Win32 functions that we call. Those that can wait on another process are `waits`, and run off the main thread. */
import { join } from "node:path";
import * as win from "./constants.ts";

const H = "usize", BUF = "buffer", INT = "i32", UINT = "u32", LONG_PTR = "isize", CALLBACK = "function";

type Signature<R, P> = { result: R; parameters: P };

function fn<const R extends Deno.NativeResultType, const P extends Deno.NativeType[]>(
  result: R,
  ...parameters: P
): Signature<R, P> {
  return { result, parameters };
}

function waits<const R extends Deno.NativeResultType, const P extends Deno.NativeType[]>(
  result: R,
  ...parameters: P
): Signature<R, P> & { nonblocking: true } {
  return { result, parameters, nonblocking: true };
}

/** Wine lacks it. */
function optional<const S>(signature: S): S & { optional: true } {
  return { ...signature, optional: true };
}

export interface Library<S extends Deno.ForeignLibraryInterface> {
  /** Loads it on first use. */
  (): Deno.DynamicLibrary<S>["symbols"];
  readonly signatures: S;
}

export function systemFolder(): string {
  return join(Deno.env.get("SystemRoot") ?? "C:\\Windows", "System32");
}

function library<const S extends Deno.ForeignLibraryInterface>(
  name: string,
  signatures: S,
  prepare?: (symbols: Deno.DynamicLibrary<S>["symbols"]) => void,
): Library<S> {
  let loaded: Deno.DynamicLibrary<S> | undefined;
  const load = (): Deno.DynamicLibrary<S>["symbols"] => {
    if (!loaded) {
      // By full path, so that a DLL in the working directory cannot stand in for it.
      loaded = Deno.dlopen(join(systemFolder(), `${name}.dll`), signatures);
      prepare?.(loaded.symbols);
    }
    return loaded.symbols;
  };
  return Object.assign(load, { signatures });
}

export const kernel32 = library("kernel32", {
  CloseHandle: fn(INT, H),
  CreateDirectoryW: fn(INT, BUF, BUF),
  CreateFileW: fn(H, BUF, UINT, UINT, BUF, UINT, UINT, H),
  CreateIoCompletionPort: fn(H, H, H, H, UINT),
  CreateNamedPipeW: fn(H, BUF, UINT, UINT, UINT, UINT, UINT, UINT, BUF),
  CreateProcessW: waits(INT, BUF, BUF, BUF, BUF, INT, UINT, BUF, BUF, BUF, BUF),
  ExpandEnvironmentStringsW: fn(UINT, BUF, BUF, UINT),
  GetApplicationUserModelId: optional(fn(INT, H, BUF, BUF)),
  GetCurrentThreadId: fn(UINT),
  GetExitCodeProcess: fn(INT, H, BUF),
  GetNamedPipeClientProcessId: fn(INT, H, BUF),
  GetNamedPipeServerProcessId: fn(INT, H, BUF),
  GetProcessTimes: fn(INT, H, BUF, BUF, BUF, BUF),
  GetQueuedCompletionStatus: waits(INT, H, BUF, BUF, BUF, UINT),
  GetTickCount: fn(UINT),
  GlobalAlloc: fn(H, UINT, H),
  GlobalFree: fn(H, H),
  GlobalLock: fn(H, H),
  GlobalSize: fn(H, H),
  GlobalUnlock: fn(INT, H),
  IsProcessCritical: optional(fn(INT, H, BUF)),
  LocalFree: fn(H, H),
  lstrlenW: fn(INT, H),
  OpenProcess: fn(H, UINT, INT, UINT),
  ProcessIdToSessionId: fn(INT, UINT, BUF),
  QueryFullProcessImageNameW: fn(INT, H, UINT, BUF, BUF),
  TerminateProcess: fn(INT, H, UINT),
  WaitForSingleObject: fn(UINT, H, UINT),
  WaitNamedPipeW: waits(INT, BUF, UINT),
});

/** These return their status. Their kernel32 twins need GetLastError, which the runtime may overwrite between calls. */
export const ntdll = library("ntdll", {
  NtFsControlFile: fn(INT, H, H, H, H, BUF, UINT, BUF, UINT, BUF, UINT),
  NtQueryInformationProcess: fn(INT, H, INT, BUF, UINT, BUF),
  NtReadFile: fn(INT, H, H, H, H, BUF, BUF, UINT, BUF, BUF),
  NtWriteFile: fn(INT, H, H, H, H, BUF, BUF, UINT, BUF, BUF),
  RtlGetVersion: fn(INT, BUF),
});

export const advapi32 = library("advapi32", {
  ConvertSidToStringSidW: fn(INT, H, BUF),
  ConvertStringSecurityDescriptorToSecurityDescriptorW: fn(INT, BUF, UINT, BUF, BUF),
  GetAce: fn(INT, H, UINT, BUF),
  GetNamedSecurityInfoW: fn(UINT, BUF, INT, UINT, BUF, BUF, BUF, BUF, BUF),
  GetTokenInformation: fn(INT, H, INT, BUF, UINT, BUF),
  OpenProcessToken: fn(INT, H, UINT, BUF),
  RegGetValueW: fn(INT, LONG_PTR, BUF, BUF, UINT, BUF, BUF, BUF),
});

export const user32 = library("user32", {
  AttachThreadInput: fn(INT, UINT, UINT, INT),
  ChildWindowFromPointEx: fn(H, H, H, UINT),
  CloseClipboard: fn(INT),
  CloseDesktop: fn(INT, H),
  CreateWindowExW: fn(H, UINT, BUF, BUF, UINT, INT, INT, INT, INT, H, H, H, H),
  DestroyWindow: fn(INT, H),
  DispatchMessageW: fn(LONG_PTR, BUF),
  DrawTextW: fn(INT, H, BUF, INT, BUF, UINT),
  EmptyClipboard: fn(INT),
  EnumChildWindows: fn(INT, H, CALLBACK, LONG_PTR),
  EnumDisplayMonitors: fn(INT, H, BUF, CALLBACK, LONG_PTR),
  EnumWindows: fn(INT, CALLBACK, LONG_PTR),
  FindWindowExW: fn(H, H, H, BUF, BUF),
  GetAncestor: fn(H, H, UINT),
  GetAsyncKeyState: fn("i16", INT),
  GetClassLongW: fn(UINT, H, INT),
  GetClassNameW: fn(INT, H, BUF, INT),
  GetClipboardData: fn(H, UINT),
  GetClipboardOwner: fn(H),
  GetCursorPos: fn(INT, BUF),
  GetDC: fn(H, H),
  GetDlgCtrlID: fn(INT, H),
  GetForegroundWindow: fn(H),
  GetGUIThreadInfo: fn(INT, UINT, BUF),
  GetKeyboardLayout: fn(H, UINT),
  GetKeyboardState: fn(INT, BUF),
  GetLastInputInfo: fn(INT, BUF),
  GetMenu: fn(H, H),
  GetMenuItemCount: fn(INT, H),
  GetMenuItemInfoW: fn(INT, H, UINT, INT, BUF),
  GetMenuItemRect: fn(INT, H, H, UINT, BUF),
  GetMonitorInfoW: fn(INT, H, BUF),
  GetShellWindow: fn(H),
  GetSystemMetrics: fn(INT, INT),
  GetWindow: fn(H, H, UINT),
  GetWindowDpiAwarenessContext: fn(LONG_PTR, H),
  GetWindowLongW: fn(INT, H, INT),
  GetWindowPlacement: fn(INT, H, BUF),
  GetWindowRect: fn(INT, H, BUF),
  GetWindowThreadProcessId: fn(UINT, H, BUF),
  InternalGetWindowText: fn(INT, H, BUF, INT),
  IsClipboardFormatAvailable: fn(INT, UINT),
  IsHungAppWindow: fn(INT, H),
  IsIconic: fn(INT, H),
  IsWindow: fn(INT, H),
  IsWindowEnabled: fn(INT, H),
  IsWindowVisible: fn(INT, H),
  IsZoomed: fn(INT, H),
  LoadIconW: fn(H, H, H),
  MapVirtualKeyW: fn(UINT, UINT, UINT),
  OpenClipboard: fn(INT, H),
  OpenInputDesktop: fn(H, UINT, INT, UINT),
  PeekMessageW: fn(INT, BUF, H, UINT, UINT, UINT),
  PhysicalToLogicalPointForPerMonitorDPI: fn(INT, H, BUF),
  PostMessageW: fn(INT, H, UINT, H, H),
  PrintWindow: waits(INT, H, H, UINT),
  RegisterClipboardFormatW: fn(UINT, BUF),
  ReleaseDC: fn(INT, H, H),
  ScreenToClient: fn(INT, H, BUF),
  SendInput: fn(UINT, UINT, BUF, INT),
  SendMessageTimeoutW: waits(LONG_PTR, H, UINT, H, H, UINT, UINT, BUF),
  SetClipboardData: fn(H, UINT, H),
  SetCursorPos: fn(INT, INT, INT),
  SetFocus: fn(H, H),
  SetForegroundWindow: waits(INT, H),
  SetKeyboardState: fn(INT, BUF),
  SetProcessDpiAwarenessContext: fn(INT, LONG_PTR),
  SetThreadDpiAwarenessContext: fn(LONG_PTR, LONG_PTR),
  SetWindowPos: fn(INT, H, H, INT, INT, INT, INT, UINT),
  SetWinEventHook: fn(H, UINT, UINT, H, CALLBACK, UINT, UINT, UINT),
  ShowWindow: fn(INT, H, INT),
  ShowWindowAsync: fn(INT, H, INT),
  UnhookWinEvent: fn(INT, H),
  UpdateLayeredWindow: fn(INT, H, H, BUF, BUF, H, BUF, UINT, BUF, UINT),
  VkKeyScanExW: fn("i16", "u16", H),
  WindowFromPoint: waits(H, H),
}, (symbols) => {
  // From here on every coordinate, UI Automation's included, is in physical pixels on every monitor.
  symbols.SetProcessDpiAwarenessContext(win.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
});

export const gdi32 = library("gdi32", {
  BitBlt: waits(INT, H, INT, INT, INT, INT, H, INT, INT, UINT),
  CreateCompatibleDC: fn(H, H),
  CreateDIBSection: fn(H, H, BUF, UINT, BUF, H, UINT),
  DeleteDC: fn(INT, H),
  DeleteObject: fn(INT, H),
  GdiFlush: fn(INT),
  GetDIBits: fn(INT, H, H, UINT, UINT, BUF, BUF, UINT),
  GetObjectW: fn(INT, H, INT, BUF),
  SelectObject: fn(H, H, H),
  SetBkColor: fn(UINT, H, UINT),
  SetTextColor: fn(UINT, H, UINT),
});

export const dwmapi = library("dwmapi", {
  DwmFlush: waits(INT),
  DwmGetWindowAttribute: fn(INT, H, UINT, BUF, UINT),
});

export const shcore = library("shcore", { GetDpiForMonitor: fn(INT, H, INT, BUF, BUF) });

export const shell32 = library("shell32", {
  CommandLineToArgvW: fn(H, BUF, BUF),
  DragQueryFileW: fn(UINT, H, UINT, BUF, UINT),
  SHCreateItemFromParsingName: waits(INT, BUF, H, BUF, BUF),
  ShellExecuteExW: waits(INT, BUF),
  Shell_NotifyIconW: waits(INT, UINT, BUF),
});

export const shlwapi = library("shlwapi", { AssocIsDangerous: fn(INT, BUF) });

export const version = library("version", {
  GetFileVersionInfoSizeW: fn(UINT, BUF, BUF),
  GetFileVersionInfoW: fn(INT, BUF, UINT, UINT, BUF),
  VerQueryValueW: fn(INT, BUF, BUF, BUF, BUF),
});

export const ole32 = library("ole32", {
  CoCreateInstance: waits(INT, BUF, H, UINT, BUF, BUF),
  CoInitializeEx: fn(INT, H, UINT),
  CoTaskMemFree: fn("void", H),
}, (symbols) => {
  // While this thread is in the multithreaded apartment, the pool threads that make our calls are in it implicitly.
  symbols.CoInitializeEx(0n, win.COINIT_MULTITHREADED);
});

export const oleaut32 = library("oleaut32", {
  SysAllocStringLen: fn(H, BUF, UINT),
  SysFreeString: fn("void", H),
  SysStringLen: fn(UINT, H),
  VariantClear: fn(INT, BUF),
});

export const oleacc = library("oleacc", { AccessibleObjectFromWindow: waits(INT, H, UINT, BUF, BUF) });
