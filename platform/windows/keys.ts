/** Key names, as virtual-key codes and as menus spell them. */
import { invalidArgs } from "../errors.ts";
import type { Combo, Modifier } from "../input.ts";
import { comboFromLabel, comboText } from "../shared/shortcuts.ts";
import * as win from "./bindings/constants.ts";
import { user32 } from "./bindings/libraries.ts";
import { type Hwnd, threadOf } from "./hwnd.ts";

export const MODIFIER_KEYS: Record<Modifier, number> = {
  ctrl: win.VK_CONTROL,
  alt: win.VK_MENU,
  shift: win.VK_SHIFT,
  meta: win.VK_LWIN,
};

// deno-fmt-ignore
const KEYS = new Map<string, number>([
  ...Object.entries({
    return: win.VK_RETURN, escape: win.VK_ESCAPE, tab: win.VK_TAB, space: win.VK_SPACE, backspace: win.VK_BACK,
    forwarddelete: win.VK_DELETE, home: win.VK_HOME, end: win.VK_END, pageup: win.VK_PRIOR, pagedown: win.VK_NEXT,
    up: win.VK_UP, down: win.VK_DOWN, left: win.VK_LEFT, right: win.VK_RIGHT, insert: win.VK_INSERT, apps: win.VK_APPS,
    printscreen: win.VK_SNAPSHOT, pause: win.VK_PAUSE, ...MODIFIER_KEYS,
  }),
  ...Array.from({ length: 24 }, (_, index) => [`f${index + 1}`, win.VK_F1 + index] as const),
]);

/** Without the extended flag, these would be the number pad's keys. */
// deno-fmt-ignore
const EXTENDED = new Set([
  win.VK_DELETE, win.VK_HOME, win.VK_END, win.VK_PRIOR, win.VK_NEXT, win.VK_UP, win.VK_DOWN, win.VK_LEFT, win.VK_RIGHT,
  win.VK_INSERT, win.VK_APPS, win.VK_LWIN,
]);

/** In the order of the bits that VkKeyScan returns. */
const SHIFT_STATE = ["shift", "ctrl", "alt"] as const;

export function knowsKey(name: string): boolean {
  return KEYS.has(name);
}

export function isExtended(key: number): boolean {
  return EXTENDED.has(key);
}

export function scanCode(key: number): number {
  return user32().MapVirtualKeyW(key, win.MAPVK_VK_TO_VSC);
}

/** The keys to press, in order, in the layout of this window's thread. */
export function virtualKeys({ modifiers, key }: Combo, hwnd: Hwnd): number[] {
  const held = new Set(modifiers);
  // Shortcuts go by the Latin letter on a key, whatever the layout types with it.
  let code = KEYS.get(key) ?? (/^[a-z0-9]$/.test(key) && held.size > 0 ? key.toUpperCase().charCodeAt(0) : undefined);
  if (code === undefined) {
    const found = key.length === 1
      ? user32().VkKeyScanExW(key.charCodeAt(0), user32().GetKeyboardLayout(threadOf(hwnd)))
      : -1;
    if (found === -1) {
      throw invalidArgs(`The keyboard layout has no key for ${JSON.stringify(key)}`, {
        suggestion: "Enter text with `agent-desktop type`",
      });
    }
    code = found & 0xff;
    SHIFT_STATE.forEach((modifier, bit) => found & 0x100 << bit && held.add(modifier));
  }
  return [...new Set([...[...held].map((modifier) => MODIFIER_KEYS[modifier]), code])];
}

/** A menu's "Ctrl+Shift+S" as `press` takes it. Apps put other text in that place too. */
export function shortcutFrom(label: string): string | undefined {
  const combo = comboFromLabel(label);
  return combo && ([...combo.key].length === 1 || knowsKey(combo.key)) ? comboText(combo) : undefined;
}
