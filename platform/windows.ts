import type { Deadline } from "./deadline.ts";
import type { Point, Rect } from "./geometry.ts";
import type { Plan } from "./plan.ts";
import type { TreeProvider } from "./tree.ts";

/** `window` and `dialog` are listed as windows. The others are an app's layers that lie outside any window's tree. */
export type WindowKind = "window" | "dialog" | "menu" | "menubar" | "popover";

/** Back ends extend this with whatever they need, and get the same object back. */
export interface WindowInfo {
  /** `w-` and then letters, digits and hyphens. The same for the window's whole life, across daemon restarts too. */
  id: string;
  kind: WindowKind;
  title: string;
  appName: string;
  pid: number;
  /** Tells this process from a later one with the same pid. */
  processInstance: string;
  /** The window that this one is a dialog or popup of, which may belong to another process. */
  ownerId?: string;
  modal?: boolean;
  /** Without the window manager's decoration, where that is separate. Absent when its place cannot be proven. */
  bounds?: Rect;
  focused: boolean;
  minimized?: boolean;
  maximized?: boolean;
  visible?: boolean;
  /** False when it has no tree. Reading it then throws an error that says why and how to mend it. */
  accessible: boolean;
  provider: TreeProvider;
}

export interface WindowQuery {
  /** Only these processes' windows, and dialogs that others show for them. No other app is waited for. */
  pids?: readonly number[];
  id?: string;
}

export type WindowChange =
  | { kind: "focus" | "minimize" | "maximize" | "restore" | "close" }
  | { kind: "move"; to: Point }
  | { kind: "resize"; width: number; height: number };

export interface Choice {
  windowId: string;
  /** By `performance.now()`. */
  at: number;
}

export interface GuardedKeys extends Disposable {
  /** The window that the person last turned to, by pointer or shortcut, since the guard began. */
  lastChoice(): Promise<Choice | undefined>;
}

export interface Windows {
  /** Frontmost first, where that is known. A frozen app's windows are listed from what the OS knows, without delay. */
  list(query: WindowQuery, deadline: Deadline): Promise<WindowInfo[]>;
  /** The id of the window with the keyboard focus. It asks no app. */
  focusedId(deadline: Deadline): Promise<string | undefined>;
  /** The id of the window that a real click there would reach, or undefined when that cannot be known. */
  idAt(point: Point, deadline: Deadline): Promise<string | undefined>;
  /** `focus` also raises and unminimizes. Throws, naming what works instead, when this desktop does not allow it. */
  plan(window: WindowInfo, change: WindowChange, deadline: Deadline): Promise<Plan>;
  /**
   * The same window with `bounds`, where finding its place costs too much to do in `list`. Its ACTION_NOT_SUPPORTED has
   * the kind `window_not_focused` when focusing it would help, and `window_not_found_on_screen` when waiting might.
   */
  locate?(window: WindowInfo, deadline: Deadline): Promise<WindowInfo>;
  /** Calls `listener` when a window may have opened, closed, been renamed or gained the focus. */
  watch(listener: () => void, deadline: Deadline): Promise<Disposable>;
  /**
   * Until disposed of, a key that would land in any window but the person's waits for `giveBack`, and then goes to
   * whichever window has the focus. `giveBack` answers false when that window may keep the focus, which makes it the
   * person's. Undefined where the window system has no way to do this.
   */
  guardKeys?(giveBack: () => Promise<boolean>, deadline: Deadline): Promise<GuardedKeys | undefined>;
  /** How far a window may land from where it was sent, and in what units. */
  readonly geometry: { tolerance: number; units: "pixels" | "points" };
}
