/** Struct layouts, under the headers' names. `npm run test:windows` checks each against the headers. */
import { Struct } from "./memory.ts";

export const POINT = new Struct(8, { x: [0, "i32"], y: [4, "i32"] });
export const RECT = new Struct(16, { left: [0, "i32"], top: [4, "i32"], right: [8, "i32"], bottom: [12, "i32"] });
export const SIZE = new Struct(8, { cx: [0, "i32"], cy: [4, "i32"] });
export const MSG = new Struct(48, {});
export const FILETIME = new Struct(8, {});
export const VARIANT = new Struct(24, { vt: [0, "u16"], lVal: [8, "i32"], bstrVal: [8, "usize"] });
export const SAFEARRAY = new Struct(32, { pvData: [16, "usize"], "rgsabound[0].cElements": [24, "u32"] });
export const IO_STATUS_BLOCK = new Struct(16, { Status: [0, "i32"], Information: [8, "usize"] });
export const UNICODE_STRING = new Struct(16, { Length: [0, "u16"], Buffer: [8, "usize"] });
export const PROCESS_BASIC_INFORMATION = new Struct(48, { InheritedFromUniqueProcessId: [40, "usize"] });
export const SECURITY_ATTRIBUTES = new Struct(24, { nLength: [0, "u32"], lpSecurityDescriptor: [8, "usize"] });
export const SID_AND_ATTRIBUTES = new Struct(16, { Sid: [0, "usize"] });
export const LASTINPUTINFO = new Struct(8, { cbSize: [0, "u32"], dwTime: [4, "u32"] });
export const GUITHREADINFO = new Struct(72, {
  cbSize: [0, "u32"],
  hwndFocus: [16, "usize"],
  hwndMenuOwner: [32, "usize"],
});
export const DROPFILES = new Struct(20, { pFiles: [0, "u32"], fWide: [16, "i32"] });
export const PROCESS_INFORMATION = new Struct(24, {
  hProcess: [0, "usize"],
  hThread: [8, "usize"],
  dwProcessId: [16, "u32"],
});
export const STARTUPINFOW = new Struct(104, { cb: [0, "u32"], dwFlags: [60, "u32"], wShowWindow: [64, "u16"] });
export const OSVERSIONINFOW = new Struct(276, { dwOSVersionInfoSize: [0, "u32"], dwBuildNumber: [12, "u32"] });
export const MONITORINFOEXW = new Struct(104, {
  cbSize: [0, "u32"],
  "rcMonitor.left": [4, "i32"],
  "rcMonitor.top": [8, "i32"],
  "rcMonitor.right": [12, "i32"],
  "rcMonitor.bottom": [16, "i32"],
  dwFlags: [36, "u32"],
  szDevice: [40, 64],
});

export const INPUT = new Struct(40, {
  type: [0, "u32"],
  "mi.dx": [8, "i32"],
  "mi.dy": [12, "i32"],
  "mi.mouseData": [16, "i32"],
  "mi.dwFlags": [20, "u32"],
  "ki.wVk": [8, "u16"],
  "ki.wScan": [10, "u16"],
  "ki.dwFlags": [12, "u32"],
});

export const BITMAPINFOHEADER = new Struct(40, {
  biSize: [0, "u32"],
  biWidth: [4, "i32"],
  biHeight: [8, "i32"],
  biPlanes: [12, "u16"],
  biBitCount: [14, "u16"],
});

export const BITMAP = new Struct(32, { bmWidth: [4, "i32"], bmHeight: [8, "i32"] });

export const MENUITEMINFOW = new Struct(80, {
  cbSize: [0, "u32"],
  fMask: [4, "u32"],
  fType: [8, "u32"],
  fState: [12, "u32"],
  wID: [16, "u32"],
  hSubMenu: [24, "usize"],
  dwTypeData: [56, "usize"],
  cch: [64, "u32"],
});

export const SHELLEXECUTEINFOW = new Struct(112, {
  cbSize: [0, "u32"],
  fMask: [4, "u32"],
  lpFile: [24, "usize"],
  nShow: [48, "i32"],
});

export const NOTIFYICONDATAW = new Struct(976, {
  cbSize: [0, "u32"],
  hWnd: [8, "usize"],
  uFlags: [20, "u32"],
  hIcon: [32, "usize"],
  szTip: [40, 256],
  szInfo: [304, 512],
  szInfoTitle: [820, 128],
});

export const ACCESS_ALLOWED_ACE = new Struct(12, { "Header.AceType": [0, "u8"], SidStart: [8, "u32"] });
