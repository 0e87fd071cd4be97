/** Windows 10 and 11, on x64 and arm64, through UI Automation and Win32. */
import { Deadline } from "../deadline.ts";
import type { Host, Platform } from "../platform.ts";
import { apps } from "./apps.ts";
import { WindowsDisplay } from "./capture.ts";
import { clipboard } from "./clipboard.ts";
import { releaseAll, WindowsInput } from "./input.ts";
import { WindowsNotifications } from "./notifications.ts";
import { notificationWindows, WindowsShell } from "./shell.ts";
import { WindowsSystem } from "./system.ts";
import { WindowsTree } from "./tree.ts";
import { describeWindow, Win32Windows } from "./windows.ts";

const CLOSE_MS = 2000;

export function createPlatform(host: Host): Platform {
  const tree = new WindowsTree();
  const windows = new Win32Windows(tree);
  const input = new WindowsInput(host);
  const display = new WindowsDisplay();
  return {
    os: "windows",
    apps,
    windows,
    input,
    display,
    clipboard,
    shell: new WindowsShell(tree, input),
    notifications: new WindowsNotifications(
      tree,
      windows,
      () => notificationWindows().map((hwnd) => describeWindow(hwnd, "popover", tree)),
    ),
    system: new WindowsSystem(() => tree.connect()),
    undo: (records) => Promise.try(() => releaseAll(records)),
    async close(): Promise<void> {
      display.overlay.close();
      await tree.close(Deadline.after(CLOSE_MS));
      input.close();
    },
  };
}
