/** XKEYBOARD's requests, as X11/extensions/XKBproto.h lays them out. */
import { Extension, extension } from "./extensions.ts";
import { pair, quad, type Request, u16, wordsAt } from "./wire.ts";

const XkbUseCoreKbd = 0x100;
const XkbKeyTypesMask = 1;
const XkbKeySymsMask = 2;
const XkbModifierMapMask = 4;

/** A core event carries the group in these bits of its state. */
export const GROUP_SHIFT = 13;

export interface KeyboardState {
  lockedMods: number;
  group: number;
}

export function XkbGetState(): Request<KeyboardState> {
  return extension("XkbGetState", Extension.xkb, 4, [XkbUseCoreKbd], (r) => ({
    lockedMods: r.getUint8(11),
    group: r.getUint8(12),
  }));
}

export function XkbLockModifiers(affected: number, locked: number): Request {
  return extension("XkbLatchLockState", Extension.xkb, 5, [pair(XkbUseCoreKbd, quad(affected, locked)), 0, 0]);
}

/** Which level each combination of the modifiers in `mask` selects. One that is not listed selects level 0. */
export interface KeyType {
  mask: number;
  levels: Map<number, number>;
}

export interface KeyDescription {
  keycode: number;
  groups: { type: KeyType; keysyms: number[] }[];
  /** The modifier bits that are set while it is down. */
  modifiers: number;
}

export function XkbGetMap(): Request<KeyDescription[]> {
  const components = XkbKeyTypesMask | XkbKeySymsMask | XkbModifierMapMask;
  return extension("XkbGetMap", Extension.xkb, 8, [pair(XkbUseCoreKbd, components), 0, 0, 0, 0, 0], parseMap);
}

function parseMap(r: DataView): KeyDescription[] {
  const [typeCount, firstKey, keyCount, modifierKeyCount] = [
    r.getUint8(15),
    r.getUint8(17),
    r.getUint8(20),
    r.getUint8(33),
  ];
  let at = 40;
  const types = Array.from({ length: typeCount }, (): KeyType => {
    const [mask, entries, preserves] = [r.getUint8(at), r.getUint8(at + 5), r.getUint8(at + 6)];
    const levels = new Map<number, number>();
    at += 8;
    for (let entry = 0; entry < entries; entry++, at += 8) {
      if (r.getUint8(at)) levels.set(r.getUint8(at + 1), r.getUint8(at + 2));
    }
    if (preserves) at += 4 * entries;
    return { mask, levels };
  });
  const keys = Array.from({ length: keyCount }, (_, index): KeyDescription => {
    const [groupCount, width, keysymCount] = [r.getUint8(at + 4) & 0xf, r.getUint8(at + 5), u16(r, at + 6)];
    const groups = Array.from({ length: groupCount }, (_, group) => ({
      type: types[r.getUint8(at + group)]!,
      keysyms: wordsAt(r, at + 8 + 4 * width * group, width),
    }));
    at += 8 + 4 * keysymCount;
    return { keycode: firstKey + index, groups, modifiers: 0 };
  });
  for (let entry = 0; entry < modifierKeyCount; entry++, at += 2) {
    keys[r.getUint8(at) - firstKey]!.modifiers = r.getUint8(at + 1);
  }
  return keys;
}
