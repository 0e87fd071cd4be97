import type { Clipboard } from "../clipboard.ts";
import type { Deadline } from "../deadline.ts";
import type { Display } from "../display.ts";
import type { Point, Rect } from "../geometry.ts";
import type { Input } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { Finding, Permission } from "../platform.ts";
import type { WindowChange, WindowInfo, WindowKind } from "../windows.ts";

/** A top-level window as the X server or the compositor knows it, before it is paired with its AT-SPI frame. */
export interface Toplevel {
  /** Letters and digits. The window's id is `w-` and this. On X11 it is the window's number in decimal. */
  id: string;
  kind: WindowKind | "panel" | "desktop" | "notification";
  title: string;
  /** WM_CLASS's two names, or the Wayland app id. */
  classes: readonly string[];
  pid?: number;
  ownerId?: string;
  modal?: boolean;
  /** What the person sees as the window: without the window manager's frame, and without a shadow that the app draws. */
  bounds?: Rect;
  /** All that the app draws, its own shadow included. Toolkits count window coordinates from one of these corners. */
  surface?: Rect;
  /** With the window manager's frame. */
  outer?: Rect;
  focused: boolean;
  /** Its open menus are not listed as toplevels, so only its app can tell of them. */
  hidesMenus?: boolean;
  minimized?: boolean;
  maximized?: boolean;
  visible?: boolean;
}

/** Every `WindowInfo` of the Linux back end. `toplevel` is absent where the compositor lists no windows. */
export interface LinuxWindow extends WindowInfo {
  toplevel?: Toplevel;
}

/** All that differs between X11 and Wayland. Trees come from AT-SPI on both. */
export interface WindowSystem {
  readonly protocol: "x11" | "wayland";
  /** Frontmost first, open popups included. Undefined when the compositor gives no way to list them. */
  toplevels(deadline: Deadline): Promise<Toplevel[] | undefined>;
  focusedId(deadline: Deadline): Promise<string | undefined>;
  idAt(point: Point, deadline: Deadline): Promise<string | undefined>;
  plan(window: LinuxWindow, change: WindowChange, deadline: Deadline): Promise<Plan>;
  /** As `Windows.locate`. */
  locate?(window: LinuxWindow, deadline: Deadline): Promise<Pick<Toplevel, "bounds" | "surface">>;
  watch(listener: () => void, deadline: Deadline): Promise<Disposable>;
  /** Tells a covered window that it can be seen, since browsers stop describing one that cannot. Nothing moves. */
  uncover?(toplevel: Toplevel, deadline: Deadline): Promise<void>;
  readonly input: Input;
  readonly display: Display;
  readonly clipboard: Clipboard;
  diagnose(deadline: Deadline): Promise<Finding[]>;
  /** Absent where capturing needs none. */
  capturePermission?(deadline: Deadline): Promise<Permission>;
  undo(records: readonly unknown[]): Promise<void>;
  close(): Promise<void>;
}
