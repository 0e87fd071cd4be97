/** Tells a window that the person has turned to from one that has taken the focus. */
import type { Choice } from "../../windows.ts";
import type { XEvent } from "./bindings/events.ts";
import { Extension, rawInputOf, XI_RAW, XISelectRawEvents } from "./bindings/extensions.ts";
import { ModMask, None } from "./bindings/xproto.ts";
import type { Connection } from "./connection.ts";
import { Layout } from "./layout.ts";
import { wordsOf } from "./properties.ts";

/** How long after the person's input a window manager may act on it. */
const CAUSE_MS = 1000;
/** Nobody picks a window sooner than this after it has appeared. */
const REACTION_MS = 500;
/** Higher buttons are the wheel. */
const LAST_CLICKING_BUTTON = 3;

/** Needs the root's property and substructure events. */
export class FocusChoices {
  private readonly last = { switching: -Infinity, motion: -Infinity, restacking: -Infinity };
  private readonly shownAt = new Map<number, number>();
  private chosen: Promise<Choice | undefined> = Promise.resolve(undefined);
  private layout: Promise<Layout> | undefined;

  constructor(private readonly x: Connection) {
    const { opcode } = x.require(Extension.xinput);
    x.post(XISelectRawEvents(x.root, Object.values(XI_RAW)));
    x.listen((event) => {
      const input = rawInputOf(event, opcode);
      const at = performance.now();
      // In order, since a key's meaning may have to be asked for.
      this.chosen = this.chosen.then(async (earlier) =>
        await (input ? this.noteInput(input, at) : this.noteChange(event, at)) ?? earlier
      ).catch(() => undefined);
    });
  }

  async latest(): Promise<Choice | undefined> {
    await this.x.sync();
    return this.chosen;
  }

  private async noteInput({ type, detail }: { type: number; detail: number }, at: number): Promise<undefined> {
    if (type === XI_RAW.Motion) this.last.motion = at;
    else if (type === XI_RAW.ButtonPress ? detail <= LAST_CLICKING_BUTTON : await this.switchesWindows(detail)) {
      this.last.switching = at;
    }
  }

  private async switchesWindows(keycode: number): Promise<boolean> {
    return ((await (this.layout ??= Layout.read(this.x))).modifiersOf(keycode) & (ModMask.Mod1 | ModMask.Mod4)) !== 0;
  }

  private async noteChange(event: XEvent, at: number): Promise<Choice | undefined> {
    const { x, last, shownAt } = this;
    if (event.kind === "structure" && event.shown && !shownAt.has(event.window)) shownAt.set(event.window, at);
    if (event.kind !== "property") return;
    if (event.name === x.atoms._NET_CLIENT_LIST_STACKING) last.restacking = at;
    if (event.name !== x.atoms._NET_ACTIVE_WINDOW) return;
    const recent = (time: number): boolean => at - time < CAUSE_MS;
    // Where the focus follows the pointer it moves without a raise, whereas an app that takes it comes to the front.
    if (!recent(last.switching) && !(recent(last.motion) && !recent(last.restacking))) return;
    const [window = None] = await wordsOf(x, x.root, "_NET_ACTIVE_WINDOW");
    return window !== None && at - (shownAt.get(window) ?? -Infinity) > REACTION_MS
      ? { windowId: `w-${window}`, at }
      : undefined;
  }
}
