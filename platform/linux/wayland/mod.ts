import type { Deadline } from "../../deadline.ts";
import { contains } from "../../geometry.ts";
import type { Plan } from "../../plan.ts";
import type { Host } from "../../platform.ts";
import type { Dialogs } from "../dialogs.ts";
import type { Toplevel, WindowSystem } from "../window_system.ts";
import { waylandDisplay } from "./capture.ts";
import { waylandClipboard } from "./clipboard.ts";
import { Compositor } from "./compositor.ts";
import { capturePermission, diagnose } from "./diagnose.ts";
import { WaylandInput } from "./input.ts";
import { Offers } from "./offers.ts";
import { refusal } from "./refusal.ts";

export function createWayland(host: Host, dialogs: Dialogs): WindowSystem {
  let current: Offers | undefined;
  let connecting: Promise<Offers> | undefined;
  const connect = (deadline: Deadline): Promise<Offers> => {
    if (current?.compositor.client.open) return Promise.resolve(current);
    current?.close();
    connecting ??= Compositor.connect()
      .then((compositor) => current = new Offers(compositor, host))
      .finally(() => connecting = undefined);
    return deadline.race(connecting, "connecting to the compositor");
  };
  const source = async (deadline: Deadline): ReturnType<Offers["windows"]> =>
    (await connect(deadline)).windows(deadline);
  const listed = async (deadline: Deadline): Promise<Toplevel[] | undefined> =>
    (await source(deadline))?.list(deadline);
  const input = new WaylandInput(host, connect);

  return {
    protocol: "wayland",
    input,
    display: waylandDisplay(connect),
    clipboard: waylandClipboard(async (deadline) => (await connect(deadline)).selection(deadline)),
    async toplevels(deadline): Promise<Toplevel[] | undefined> {
      const windows = await source(deadline);
      const toplevels = await windows?.list(deadline);
      return windows?.hidesDialogs ? dialogs.mark(toplevels!, deadline) : toplevels;
    },
    focusedId: async (deadline) => (await listed(deadline))?.find(({ focused }) => focused)?.id,
    idAt: async (point, deadline) =>
      (await listed(deadline))?.find(({ visible, outer }) => visible && outer && contains(outer, point))?.id,

    async plan({ toplevel }, change, deadline): Promise<Plan> {
      const windows = await source(deadline);
      if (!toplevel || !windows?.changes.includes(change.kind)) {
        throw refusal(`This compositor lets no program ${change.kind} another's window`, "no_window_control");
      }
      await windows.check?.(toplevel.id, change, deadline);
      return { label: windows.name, deliver: (deadline) => windows.change(toplevel.id, change, deadline) };
    },

    async locate(window, deadline): Promise<Pick<Toplevel, "bounds" | "surface">> {
      const camera = await (await connect(deadline)).camera(deadline);
      if (camera?.locate) return camera.locate(window, deadline);
      throw refusal(
        "The window's place on the screen cannot be proven, so no pointer is aimed",
        "window_origin_unknown",
      );
    },

    watch: async (listener, deadline) =>
      await (await source(deadline))?.watch(listener, deadline) ?? { [Symbol.dispose](): void {} },
    diagnose: async (deadline) => diagnose(await connect(deadline), deadline),
    capturePermission: async (deadline) => capturePermission(await connect(deadline), deadline),
    undo: (records) => input.undo(records),

    async close(): Promise<void> {
      await connecting?.catch(() => {});
      current?.close();
    },
  };
}
