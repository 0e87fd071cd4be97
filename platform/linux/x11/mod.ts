import { DesktopError } from "../../errors.ts";
import type { Host } from "../../platform.ts";
import type { WindowSystem } from "../window_system.ts";
import { createInput } from "./input.ts";
import { Server } from "./server.ts";
import { windowListOf } from "./window_list.ts";
import { planWindowChange } from "./windows.ts";

export function createX11(host: Host): WindowSystem {
  const server = new Server();
  const absent = (): never => {
    throw new DesktopError("PLATFORM_NOT_SUPPORTED", "Not available on X11");
  };
  return {
    protocol: "x11",
    toplevels: (deadline) =>
      server.use(deadline, "listing the windows", async (x) => (await windowListOf(x).read()).toplevels),
    focusedId: (deadline) =>
      server.use(deadline, "reading the focus", async (x) => {
        return (await windowListOf(x).read()).toplevels.find((each) => each.focused)?.id;
      }),
    idAt: (point, deadline) =>
      server.use(deadline, "finding the window at a point", async (x) => (await windowListOf(x).at(point))?.id),
    plan: (window, change, deadline) => planWindowChange(server, window, change, deadline),
    watch: (listener, deadline) =>
      server.use(deadline, "watching the windows", async (x) => {
        // Reading is what subscribes to each window's events.
        await windowListOf(x).read();
        return windowListOf(x).watch(listener);
      }),
    input: createInput(server, host),
    display: { monitors: absent, captureMonitor: absent, captureWindow: absent },
    clipboard: { get: absent, set: absent },
    diagnose: () => Promise.resolve([]),
    undo: () => Promise.resolve(),
    close: () => Promise.resolve(server.close()),
  };
}
