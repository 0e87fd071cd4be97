import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import { isEmpty, type Point } from "../geometry.ts";
import type { Plan } from "../plan.ts";
import type { TreeProvider } from "../tree.ts";
import type { WindowChange, WindowInfo, WindowKind, WindowQuery, Windows } from "../windows.ts";
import * as win from "./bindings/constants.ts";
import { user32 } from "./bindings/libraries.ts";
import { pointValue } from "./bindings/memory.ts";
import { INPUT } from "./bindings/structs.ts";
import {
  childrenOf,
  classOf,
  cloakOf,
  hasExStyle,
  hasStyle,
  type Hwnd,
  isShown,
  outerBounds,
  pidOf,
  rootOf,
  styleOf,
  titleOf,
  topLevelWindows,
  visibleBounds,
} from "./hwnd.ts";
import { watchEvents } from "./message_loop.ts";
import { attachInput, post, requireAnswer } from "./messages.ts";
import { processInfo } from "./processes.ts";
import { elevatedError, isAboveUs } from "./security.ts";
import { sendInput } from "./send_input.ts";

export interface Win32Window extends WindowInfo {
  hwnd: Hwnd;
}

export const CORE_WINDOW_CLASS = "Windows.UI.Core.CoreWindow";
const FRAME_CLASS = "ApplicationFrameWindow";
const DIALOG_CLASS = "#32770";
const MENU_CLASS = "#32768";
/** The shell's surfaces, stand-ins for hung windows, and decoration. */
const UNLISTED_CLASSES =
  /^(Shell_(Secondary)?TrayWnd|Progman|WorkerW|Ghost|SysShadow|tooltips_class32|IME|MSCTFIME UI)$/;

export function hwndOf(window: WindowInfo): Hwnd {
  return (window as Win32Window).hwnd;
}

/** Only the low 32 bits of a handle are significant. */
export function windowId(hwnd: Hwnd): string {
  return `w-${BigInt.asUintN(32, hwnd).toString(16)}`;
}

/** A UWP app's frame belongs to ApplicationFrameHost; the app itself owns the core window inside it. */
export function appPidOf(hwnd: Hwnd): number {
  if (classOf(hwnd) !== FRAME_CLASS) return pidOf(hwnd);
  // While the app is minimized its core window leaves the frame, and only the title ties the two together.
  const isCore = (other: Hwnd): boolean => classOf(other) === CORE_WINDOW_CLASS;
  const core = childrenOf(hwnd).find(isCore) ??
    topLevelWindows().find((other) => isCore(other) && titleOf(other) === titleOf(hwnd));
  return pidOf(core ?? hwnd);
}

/** The window that this is a dialog or popup of. Some toolkits own their main windows by an invisible one. */
function ownerOf(hwnd: Hwnd): Hwnd | undefined {
  const owner = user32().GetWindow(hwnd, win.GW_OWNER);
  const bounds = owner !== 0n && user32().IsWindowVisible(owner) ? outerBounds(owner) : undefined;
  return bounds && !isEmpty(bounds) ? owner : undefined;
}

/** Undefined for a window that a person would not count as one. */
export function kindOf(hwnd: Hwnd): WindowKind | undefined {
  if (!user32().IsWindowVisible(hwnd) || rootOf(hwnd) !== hwnd || pidOf(hwnd) === Deno.pid) return undefined;
  const [name, bounds] = [classOf(hwnd), outerBounds(hwnd)];
  if (!bounds || isEmpty(bounds) || UNLISTED_CLASSES.test(name)) return undefined;
  // The shell cloaks windows on other virtual desktops, which count, and idle UWP hosts, which do not.
  const cloak = cloakOf(hwnd);
  if (cloak !== 0 && (cloak !== win.DWM_CLOAKED_SHELL || name === FRAME_CLASS || name === CORE_WINDOW_CLASS)) {
    return undefined;
  }
  if (name === MENU_CLASS) return "menu";
  const owner = ownerOf(hwnd);
  const framed = (styleOf(hwnd) & win.WS_CAPTION) === win.WS_CAPTION || hasExStyle(hwnd, win.WS_EX_APPWINDOW);
  if (owner !== undefined && (framed || hasStyle(owner, win.WS_DISABLED))) return "dialog";
  if (framed || name === DIALOG_CLASS) return "window";
  if (hasExStyle(hwnd, win.WS_EX_TRANSPARENT)) return undefined;
  return owner !== undefined || hasExStyle(hwnd, win.WS_EX_TOOLWINDOW | win.WS_EX_NOACTIVATE) ? "popover" : "window";
}

export function describeWindow(hwnd: Hwnd, kind: WindowKind, provider: TreeProvider): Win32Window {
  const { pid, name, instance } = processInfo(appPidOf(hwnd));
  const owner = ownerOf(hwnd);
  const minimized = user32().IsIconic(hwnd) !== 0;
  return {
    hwnd,
    id: windowId(hwnd),
    kind,
    title: titleOf(hwnd),
    appName: name,
    pid,
    processInstance: instance,
    ownerId: owner === undefined ? undefined : windowId(owner),
    modal: owner !== undefined && hasStyle(owner, win.WS_DISABLED),
    bounds: minimized ? undefined : visibleBounds(hwnd),
    focused: user32().GetForegroundWindow() === hwnd,
    minimized,
    maximized: user32().IsZoomed(hwnd) !== 0,
    visible: !minimized && isShown(hwnd),
    accessible: !isAboveUs(pid),
    provider,
  };
}

/** The window's handle, once it is known to be the same window still. */
export function liveHwnd(window: WindowInfo): Hwnd {
  const hwnd = hwndOf(window);
  if (user32().IsWindow(hwnd) && (classOf(hwnd) === FRAME_CLASS || pidOf(hwnd) === window.pid)) return hwnd;
  throw new DesktopError("WINDOW_NOT_FOUND", `The window ${JSON.stringify(window.title)} has closed`, {
    suggestion: "agent-desktop list-windows",
    delivery: "not_delivered",
  });
}

/** `liveHwnd`, for a window that we are about to read or change. */
export function reachableHwnd(window: WindowInfo): Hwnd {
  const hwnd = liveHwnd(window);
  if (!window.accessible) throw elevatedError(window.appName);
  return hwnd;
}

/** The top-level window that a real click there would reach. */
export async function windowAt(point: Point, deadline: Deadline): Promise<Hwnd> {
  return rootOf(await deadline.race(user32().WindowFromPoint(pointValue(point)), "finding the window at a point"));
}

/** Whether the window is in front afterwards. */
export async function activate(hwnd: Hwnd, deadline: Deadline): Promise<boolean> {
  await requireAnswer(hwnd, deadline);
  if (user32().IsIconic(hwnd)) user32().ShowWindowAsync(hwnd, win.SW_RESTORE);
  // Only the process that sent the latest input may change the foreground window. An empty event counts.
  sendInput([INPUT.create({ type: win.INPUT_MOUSE })]);
  return await deadline.race(user32().SetForegroundWindow(hwnd), "focusing the window") !== 0;
}

export async function focusControl(hwnd: Hwnd, deadline: Deadline): Promise<void> {
  await activate(rootOf(hwnd), deadline);
  await requireAnswer(hwnd, deadline);
  using _input = attachInput(hwnd);
  user32().SetFocus(hwnd);
}

export const QUIETLY = win.SWP_NOACTIVATE | win.SWP_NOOWNERZORDER | win.SWP_ASYNCWINDOWPOS;

/** Places the visible frame, which is smaller than the rectangle that SetWindowPos takes. */
function place(hwnd: Hwnd, change: Extract<WindowChange, { kind: "move" | "resize" }>): void {
  const [outer, visible] = [outerBounds(hwnd), visibleBounds(hwnd)];
  if (!outer || !visible) return;
  const { x, y } = change.kind === "move" ? change.to : visible;
  const { width, height } = change.kind === "resize" ? change : visible;
  const flags = QUIETLY | win.SWP_NOZORDER | (change.kind === "move" ? win.SWP_NOSIZE : win.SWP_NOMOVE);
  const [left, top] = [Math.round(x + outer.x - visible.x), Math.round(y + outer.y - visible.y)];
  const size = [
    Math.round(width + outer.width - visible.width),
    Math.round(height + outer.height - visible.height),
  ] as const;
  user32().SetWindowPos(hwnd, 0n, left, top, ...size, flags);
}

async function apply(hwnd: Hwnd, change: WindowChange, deadline: Deadline): Promise<void> {
  const show = (command: number): void => void user32().ShowWindowAsync(hwnd, command);
  switch (change.kind) {
    case "focus":
      if (await activate(hwnd, deadline)) return;
      throw new DesktopError("ACTION_FAILED", "Windows did not let the window come to the front", {
        suggestion: "Close any open menu and unlock the screen, then try again",
      });
    case "minimize":
      return show(user32().GetForegroundWindow() === hwnd ? win.SW_MINIMIZE : win.SW_SHOWMINNOACTIVE);
    case "maximize":
      return show(win.SW_MAXIMIZE);
    case "restore":
      return show(win.SW_SHOWNOACTIVATE);
    case "close":
      return post(hwnd, win.WM_CLOSE, 0, 0);
    default:
      return place(hwnd, change);
  }
}

export class Win32Windows implements Windows {
  readonly geometry = { tolerance: 8, units: "pixels" } as const;

  constructor(private readonly provider: TreeProvider) {}

  list({ pids, id }: WindowQuery): Promise<WindowInfo[]> {
    const belongs = (hwnd: Hwnd | undefined): boolean =>
      hwnd !== undefined && (!pids || pids.includes(appPidOf(hwnd)) || belongs(ownerOf(hwnd)));
    const windows = topLevelWindows().filter((hwnd) => id === undefined || windowId(hwnd) === id).flatMap((hwnd) => {
      const kind = kindOf(hwnd);
      return kind && belongs(hwnd) ? [describeWindow(hwnd, kind, this.provider)] : [];
    });
    // A shell surface is in no list, but a ref into it must still find its window.
    const named = /^w-([0-9a-f]{1,8})$/.exec(id ?? "");
    const hwnd = named ? BigInt(`0x${named[1]}`) : 0n;
    if (windows.length === 0 && hwnd !== 0n && isShown(hwnd) && belongs(hwnd)) {
      windows.push(describeWindow(hwnd, "popover", this.provider));
    }
    return Promise.resolve(windows);
  }

  focusedId(): Promise<string | undefined> {
    const hwnd = user32().GetForegroundWindow();
    return Promise.resolve(hwnd === 0n ? undefined : windowId(hwnd));
  }

  async idAt(point: Point, deadline: Deadline): Promise<string | undefined> {
    const hwnd = await windowAt(point, deadline);
    return hwnd === 0n ? undefined : windowId(hwnd);
  }

  async plan(window: WindowInfo, change: WindowChange, deadline: Deadline): Promise<Plan> {
    const hwnd = reachableHwnd(window);
    if (change.kind === "close" && hasStyle(hwnd, win.WS_DISABLED)) {
      throw new DesktopError("ACTION_FAILED", "A modal dialog blocks this window", {
        suggestion: "agent-desktop list-windows",
      });
    }
    await requireAnswer(hwnd, deadline);
    return {
      label: `win32.window.${change.kind}`,
      takesFocus: change.kind === "focus",
      deliver: (deadline) => apply(liveHwnd(window), change, deadline),
    };
  }

  watch(listener: () => void): Promise<Disposable> {
    const ranges = [
      [win.EVENT_SYSTEM_FOREGROUND, win.EVENT_SYSTEM_MENUPOPUPEND],
      [win.EVENT_SYSTEM_MINIMIZESTART, win.EVENT_SYSTEM_MINIMIZEEND],
      [win.EVENT_OBJECT_DESTROY, win.EVENT_OBJECT_HIDE],
      [win.EVENT_OBJECT_NAMECHANGE, win.EVENT_OBJECT_NAMECHANGE],
      [win.EVENT_OBJECT_CLOAKED, win.EVENT_OBJECT_UNCLOAKED],
    ] as const;
    return Promise.resolve(watchEvents(ranges, 0, (_hwnd, objectId) => objectId === win.OBJID_WINDOW && listener()));
  }
}
