/** Keeps the person's keystrokes out of an X11 window that takes the focus. */
import { Deadline } from "../../deadline.ts";
import type { Choice, GuardedKeys } from "../../windows.ts";
import { EventType, type XEvent } from "./bindings/events.ts";
import { u32 } from "./bindings/wire.ts";
import {
  AllowEvents,
  ChangeWindowAttributes,
  EventMask,
  GetInputFocus,
  GrabKey,
  GrabServer,
  ModMask,
  None,
  PointerRoot,
  QueryTree,
  ReplayKeyboard,
  SetInputFocus,
  UngrabKey,
  UngrabServer,
} from "./bindings/xproto.ts";
import { Connection } from "./connection.ts";
import { FocusChoices } from "./focus_choices.ts";
import { wordsOf } from "./properties.ts";

/** The keyboard is frozen for at most this long. */
const MAX_HOLD_MS = 3000;
/** How long the focus may rest on no window before that is taken to be meant. */
const UNFOCUSED_MS = 1000;
const POLL_MS = 5;

const [NumLock, AltGr] = [ModMask.Mod2, ModMask.Mod5];

/** Not AnyModifier: a window manager could then not grab its own alt and super shortcuts on the window. */
const MODIFIERS = [ModMask.Shift, ModMask.Lock, NumLock]
  .reduce<number[]>((masks, bit) => masks.flatMap((mask) => [mask, mask | bit]), [0, ModMask.Control, AltGr]);

/**
 * As `Windows.guardKeys`. A synchronous grab on each window but the person's freezes the keyboard at the first key
 * that would land there, and replaying that key sends it to wherever the focus is by then. The grabs end with the
 * connection.
 */
export class KeyGrabs implements GuardedKeys {
  private readonly choices: FocusChoices;
  private readonly grabbed = new Set<number>();
  /** The window that the person works in, with its frame. */
  private exempt: number[] = [];
  private holding: Promise<unknown> = Promise.resolve();

  private constructor(private readonly x: Connection, private readonly giveBack: () => Promise<boolean>) {
    this.choices = new FocusChoices(x);
    x.listen((event) => this.notice(event));
  }

  static async start(display: string, giveBack: () => Promise<boolean>): Promise<KeyGrabs> {
    const x = await Connection.open(display);
    const grabs = new KeyGrabs(x, giveBack);
    const [, clients, active, manager] = await Promise.all([
      x.send(ChangeWindowAttributes(x.root, { eventMask: EventMask.SubstructureNotify | EventMask.PropertyChange })),
      wordsOf(x, x.root, "_NET_CLIENT_LIST_STACKING"),
      wordsOf(x, x.root, "_NET_ACTIVE_WINDOW"),
      // The window manager parks the focus on its own window between one client and the next.
      wordsOf(x, x.root, "_NET_SUPPORTING_WM_CHECK"),
    ]);
    grabs.exempt = active.slice(0, 1);
    for (const window of [...clients, ...manager]) if (window !== active[0]) grabs.grab(window);
    return grabs;
  }

  lastChoice(): Promise<Choice | undefined> {
    return this.choices.latest();
  }

  private grab(window: number): void {
    if (this.grabbed.has(window)) return;
    this.grabbed.add(window);
    this.x.post(...MODIFIERS.map((modifiers) => GrabKey(window, modifiers)));
  }

  private notice(event: XEvent): void {
    if (event.kind === "structure") {
      if (event.destroyed) this.grabbed.delete(event.window);
      // A dialog may have been made long ago, and kept hidden.
      else if (event.shown && !this.exempt.includes(event.window)) this.grab(event.window);
    } else if (event.kind === "extension" && event.type === EventType.CreateNotify) {
      const overrideRedirect = event.packet.getUint8(22);
      if (!overrideRedirect) this.grab(u32(event.packet, 8));
    } else if (event.kind === "extension" && event.type === EventType.KeyPress) {
      this.holding = this.hold().catch(() => this.x.post(AllowEvents(ReplayKeyboard)));
    }
  }

  private async hold(): Promise<void> {
    const [limit, unfocused] = [Deadline.after(MAX_HOLD_MS), Deadline.after(UNFOCUSED_MS)];
    let declined: number | undefined;
    let asking: Promise<unknown> | undefined;
    for (;; await limit.sleep(POLL_MS)) {
      const { path, revertTo, active } = await this.focus();
      const isFree = path.length > 0 && !path.some((window) => this.grabbed.has(window));
      // The window manager reports a new focus late, and until it has, `giveBack` cannot judge.
      const isKnown = path.includes(active);
      const isMeant = limit.expired || (isKnown ? declined === active : active === None && unfocused.expired);
      if (isFree || isMeant) {
        if (!isFree && isKnown) this.exemptOnly(path);
        // A replayed key passes every other grab by, so no app may move the focus between these two.
        const pinned = path.length > 0 ? [SetInputFocus(path[0]!, revertTo)] : [];
        return this.x.post(GrabServer(), ...pinned, AllowEvents(ReplayKeyboard), UngrabServer());
      }
      if (!isKnown) continue;
      // Not awaited: an app that insists leaves the person the focus only for moments.
      asking ??= this.giveBack().catch(() => false).then((gaveBack) => {
        [declined, asking] = [gaveBack ? undefined : active, undefined];
      });
    }
  }

  /** `path` is the window that has the focus and those that enclose it, below the root. */
  private async focus(): Promise<{ path: number[]; revertTo: number; active: number }> {
    const { x } = this;
    const [{ focus, revertTo }, [active = None]] = await Promise.all([
      x.send(GetInputFocus()),
      wordsOf(x, x.root, "_NET_ACTIVE_WINDOW"),
    ]);
    const path: number[] = [];
    for (let inner = focus; inner > PointerRoot && inner !== x.root;) {
      path.push(inner);
      const tree = await x.ask(QueryTree(inner));
      if (!tree) return { path: [], revertTo, active };
      inner = tree.parent;
    }
    return { path, revertTo, active };
  }

  private exemptOnly(path: readonly number[]): void {
    for (const window of this.exempt) this.grab(window);
    this.exempt = path.filter((window) => this.grabbed.delete(window));
    this.x.post(...this.exempt.flatMap((window) => MODIFIERS.map((modifiers) => UngrabKey(window, modifiers))));
  }

  async [Symbol.dispose](): Promise<void> {
    // Closing would drop a key that is being held.
    for (let awaited; awaited !== this.holding; await this.x.sync().catch(() => {})) await (awaited = this.holding);
    this.x.close();
  }
}
