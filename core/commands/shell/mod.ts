import {
  dismissAllNotifications,
  dismissNotification,
  listNotifications,
  notificationAction,
} from "./notifications.ts";
import { openSystemSurface } from "./open_surface.ts";

export const shellCommands = [
  listNotifications,
  dismissNotification,
  dismissAllNotifications,
  notificationAction,
  openSystemSurface,
] as const;
