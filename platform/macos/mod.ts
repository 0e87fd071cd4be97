import type { Host, Platform } from "../platform.ts";
import { apps } from "./apps.ts";
import { captureMonitor, captureWindow } from "./capture.ts";
import { clipboard } from "./clipboard.ts";
import { Desktop } from "./desktop.ts";
import { MacInput } from "./input.ts";
import { MacNotifications } from "./notifications.ts";
import { MacOverlay } from "./overlay.ts";
import { MacShell } from "./shell.ts";
import { system } from "./system.ts";
import { AxTree } from "./tree.ts";
import { monitors } from "./window_server.ts";
import { MacWindows } from "./windows.ts";

export function createPlatform(host: Host): Platform {
  const desktop = new Desktop();
  const tree = new AxTree(desktop);
  const shell = new MacShell(desktop, tree);
  const windows = new MacWindows(desktop, tree, shell);
  const input = new MacInput(host, desktop, windows);
  const overlay = new MacOverlay();
  return {
    os: "macos",
    apps,
    windows,
    input,
    display: {
      monitors: () => Promise.try(monitors),
      captureMonitor: (monitor, deadline) => overlay.hiddenFor(() => captureMonitor(monitor, deadline)),
      captureWindow,
      overlay,
    },
    clipboard,
    shell,
    notifications: new MacNotifications(desktop),
    system,
    undo: (records) => Promise.try(() => input.undo(records)),
    async close(): Promise<void> {
      input.close();
      overlay.close();
      desktop.observers.close();
      await desktop.messenger.close();
      windows.close();
      tree.close();
    },
  };
}
