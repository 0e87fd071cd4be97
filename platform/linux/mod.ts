import type { Host, Platform } from "../platform.ts";
import { createApps } from "./apps/mod.ts";
import { Registry } from "./atspi/registry.ts";
import { sessionBus } from "./dbus/mod.ts";
import { Dialogs } from "./dialogs.ts";
import { FreedesktopNotifications, LinuxShell, type ShellParts } from "./shell/mod.ts";
import { LinuxSystem } from "./system.ts";
import { createWayland } from "./wayland/mod.ts";
import { LinuxWindows } from "./windows.ts";
import { createX11 } from "./x11/mod.ts";

export function createPlatform(host: Host): Platform {
  const registry = new Registry();
  const windowSystem = Deno.env.get("WAYLAND_DISPLAY") ? createWayland(host, new Dialogs(registry)) : createX11(host);
  const windows = new LinuxWindows(windowSystem, registry);
  const parts: ShellParts = {
    shellWindows: (deadline) => windows.shellWindows(deadline),
    framesOf: (pid, deadline) => windows.framesOf(pid, deadline),
    input: windowSystem.input,
  };
  const shell = new LinuxShell(parts);
  const notifications = new FreedesktopNotifications(parts);
  windows.otherWindow = (id, deadline) => shell.windowById(id, deadline);
  return {
    os: "linux",
    apps: createApps({ running: (deadline) => windows.running(deadline), windows }),
    windows,
    input: windowSystem.input,
    display: windowSystem.display,
    clipboard: windowSystem.clipboard,
    shell,
    notifications,
    system: new LinuxSystem(windowSystem, registry),
    undo: (records) => windowSystem.undo(records),
    close: async () => {
      await Promise.all([windowSystem.close(), notifications.close()]);
      registry.close();
      sessionBus.close();
    },
  };
}
