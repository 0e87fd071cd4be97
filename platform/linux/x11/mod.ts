import { Deadline } from "../../deadline.ts";
import type { Host } from "../../platform.ts";
import type { Toplevel, WindowSystem } from "../window_system.ts";
import { createDisplay } from "./capture.ts";
import { createClipboard } from "./clipboard.ts";
import { diagnose } from "./diagnose.ts";
import { createInput } from "./input.ts";
import { Server } from "./server.ts";
import { leftoversIn, undo } from "./undo.ts";
import { windowListOf } from "./window_list.ts";
import { planWindowChange, uncover } from "./windows.ts";

const UNDO_MS = 10_000;

export function createX11(host: Host): WindowSystem {
  const server = new Server();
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
    uncover: ({ id }: Toplevel, deadline: Deadline): Promise<void> =>
      server.use(deadline, "waking the window", (x) => uncover(x, Number(id))),
    input: createInput(server, host),
    display: createDisplay(server),
    clipboard: createClipboard(server, host),
    diagnose: (deadline) => diagnose(server, deadline),
    undo: (records) =>
      server.use(Deadline.after(UNDO_MS), "releasing held input", async (x) => {
        for (const leftovers of leftoversIn(records)) await undo(x, leftovers);
      }),
    close: () => Promise.resolve(server.close()),
  };
}
