import type { Toplevel } from "../window_system.ts";
import type { Proxy } from "./bindings/client.ts";
import { ZWLR_FOREIGN_TOPLEVEL_STATE as STATE } from "./bindings/protocols.ts";
import type { Compositor } from "./compositor.ts";
import { windowClosed } from "./refusal.ts";
import type { ToplevelSource } from "./toplevels.ts";

export const FOREIGN_TOPLEVEL_MANAGER = "zwlr_foreign_toplevel_manager_v1";

interface Tracked {
  id: string;
  title: string;
  appId: string;
  states: number[];
  parent?: Proxy;
}

/** wlroots' list of windows for taskbars. It tells no process, place or stacking order. */
export function foreignToplevels({ client, seat }: Compositor): ToplevelSource {
  const windows = new Map<Proxy, Tracked>();
  const listeners = new Set<() => void>();
  const changed = (): void => listeners.forEach((listener) => listener());
  // The protocol gives no id. One that came back for another window after a restart would misdirect a command.
  const prefix = crypto.randomUUID().slice(0, 6);
  let count = 0;

  client.bind(FOREIGN_TOPLEVEL_MANAGER).on({
    toplevel(handle: Proxy): void {
      const window: Tracked = { id: `${prefix}n${++count}`, title: "", appId: "", states: [] };
      windows.set(handle, window);
      handle.on({
        title: (title: string) => window.title = title,
        app_id: (appId: string) => window.appId = appId,
        state: (states: Uint32Array) => window.states = [...states],
        parent: (parent: Proxy | undefined) => window.parent = parent,
        done: changed,
        closed(): void {
          windows.delete(handle);
          handle.destroy();
          changed();
        },
      });
    },
  });

  const describe = ({ id, title, appId, states, parent }: Tracked): Toplevel => ({
    id,
    kind: parent ? "dialog" : "window",
    title,
    classes: appId ? [appId] : [],
    ownerId: parent && windows.get(parent)?.id,
    focused: states.includes(STATE.activated),
    minimized: states.includes(STATE.minimized),
    maximized: states.includes(STATE.maximized),
  });

  return {
    name: "wlr-foreign-toplevel",
    changes: ["focus", "close", "minimize", "maximize", "restore"],

    async list(deadline): Promise<Toplevel[]> {
      await client.roundtrip(deadline);
      return [...windows.values()].map(describe).reverse().sort((a, b) => Number(b.focused) - Number(a.focused));
    },

    change(id, { kind }, deadline): Promise<void> {
      const [handle, window] = [...windows].find(([, each]) => each.id === id) ?? [];
      if (!handle) throw windowClosed();
      const minimized = window!.states.includes(STATE.minimized);
      if (minimized && (kind === "focus" || kind === "restore")) handle.send("unset_minimized");
      else if (kind === "restore") handle.send("unset_maximized");
      if (kind === "focus") handle.send("activate", seat);
      if (kind === "close") handle.send("close");
      if (kind === "minimize") handle.send("set_minimized");
      if (kind === "maximize") handle.send("set_maximized");
      return client.roundtrip(deadline);
    },

    watch(listener): Promise<Disposable> {
      listeners.add(listener);
      return Promise.resolve({ [Symbol.dispose]: () => void listeners.delete(listener) });
    },
  };
}
