export { FreedesktopNotifications } from "./notifications.ts";
export type { ShellParts } from "./parts.ts";
export { LinuxShell } from "./surfaces.ts";
