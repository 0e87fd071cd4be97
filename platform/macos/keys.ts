import { invalidArgs } from "../errors.ts";
import type { Combo, Modifier } from "../input.ts";
import { those } from "../shared/nodes.ts";
import { comboText } from "../shared/shortcuts.ts";
import type { Attributes } from "./ax/values.ts";
import * as AX from "./bindings/accessibility.ts";
import * as CG from "./bindings/core_graphics.ts";
import { KEY_CODES, readLayout } from "./bindings/keyboard_layout.ts";

export const MODIFIER_FLAGS: Readonly<Record<Modifier, number>> = {
  ctrl: CG.kCGEventFlagMaskControl,
  alt: CG.kCGEventFlagMaskAlternate,
  shift: CG.kCGEventFlagMaskShift,
  meta: CG.kCGEventFlagMaskCommand,
};

const SIDED: Readonly<Record<string, Modifier>> = { lcmd: "meta", rcmd: "meta", lopt: "alt", ropt: "alt" };

export interface Key {
  code: number;
  /** The flag that stays set while this key is down, for a modifier. */
  holds: number;
  /** Flags that a keyboard sets on this key's own events. System shortcuts do not match without them. */
  marks: number;
}

function namedKey(name: string): Key | undefined {
  const code = KEY_CODES.get(name);
  if (code === undefined) return undefined;
  const arrow = /^(up|down|left|right)$/.test(name);
  const isFunction = arrow || /^(f\d+|home|end|page.*|forwarddelete)$/.test(name);
  const marks = (isFunction ? CG.kCGEventFlagMaskSecondaryFn : 0) | (arrow ? CG.kCGEventFlagMaskNumericPad : 0);
  return { code, marks, holds: MODIFIER_FLAGS[SIDED[name] ?? name as Modifier] ?? 0 };
}

export function modifierKeys(modifiers: readonly Modifier[]): Key[] {
  return [...new Set(modifiers)].map((modifier) => namedKey(modifier)!);
}

/** The keys to press, in order, in the person's present layout. */
export function keysOf({ modifiers, key }: Combo): Key[] {
  const named = namedKey(key);
  if (named) return [...modifierKeys(modifiers), named];
  const found = readLayout(modifiers.includes("meta")).get(key);
  if (!found) {
    throw invalidArgs(`The keyboard layout has no key for ${JSON.stringify(key)}`, {
      suggestion: "Use `type` to enter the character as text",
    });
  }
  return [...modifierKeys(found.shift ? [...modifiers, "shift"] : modifiers), { code: found.code, holds: 0, marks: 0 }];
}

/** A menu item's key equivalent, in `comboText`'s form. */
export function menuShortcut(attributes: Attributes): string | undefined {
  const code = attributes.number("AXMenuItemCmdVirtualKey");
  const character = attributes.string("AXMenuItemCmdChar")?.toLowerCase();
  const key = [...KEY_CODES].find(([, known]) => known === code)?.[0] ?? character;
  const mask = attributes.number("AXMenuItemCmdModifiers") ?? 0;
  const held: Record<Modifier, boolean> = {
    ctrl: (mask & AX.kAXMenuItemModifierControl) !== 0,
    alt: (mask & AX.kAXMenuItemModifierOption) !== 0,
    shift: (mask & AX.kAXMenuItemModifierShift) !== 0,
    meta: (mask & AX.kAXMenuItemModifierNoCommand) === 0,
  };
  // Higher bits stand for the Globe key. Without it, Globe+F would pass for a plain F.
  if (!key || mask >= 2 * AX.kAXMenuItemModifierNoCommand) return undefined;
  return comboText({ modifiers: those<Modifier>(held), key });
}
