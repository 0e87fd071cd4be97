import { DesktopError } from "../../../errors.ts";
import { lazyLibrary } from "../../bindings/library.ts";
import { type Bytes, viewOf } from "../../bindings/memory.ts";
import { canonicalKeysym } from "../../keyboard/keysyms.ts";
import { EVDEV_OFFSET } from "./protocols.ts";

const xkbKeymap = lazyLibrary("libxkbcommon.so.0", "libxkbcommon0", {
  xkb_context_new: { parameters: ["i32"], result: "pointer" },
  xkb_context_unref: { parameters: ["pointer"], result: "void" },
  xkb_keymap_new_from_string: { parameters: ["pointer", "buffer", "i32", "i32"], result: "pointer" },
  xkb_keymap_unref: { parameters: ["pointer"], result: "void" },
  xkb_keymap_num_layouts: { parameters: ["pointer"], result: "u32" },
  xkb_keymap_num_levels_for_key: { parameters: ["pointer", "u32", "u32"], result: "u32" },
  xkb_keymap_key_get_syms_by_level: { parameters: ["pointer", "u32", "u32", "u32", "buffer"], result: "i32" },
  xkb_keymap_key_get_mods_for_level: { parameters: ["pointer", "u32", "u32", "u32", "buffer", "usize"], result: "u32" },
});

const XKB_KEYMAP_FORMAT_TEXT_V1 = 1;
/** XWayland's apps see no key beyond this one. */
const MAX_KEYCODE = 255;
const MAX_MASKS = 8;

export const MOD_MASK = { Shift: 1, Control: 4, Mod1: 8, Mod4: 64, Mod5: 128 } as const;

/** A key, by the kernel's code, and the modifiers that select a keysym on it. */
export interface KeyPlace {
  code: number;
  shift: boolean;
  level3: boolean;
}

/** By keysym. */
export type Layout = ReadonlyMap<number, KeyPlace>;

function readLayout(keymap: Deno.PointerValue, index: number): Layout {
  const lib = xkbKeymap();
  const [keysyms, masks] = [new BigUint64Array(new ArrayBuffer(8)), new Uint32Array(new ArrayBuffer(MAX_MASKS * 4))];
  const layout = new Map<number, KeyPlace>();
  for (let keycode = EVDEV_OFFSET + 1; keycode <= MAX_KEYCODE; keycode++) {
    for (let level = 0; level < lib.xkb_keymap_num_levels_for_key(keymap, keycode, index); level++) {
      if (lib.xkb_keymap_key_get_syms_by_level(keymap, keycode, index, level, keysyms) !== 1) continue;
      const keysym = canonicalKeysym(viewOf(Deno.UnsafePointer.create(keysyms[0]!)).getUint32());
      const count = lib.xkb_keymap_key_get_mods_for_level(keymap, keycode, index, level, masks, BigInt(MAX_MASKS));
      const mask = masks.subarray(0, count).find((each) => (each & ~(MOD_MASK.Shift | MOD_MASK.Mod5)) === 0);
      if (mask === undefined || layout.has(keysym)) continue;
      const [shift, level3] = [(mask & MOD_MASK.Shift) !== 0, (mask & MOD_MASK.Mod5) !== 0];
      layout.set(keysym, { code: keycode - EVDEV_OFFSET, shift, level3 });
    }
  }
  return layout;
}

/** The layouts of a keymap, given as text that ends in a zero byte. */
export function layoutsOf(text: Bytes): Layout[] {
  const lib = xkbKeymap();
  const context = lib.xkb_context_new(0);
  const keymap = context && lib.xkb_keymap_new_from_string(context, text, XKB_KEYMAP_FORMAT_TEXT_V1, 0);
  try {
    if (!keymap) throw new DesktopError("INTERNAL", "Could not compile the keymap");
    return Array.from({ length: lib.xkb_keymap_num_layouts(keymap) }, (_, index) => readLayout(keymap, index));
  } finally {
    lib.xkb_keymap_unref(keymap);
    lib.xkb_context_unref(context);
  }
}
