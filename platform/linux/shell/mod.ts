import { FreedesktopNotifications } from "./notifications.ts";
import type { ShellParts } from "./parts.ts";
import { LinuxShell } from "./surfaces.ts";

export type { ShellParts };

export function createNotifications(parts: ShellParts): FreedesktopNotifications {
  return new FreedesktopNotifications(parts);
}

export function createShell(parts: ShellParts): LinuxShell {
  return new LinuxShell(parts);
}
