/** What Windows knows about a window handle. Nothing here waits for the app. */
import { type Point, type Rect, screenRect } from "../geometry.ts";
import * as win from "./bindings/constants.ts";
import { dwmapi, user32 } from "./bindings/libraries.ts";
import { readOut, readWide, wide } from "./bindings/memory.ts";
import { GUITHREADINFO, POINT, RECT } from "./bindings/structs.ts";

export type Hwnd = bigint;

/** The first argument of each call that `enumerate` makes to its callback. */
export function collect(enumerate: (callback: Deno.PointerValue) => unknown): bigint[] {
  const found: bigint[] = [];
  const callback = new Deno.UnsafeCallback(
    { parameters: ["usize"], result: "i32" },
    (handle) => found.push(BigInt(handle)),
  );
  enumerate(callback.pointer);
  callback.close();
  return found;
}

/** Frontmost first. */
export function topLevelWindows(): Hwnd[] {
  return collect((callback) => user32().EnumWindows(callback, 0n));
}

export function descendantsOf(hwnd: Hwnd): Hwnd[] {
  return collect((callback) => user32().EnumChildWindows(hwnd, callback, 0n));
}

export function childrenOf(hwnd: Hwnd): Hwnd[] {
  return descendantsOf(hwnd).filter((other) => parentOf(other) === hwnd);
}

/** Top-level windows of a class. Unlike EnumWindows, this also finds the shell's immersive windows. */
export function windowsOfClass(name: string): Hwnd[] {
  const found = new Set<Hwnd>();
  const next = (after: Hwnd): Hwnd => user32().FindWindowExW(0n, after, wide(name), null);
  for (let hwnd = next(0n); hwnd !== 0n && !found.has(hwnd); hwnd = next(hwnd)) found.add(hwnd);
  return [...found];
}

export function parentOf(hwnd: Hwnd): Hwnd {
  return user32().GetAncestor(hwnd, win.GA_PARENT);
}

export function rootOf(hwnd: Hwnd): Hwnd {
  return user32().GetAncestor(hwnd, win.GA_ROOT);
}

export function classOf(hwnd: Hwnd): string {
  return readWide(256, (out, size) => user32().GetClassNameW(hwnd, out, size));
}

/** The caption that Windows stores. A control may keep its real text elsewhere. */
export function titleOf(hwnd: Hwnd): string {
  return readWide(4096, (out, size) => user32().InternalGetWindowText(hwnd, out, size));
}

export function styleOf(hwnd: Hwnd): number {
  return user32().GetWindowLongW(hwnd, win.GWL_STYLE);
}

export function hasStyle(hwnd: Hwnd, style: number): boolean {
  return (styleOf(hwnd) & style) !== 0;
}

export function hasExStyle(hwnd: Hwnd, style: number): boolean {
  return (user32().GetWindowLongW(hwnd, win.GWL_EXSTYLE) & style) !== 0;
}

export function pidOf(hwnd: Hwnd): number {
  return Number(readOut((out) => user32().GetWindowThreadProcessId(hwnd, out)));
}

export function threadOf(hwnd: Hwnd): number {
  return user32().GetWindowThreadProcessId(hwnd, null);
}

/** The control with its thread's keyboard focus. A thread in the background usually has none. */
export function focusOf(hwnd: Hwnd): Hwnd {
  return GUITHREADINFO.query((out) => user32().GetGUIThreadInfo(threadOf(hwnd), out))?.hwndFocus ?? 0n;
}

/** False too when a window around it is disabled, as the owner of a modal dialog is. */
export function isEnabled(hwnd: Hwnd): boolean {
  return !hasStyle(hwnd, win.WS_DISABLED) && (!hasStyle(hwnd, win.WS_CHILD) || isEnabled(parentOf(hwnd)));
}

/** Non-zero when the compositor hides it: it is on another virtual desktop, or its app is suspended. */
export function cloakOf(hwnd: Hwnd): number {
  return Number(readOut((out) => dwmapi().DwmGetWindowAttribute(hwnd, win.DWMWA_CLOAKED, out, 4)));
}

export function isShown(hwnd: Hwnd): boolean {
  return user32().IsWindowVisible(hwnd) !== 0 && cloakOf(hwnd) === 0;
}

export function queryRect(fill: Parameters<typeof RECT.query>[0]): Rect | undefined {
  const rect = RECT.query(fill);
  return rect && screenRect(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top);
}

/** With the invisible borders that a window is resized by. */
export function outerBounds(hwnd: Hwnd): Rect | undefined {
  return queryRect((out) => user32().GetWindowRect(hwnd, out));
}

/** What a person sees of it. */
export function visibleBounds(hwnd: Hwnd): Rect | undefined {
  return queryRect((out) =>
    dwmapi().DwmGetWindowAttribute(hwnd, win.DWMWA_EXTENDED_FRAME_BOUNDS, out, out.length) >= 0
  ) ?? outerBounds(hwnd);
}

/** Runs `work` in the window's own units, which are larger than pixels where Windows stretches an older app. */
export function inUnitsOf<T>(hwnd: Hwnd, work: () => T): T {
  const previous = user32().SetThreadDpiAwarenessContext(user32().GetWindowDpiAwarenessContext(hwnd));
  try {
    return work();
  } finally {
    user32().SetThreadDpiAwarenessContext(previous);
  }
}

/** A screen point as the window's app sees it, counted from the screen's corner or from its client area's. */
export function pointFor(hwnd: Hwnd, at: Point, origin: "screen" | "client"): { x: number; y: number } {
  const point = POINT.create({ x: Math.floor(at.x), y: Math.floor(at.y) });
  user32().PhysicalToLogicalPointForPerMonitorDPI(rootOf(hwnd), point);
  if (origin === "client") inUnitsOf(hwnd, () => user32().ScreenToClient(hwnd, point));
  return POINT.read(point);
}
