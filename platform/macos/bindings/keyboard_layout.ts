import { Owner, readData } from "./core_foundation.ts";
import { framework, library, REF } from "./library.ts";

const kUCKeyActionDown = 0;
const kUCKeyTranslateNoDeadKeysMask = 1;
/** Carbon's `cmdKey` and `shiftKey`, shifted right by eight as UCKeyTranslate wants them. */
const [CMD_KEY, SHIFT_KEY] = [1, 2];
/** The main block ends here. The keypad, which lies beyond, repeats its characters. */
const kVK_ANSI_Grave = 0x32;

export const carbon = library(framework("Carbon"), {
  TISCopyCurrentASCIICapableKeyboardLayoutInputSource: { parameters: [], result: REF },
  TISGetInputSourceProperty: { parameters: [REF, REF], result: REF },
  kTISPropertyUnicodeKeyLayoutData: { type: REF },
  LMGetKbdType: { parameters: [], result: "u8" },
  UCKeyTranslate: {
    parameters: ["buffer", "u16", "u16", "u32", "u32", "u32", "buffer", "u64", "buffer", "buffer"],
    result: "i32",
  },
});

export interface LayoutKey {
  code: number;
  shift: boolean;
}

/** Which key gives each character in the person's layout. Some layouts move their keys while Command is down. */
export function readLayout(withCommand: boolean): Map<string, LayoutKey> {
  using owner = new Owner();
  const api = carbon();
  const keys = new Map<string, LayoutKey>();
  const source = owner.own(api.TISCopyCurrentASCIICapableKeyboardLayoutInputSource());
  const data = source && api.TISGetInputSourceProperty(source, api.kTISPropertyUnicodeKeyLayoutData);
  if (!data) return keys;
  const [layout, keyboard] = [readData(data), api.LMGetKbdType()];
  for (const state of withCommand ? [CMD_KEY, 0, SHIFT_KEY] : [0, SHIFT_KEY]) {
    for (let code = 0; code <= kVK_ANSI_Grave; code++) {
      const [deadKeys, length, units] = [new Uint32Array(1), new BigUint64Array(1), new Uint16Array(4)];
      const options = kUCKeyTranslateNoDeadKeysMask;
      api.UCKeyTranslate(layout, code, kUCKeyActionDown, state, keyboard, options, deadKeys, 4n, length, units);
      const character = String.fromCharCode(...units.subarray(0, Number(length[0])));
      if (character && !keys.has(character)) keys.set(character, { code, shift: state === SHIFT_KEY });
    }
  }
  return keys;
}

/** The `kVK_` codes of the keys that are in one place whatever the layout. */
// deno-fmt-ignore
export const KEY_CODES: ReadonlyMap<string, number> = new Map(Object.entries({
  return: 0x24, tab: 0x30, space: 0x31, backspace: 0x33, escape: 0x35, forwarddelete: 0x75,
  home: 0x73, end: 0x77, pageup: 0x74, pagedown: 0x79, left: 0x7b, right: 0x7c, down: 0x7d, up: 0x7e,
  f1: 0x7a, f2: 0x78, f3: 0x63, f4: 0x76, f5: 0x60, f6: 0x61, f7: 0x62, f8: 0x64, f9: 0x65, f10: 0x6d, f11: 0x67,
  f12: 0x6f, f13: 0x69, f14: 0x6b, f15: 0x71, f16: 0x6a, f17: 0x40, f18: 0x4f, f19: 0x50, f20: 0x5a,
  meta: 0x37, shift: 0x38, alt: 0x3a, ctrl: 0x3b, lcmd: 0x37, rcmd: 0x36, lopt: 0x3a, ropt: 0x3d,
}));
