import { XKB_KEY } from "../keyboard/bindings/xkbcommon.ts";
import { canonicalKeysym, shiftedKeysym } from "../keyboard/keysyms.ts";
import { GROUP_SHIFT, type KeyboardState, type KeyDescription, XkbGetMap, XkbGetState } from "./bindings/xkb.ts";
import type { Request } from "./bindings/wire.ts";
import { ChangeKeyboardMapping, ModMask } from "./bindings/xproto.ts";
import type { Connection } from "./connection.ts";

/** Keycode 8 is evdev's "no key", which some apps drop. */
const FIRST_USABLE_KEYCODE = 9;

/** Which keys give each keysym in the layout that is active now, with Caps Lock off. */
export class Layout {
  /** Keycodes that give nothing, and so can be lent to a keysym that the layout lacks. */
  readonly spare: number[];
  readonly capsLocked: boolean;
  /** An event's state while no key is down. */
  readonly restingState: number;
  private readonly chords = new Map<number, number[]>();
  private readonly modifiers: Map<number, number>;

  constructor(keys: readonly KeyDescription[], { lockedMods, group }: KeyboardState) {
    const locked = lockedMods & ~ModMask.Lock;
    const usable = keys.filter((key) => key.keycode >= FIRST_USABLE_KEYCODE);
    this.capsLocked = locked !== lockedMods;
    this.restingState = locked | group << GROUP_SHIFT;
    this.modifiers = new Map(keys.map((key) => [key.keycode, key.modifiers]));
    this.spare = usable.filter((key) => !key.modifiers && key.groups.length === 0).map((key) => key.keycode);

    const keysymOf = ({ groups }: KeyDescription, state: number): number => {
      const active = groups[group % groups.length];
      return active?.keysyms[active.type.levels.get(state & active.type.mask) ?? 0] ?? XKB_KEY.NoSymbol;
    };
    const modifierKey = (keysym: number): KeyDescription[] =>
      usable.filter((key) => key.modifiers && keysymOf(key, locked) === keysym).slice(0, 1);
    const [shift, third] = [modifierKey(XKB_KEY.Shift_L), modifierKey(XKB_KEY.ISO_Level3_Shift)];
    for (const held of [[], shift, third, [...shift, ...third]]) {
      const state = held.reduce((bits, key) => bits | key.modifiers, locked);
      for (const key of usable) {
        const keysym = canonicalKeysym(keysymOf(key, state));
        if (keysym && !this.chords.has(keysym)) this.chords.set(keysym, [...held, key].map((each) => each.keycode));
      }
    }
  }

  static async read(x: Connection): Promise<Layout> {
    return new Layout(...await Promise.all([x.send(XkbGetMap()), x.send(XkbGetState())]));
  }

  /** The keycodes to press, in order: the modifiers that select its level, then its key. */
  chord(keysym: number): readonly number[] | undefined {
    return this.chords.get(canonicalKeysym(keysym));
  }

  modifiersOf(keycode: number): number {
    return this.modifiers.get(keycode) ?? 0;
  }
}

/** Both levels are named, or the server would put a capital's small letter on the first. */
export function lendKey(keycode: number, keysym: number, shifted: number = shiftedKeysym(keysym)): Request {
  return ChangeKeyboardMapping(keycode, [keysym, shifted]);
}
