import { lazyLibrary } from "../../bindings/library.ts";

export const XKB_KEYSYM_CASE_INSENSITIVE = 1;

// deno-fmt-ignore
export const XKB_KEY = {
  NoSymbol: 0, space: 0x20, ISO_Level3_Shift: 0xfe03, BackSpace: 0xff08, Tab: 0xff09, Return: 0xff0d, Escape: 0xff1b,
  Home: 0xff50, Left: 0xff51, Up: 0xff52, Right: 0xff53, Down: 0xff54, Prior: 0xff55, Next: 0xff56, End: 0xff57,
  Shift_L: 0xffe1, Control_L: 0xffe3, Alt_L: 0xffe9, Super_L: 0xffeb, Delete: 0xffff,
} as const;

/** Modifiers, editing keys and the keypad. Some of them also stand for a character. */
export function isFunctionKeysym(keysym: number): boolean {
  return keysym >= 0xfd00 && keysym <= 0xffff;
}

export const xkbcommon = lazyLibrary("libxkbcommon.so.0", "libxkbcommon0", {
  xkb_keysym_from_name: { parameters: ["buffer", "i32"], result: "u32" },
  xkb_utf32_to_keysym: { parameters: ["u32"], result: "u32" },
  xkb_keysym_to_upper: { parameters: ["u32"], result: "u32" },
  xkb_keysym_to_utf32: { parameters: ["u32"], result: "u32" },
});
