import type { Host } from "../../platform.ts";
import { XKB_KEY } from "../keyboard/bindings/xkbcommon.ts";
import { EventType } from "./bindings/events.ts";
import { XTestFakeInput } from "./bindings/extensions.ts";
import { XkbLockModifiers } from "./bindings/xkb.ts";
import { ChangeKeyboardMapping, ModMask } from "./bindings/xproto.ts";
import type { Connection } from "./connection.ts";

/** What the server would keep if we died: it neither releases XTEST's keys nor restores a keymap. */
export interface Leftovers {
  keys?: readonly number[];
  buttons?: readonly number[];
  lentKeycodes?: readonly number[];
  unlockedCaps?: boolean;
}

export function guard(host: Host, leftovers: Leftovers): Promise<Disposable> {
  return host.undoOnDeath({ x11: leftovers });
}

export function leftoversIn(records: readonly unknown[]): Leftovers[] {
  return records.flatMap((record) => (record as { x11?: Leftovers } | null)?.x11 ?? []);
}

/** Releasing what is not down does nothing. */
export function undo(
  x: Connection,
  { keys = [], buttons = [], lentKeycodes = [], unlockedCaps }: Leftovers,
): Promise<void> {
  return x.sendAll([
    ...buttons.map((button) => XTestFakeInput(EventType.ButtonRelease, button)),
    ...keys.map((keycode) => XTestFakeInput(EventType.KeyRelease, keycode)),
    ...lentKeycodes.map((keycode) => ChangeKeyboardMapping(keycode, [XKB_KEY.NoSymbol])),
    ...unlockedCaps ? [XkbLockModifiers(ModMask.Lock, ModMask.Lock)] : [],
  ]);
}
