import { invalidArgs } from "../../errors.ts";
import type { Modifier } from "../../input.ts";
import { cString } from "../bindings/library.ts";
import { isFunctionKeysym, XKB_KEY, XKB_KEYSYM_CASE_INSENSITIVE, xkbcommon } from "./bindings/xkbcommon.ts";

export const MODIFIER_KEYSYMS: Readonly<Record<Modifier, number>> = {
  shift: XKB_KEY.Shift_L,
  ctrl: XKB_KEY.Control_L,
  alt: XKB_KEY.Alt_L,
  meta: XKB_KEY.Super_L,
};

/** Our names that are not also a keysym's name. */
const OWN_NAMES = new Map<string, number>([
  ...Object.entries(MODIFIER_KEYSYMS),
  ["forwarddelete", XKB_KEY.Delete],
  ["pageup", XKB_KEY.Prior],
  ["pagedown", XKB_KEY.Next],
]);

function keysymNamed(name: string): number {
  if (!/^\w+$/.test(name)) return XKB_KEY.NoSymbol;
  return OWN_NAMES.get(name) ?? xkbcommon().xkb_keysym_from_name(cString(name), XKB_KEYSYM_CASE_INSENSITIVE);
}

export function knowsKey(name: string): boolean {
  return keysymNamed(name) !== XKB_KEY.NoSymbol;
}

/** For `Combo.key`: one character, one of our names, or a keysym's name in any case. */
export function keysymOfKey(key: string): number {
  if ([...key].length === 1) return keysymOfCharacter(key);
  const keysym = keysymNamed(key);
  if (keysym === XKB_KEY.NoSymbol) throw invalidArgs(`There is no key named ${JSON.stringify(key)}`);
  return keysym;
}

/** The error names no character, since the text may be a secret. */
export function keysymOfCharacter(character: string): number {
  if (character === "\t") return XKB_KEY.Tab;
  const typable = !/[\p{Cc}\p{Cs}]/u.test(character);
  const keysym = typable ? xkbcommon().xkb_utf32_to_keysym(character.codePointAt(0)!) : XKB_KEY.NoSymbol;
  if (keysym === XKB_KEY.NoSymbol) throw invalidArgs("The text holds a control character, which no key types");
  return keysym;
}

/** Many characters have both an old keysym and a Unicode one. This picks the one that `keysymOfCharacter` gives. */
export function canonicalKeysym(keysym: number): number {
  if (keysym < 0x100 || isFunctionKeysym(keysym)) return keysym;
  const codePoint = xkbcommon().xkb_keysym_to_utf32(keysym);
  return codePoint ? xkbcommon().xkb_utf32_to_keysym(codePoint) : keysym;
}

/** What a key that gives this keysym would give with shift. */
export function shiftedKeysym(keysym: number): number {
  return xkbcommon().xkb_keysym_to_upper(keysym);
}
