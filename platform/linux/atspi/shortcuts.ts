import type { Combo, Modifier } from "../../input.ts";

const ORDER: readonly Modifier[] = ["ctrl", "alt", "shift", "meta"];

const MODIFIERS = new Map<string, Modifier>([
  ["primary", "ctrl"],
  ["control", "ctrl"],
  ["ctrl", "ctrl"],
  ["alt", "alt"],
  ["mod1", "alt"],
  ["shift", "shift"],
  ["meta", "meta"],
  ["super", "meta"],
]);

// deno-fmt-ignore
const KEYS = new Map(Object.entries({
  delete: "forwarddelete", del: "forwarddelete", page_up: "pageup", pgup: "pageup", page_down: "pagedown",
  pgdown: "pagedown", esc: "escape", enter: "return", plus: "+", minus: "-", equal: "=", comma: ",", period: ".",
  slash: "/", backslash: "\\", semicolon: ";", question: "?", bracketleft: "[", bracketright: "]",
}));

export function comboText({ modifiers, key }: Combo): string {
  return [...ORDER.filter((modifier) => modifiers.includes(modifier)), key].join("+");
}

/** From GTK's `mnemonic;path;<Primary>s` or Qt's `Ctrl+S`, to what `press` takes. */
export function parseShortcut(binding: string): string | undefined {
  const fields = binding.split(";");
  const accelerator = (fields.length >= 3 ? fields.slice(2).join(";") : binding).toLowerCase();
  const words = accelerator.replace(/<(\w+)>/g, "$1+").split(/\+(?!$)/);
  const key = words.pop();
  const modifiers = words.flatMap((word) => MODIFIERS.get(word) ?? []);
  if (!key || key.endsWith("+") && key !== "+" || modifiers.length < words.length) return undefined;
  return comboText({ modifiers, key: KEYS.get(key) ?? key });
}
