/** Keeps the person's keystrokes out of an X11 window that takes the focus. */
import { Deadline } from "../deadline.ts";
import { EventType, type XEvent } from "./x11/bindings/events.ts";
import { pair, quad, type Request, u32 } from "./x11/bindings/wire.ts";
import {
  ChangeWindowAttributes,
  core,
  CurrentTime,
  EventMask,
  GetInputFocus,
  ModMask,
  None,
  PointerRoot,
  QueryTree,
} from "./x11/bindings/xproto.ts";
import { Connection } from "./x11/connection.ts";
import { wordsOf } from "./x11/properties.ts";

/** The keyboard is frozen for at most this long. */
const MAX_HOLD_MS = 2000;
const MANAGER_LAG_MS = 200;
const POLL_MS = 10;

const CreateNotify = 16;
const [AnyKey, GrabModeSync, GrabModeAsync, ReplayKeyboard] = [0, 0, 1, 5];
const [NumLock, AltGr] = [16, 128];

/** Not AnyModifier: a window manager could then not grab its own alt and super shortcuts on the window. */
const MODIFIERS = [ModMask.Shift, ModMask.Lock, NumLock]
  .reduce((masks, bit) => masks.flatMap((mask) => [mask, mask | bit]), [0, ModMask.Control, AltGr]);

function GrabKey(window: number, modifiers: number): Request {
  return core("GrabKey", 33, 0, [window, pair(modifiers, quad(AnyKey, GrabModeAsync)), GrabModeSync]);
}

const UngrabKey = (window: number, modifiers: number): Request => core("UngrabKey", 34, AnyKey, [window, modifiers]);
const AllowEvents = (mode: number): Request => core("AllowEvents", 35, mode, [CurrentTime]);

function createdIn(event: XEvent): number | undefined {
  if (event.kind !== "extension" || event.type !== CreateNotify) return undefined;
  const overrideRedirect = event.packet.getUint8(22);
  return overrideRedirect ? undefined : u32(event.packet, 8);
}

async function hasFocus(x: Connection, window: number): Promise<boolean> {
  let inner = await x.send(GetInputFocus());
  while (inner > PointerRoot && inner !== window) inner = (await x.ask(QueryTree(inner)))?.parent ?? None;
  return inner === window;
}

/** The window manager reports a new focus a moment late, so `giveBack` may at first find nothing to do. */
async function hold(x: Connection, window: number, giveBack: () => Promise<unknown>): Promise<void> {
  const [limit, lag] = [Deadline.after(MAX_HOLD_MS), Deadline.after(MANAGER_LAG_MS)];
  for (let tries = 0; await hasFocus(x, window); tries++) {
    // It is the person who has turned to this window.
    if (tries > 1 && lag.expired) return x.post(...MODIFIERS.map((modifiers) => UngrabKey(window, modifiers)));
    await limit.race(giveBack(), "giving the focus back");
    await limit.sleep(POLL_MS);
  }
}

/**
 * As `Windows.guardKeys`. A synchronous grab on each window but the focused one freezes the keyboard at the first key
 * that would land there, and replaying that key sends it to wherever the focus is by then. The grabs end with the
 * connection.
 */
export async function guardKeys(display: string, giveBack: () => Promise<unknown>): Promise<Disposable> {
  const x = await Connection.open(display);
  const grab = (window: number): void => x.post(...MODIFIERS.map((modifiers) => GrabKey(window, modifiers)));
  let holding: Promise<unknown> = Promise.resolve();
  x.listen((event) => {
    const created = createdIn(event);
    if (created) grab(created);
    if (event.kind !== "extension" || event.type !== EventType.KeyPress) return;
    holding = hold(x, u32(event.packet, 12), giveBack).catch(() => {}).then(() => x.post(AllowEvents(ReplayKeyboard)));
  });
  const [clients, [active]] = await Promise.all([
    wordsOf(x, x.root, "_NET_CLIENT_LIST_STACKING"),
    wordsOf(x, x.root, "_NET_ACTIVE_WINDOW"),
    x.send(ChangeWindowAttributes(x.root, { eventMask: EventMask.SubstructureNotify })),
  ]);
  for (const window of clients) if (window !== active) grab(window);
  return {
    async [Symbol.dispose]() {
      // Closing would drop a key that is being held.
      for (let awaited; awaited !== holding; await x.sync().catch(() => {})) await (awaited = holding);
      x.close();
    },
  };
}
