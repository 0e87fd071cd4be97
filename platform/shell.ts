import type { Deadline } from "./deadline.ts";
import type { Plan } from "./plan.ts";
import type { WindowInfo } from "./windows.ts";

export const APP_SURFACES = ["window", "focused", "menu", "menubar", "sheet", "popover", "alert"] as const;

// deno-fmt-ignore
export const SHELL_SURFACES = [
  "desktop", "taskbar", "system-tray", "system-tray-overflow", "quick-settings", "notification-center", "toolbar",
  "dock", "spotlight", "menu-bar-extras", "start-menu", "action-center",
] as const;

export type AppSurface = (typeof APP_SURFACES)[number];
export type ShellSurface = (typeof SHELL_SURFACES)[number];

/** The desktop's own parts: panels, the tray, the dock. */
export interface Shell {
  /** The ones that this system can have. */
  readonly surfaces: readonly ShellSurface[];
  /** The surface as a window that can be read and acted on. Undefined when it is closed or absent. */
  find(surface: ShellSurface, deadline: Deadline): Promise<WindowInfo | undefined>;
  planOpen(surface: ShellSurface, deadline: Deadline): Promise<Plan>;
}

export interface Notification {
  /** Stable while the notification exists. */
  id: string;
  appName: string;
  title: string;
  body?: string;
  /** The buttons' labels. */
  actions: readonly string[];
}

export interface Notifications {
  /** Newest first. `complete` is false when some may exist that cannot be seen. */
  list(deadline: Deadline): Promise<{ notifications: Notification[]; complete: boolean }>;
  planDismiss(notification: Notification, deadline: Deadline): Promise<Plan>;
  /** Throws ACTION_NOT_SUPPORTED when the server gives no way to press the button. */
  planAction(notification: Notification, label: string, deadline: Deadline): Promise<Plan>;
  watch(listener: () => void, deadline: Deadline): Promise<Disposable>;
  /** Shows the person one of our own. */
  post(title: string, body: string, deadline: Deadline): Promise<void>;
}
