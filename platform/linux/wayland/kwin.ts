import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { screenRect } from "../../geometry.ts";
import { sessionBus } from "../dbus/mod.ts";
import type { Toplevel } from "../window_system.ts";
import { CHANGE, LIST, WATCH } from "./kwin_scripts.ts";
import { windowClosed } from "./refusal.ts";
import type { ToplevelSource } from "./toplevels.ts";

export const KWIN = "org.kde.KWin";

const CALLBACK = "org.agentdesktop.KWinScript";

type Box = [number, number, number, number];
type Listed = Omit<Toplevel, "bounds" | "surface" | "outer"> & { bounds: Box; surface: Box; outer: Box };

/** Loads a script into KWin until disposed of, and resolves with its first reply. */
async function load<T>(
  kwin: string,
  script: { body: string; input?: unknown; onReply?: () => void },
  deadline: Deadline,
): Promise<Disposable & { reply: T }> {
  const bus = await sessionBus.get(deadline);
  const name = `agent_desktop_${crypto.randomUUID().replaceAll("-", "")}`;
  const scripting = { destination: kwin, path: "/Scripting", interface: "org.kde.kwin.Scripting" };
  const callback = JSON.stringify([bus.uniqueName, `/${name}`, CALLBACK, "Reply"]).slice(1, -1);
  const source = `(function () {
    const send = (message) => callDBus(${callback}, JSON.stringify(message));
    const reply = (value) => send({ value });
    const input = ${JSON.stringify(script.input ?? null)};
    try { ${script.body} } catch (error) { send({ error: String(error) }); }
  })();`;

  let answer!: (json: string) => void;
  const answered = new Promise<string>((resolve) => answer = resolve);
  const exported = bus.exportObject(`/${name}`, {
    [`${CALLBACK}.Reply`]: {
      handle({ sender, args }): void {
        if (sender !== kwin) return;
        answer(args[0] as string);
        script.onReply?.();
      },
    },
  });
  const unload = (): void => {
    exported[Symbol.dispose]();
    bus.notify({ ...scripting, member: "unloadScript", signature: "s", args: [name] });
  };
  const path = await Deno.makeTempFile({ dir: Deno.env.get("XDG_RUNTIME_DIR"), suffix: ".js" });
  try {
    await Deno.writeTextFile(path, source);
    await bus.call({ ...scripting, member: "loadScript", signature: "ss", args: [path, name] }, deadline);
    // A script's own object has a different path on each Plasma, and two that are loaded at once can share one.
    await bus.call({ ...scripting, member: "start" }, deadline);
    const { value, error } = JSON.parse(await deadline.race(answered, "waiting for KWin"));
    if (error) throw new DesktopError("ACTION_FAILED", "KWin's scripting failed", { platformDetail: error });
    return { reply: value, [Symbol.dispose]: unload };
  } catch (error) {
    unload();
    throw error;
  } finally {
    await Deno.remove(path);
  }
}

/** `kwin` is its unique name on the bus. */
export function kwinWindows(kwin: string): ToplevelSource {
  return {
    name: "kwin-scripting",
    changes: ["focus", "close", "minimize", "maximize", "restore", "move", "resize"],

    async list(deadline): Promise<Toplevel[]> {
      using script = await load<Listed[]>(kwin, { body: LIST }, deadline);
      return script.reply.map(({ bounds, surface, outer, ...rest }) => ({
        ...rest,
        bounds: screenRect(...bounds),
        surface: screenRect(...surface),
        outer: screenRect(...outer),
      }));
    },

    async change(id, change, deadline): Promise<void> {
      using script = await load<boolean>(kwin, { body: CHANGE, input: { id, change } }, deadline);
      if (!script.reply) throw windowClosed();
    },

    watch: (onReply, deadline) => load(kwin, { body: WATCH, onReply }, deadline),
  };
}
