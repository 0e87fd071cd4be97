/** Keeps the person's keystrokes out of an X11 window that takes the focus as it appears. */
import { Deadline } from "../deadline.ts";
import { EventType, type XEvent } from "./x11/bindings/events.ts";
import { pair, quad, type Request, u32 } from "./x11/bindings/wire.ts";
import { ChangeWindowAttributes, core, CurrentTime, EventMask, ModMask } from "./x11/bindings/xproto.ts";
import { Connection } from "./x11/connection.ts";

/** The keyboard is frozen for at most this long. */
const MAX_HOLD_MS = 2000;

const CreateNotify = 16;
const [AnyKey, GrabModeSync, GrabModeAsync, ReplayKeyboard] = [0, 0, 1, 5];
const [NumLock, AltGr] = [16, 128];

/** Not AnyModifier: a window manager could then not grab its own alt and super shortcuts on the window. */
const MODIFIERS = [ModMask.Shift, ModMask.Lock, NumLock]
  .reduce((masks, bit) => masks.flatMap((mask) => [mask, mask | bit]), [0, ModMask.Control, AltGr]);

function GrabKey(window: number, modifiers: number): Request {
  return core("GrabKey", 33, 0, [window, pair(modifiers, quad(AnyKey, GrabModeAsync)), GrabModeSync]);
}

const AllowEvents = (mode: number): Request => core("AllowEvents", 35, mode, [CurrentTime]);

function createdIn(event: XEvent): number | undefined {
  if (event.kind !== "extension" || event.type !== CreateNotify) return undefined;
  const overrideRedirect = event.packet.getUint8(22);
  return overrideRedirect ? undefined : u32(event.packet, 8);
}

/**
 * As `Windows.guardKeys`. A synchronous grab on each new window freezes the keyboard at the first key that would land
 * there, and replaying that key sends it to wherever the focus is by then. The grabs end with the connection.
 */
export async function guardKeys(display: string, giveBack: () => Promise<unknown>): Promise<Disposable> {
  const x = await Connection.open(display);
  let holding: Promise<unknown> = Promise.resolve();
  const hold = async (): Promise<void> => {
    await Deadline.after(MAX_HOLD_MS).race(giveBack(), "giving the focus back").catch(() => {});
    await x.send(AllowEvents(ReplayKeyboard));
  };
  x.listen((event) => {
    const created = createdIn(event);
    if (created) x.post(...MODIFIERS.map((modifiers) => GrabKey(created, modifiers)));
    if (event.kind === "extension" && event.type === EventType.KeyPress) holding = hold().catch(() => {});
  });
  await x.send(ChangeWindowAttributes(x.root, { eventMask: EventMask.SubstructureNotify }));
  return {
    async [Symbol.dispose]() {
      // Closing would drop a key that is being held.
      for (let awaited; awaited !== holding; await x.sync().catch(() => {})) await (awaited = holding);
      x.close();
    },
  };
}
