/** Key combinations, as menus spell them and as `press` takes them. */
import type { Combo, Modifier } from "../input.ts";

const ORDER: readonly Modifier[] = ["ctrl", "alt", "shift", "meta"];

// deno-fmt-ignore
const SPELLINGS = new Map(Object.entries({
  primary: "ctrl", control: "ctrl", strg: "ctrl", mod1: "alt", umschalt: "shift", maj: "shift", super: "meta",
  win: "meta", delete: "forwarddelete", del: "forwarddelete", entf: "forwarddelete", page_up: "pageup", pgup: "pageup",
  page_down: "pagedown", pgdown: "pagedown", pgdn: "pagedown", esc: "escape", enter: "return", plus: "+", minus: "-",
  equal: "=", comma: ",", period: ".", slash: "/", backslash: "\\", semicolon: ";", question: "?", bracketleft: "[",
  bracketright: "]",
}));

/** One spelling for each combination, so that two can be compared as text. */
export function comboText({ modifiers, key }: Combo): string {
  return [...ORDER.filter((modifier) => modifiers.includes(modifier)), key].join("+");
}

/** From a label such as "Ctrl+Shift+S". Undefined when it is not one key with modifiers. */
export function comboFromLabel(label: string): Combo | undefined {
  const words = label.toLowerCase().replaceAll(" ", "").split(/\+(?!$)/).map((word) => SPELLINGS.get(word) ?? word);
  const key = words.pop();
  const modifiers = ORDER.filter((modifier) => words.includes(modifier));
  return key && !/.\+$/.test(key) && modifiers.length === new Set(words).size ? { modifiers, key } : undefined;
}
