/** Key combinations: `ctrl+shift+s`. Pure. */
import { DesktopError, invalidArgs } from "../../platform/errors.ts";
import { type Combo, type Modifier, NAMED_KEYS } from "../../platform/input.ts";
import type { OsName } from "../../platform/platform.ts";

const MODIFIER_ORDER: readonly Modifier[] = ["meta", "ctrl", "alt", "shift"];

const MODIFIERS = new Map<string, Modifier>([
  ...MODIFIER_ORDER.map((modifier) => [modifier, modifier] as const),
  ...["cmd", "command", "super", "win"].map((name) => [name, "meta"] as const),
  ["control", "ctrl"],
  ["option", "alt"],
]);

const KEY_ALIASES = new Map(Object.entries({
  enter: "return",
  esc: "escape",
  delete: "backspace",
  comma: ",",
  period: ".",
  slash: "/",
  semicolon: ";",
  quote: "'",
  leftbracket: "[",
  rightbracket: "]",
  backslash: "\\",
  minus: "-",
  equal: "=",
  grave: "`",
  plus: "+",
  // X's names for keys that have one of ours, so that a guard cannot be passed by spelling.
  kp_enter: "return",
  iso_enter: "return",
  linefeed: "return",
  kp_space: "space",
  super_l: "meta",
  super_r: "meta",
}));

const F_KEYS = Array.from({ length: 12 }, (_, index) => `f${index + 1}`);

const BLOCKED: Record<OsName, readonly string[]> = {
  macos: ["meta+q", "meta+alt+escape", "meta+shift+backspace"],
  windows: ["alt+f4", "alt+tab", "meta+l", "meta+d", "meta+r", "meta+x", "meta+e", "ctrl+shift+escape"],
  linux: [
    ...["alt+f4", "alt+tab", "alt+f2", "meta+l", "meta+d", "meta+tab", "meta"],
    ...["t", "l", "backspace", "forwarddelete", ...F_KEYS].map((key) => `ctrl+alt+${key}`),
  ],
};

function parseModifier(name: string): Modifier {
  const modifier = MODIFIERS.get(name.trim().toLowerCase());
  if (modifier) return modifier;
  throw invalidArgs(`Unknown modifier ${JSON.stringify(name.slice(0, 40))}`, {
    suggestion: "Use meta, ctrl, alt or shift",
  });
}

/** `knowsKey` accepts this system's own key names. */
export function parseCombo(text: string, knowsKey: (name: string) => boolean): Combo {
  const packed = text.replaceAll(" ", "");
  const [, held = "", written = ""] = /^(?:(.*?)\+)?([^+]+|\+)$/s.exec(packed) ?? [];
  const lower = written.toLowerCase();
  const key = KEY_ALIASES.get(lower) ?? MODIFIERS.get(lower) ?? lower;
  const isCharacter = [...key].length === 1 && !/\p{Cc}|\p{Cs}/u.test(key);
  if (
    !isCharacter && ![...NAMED_KEYS, ...MODIFIER_ORDER].some((name) => name === key) &&
    !(/^\w+$/.test(key) && knowsKey(key))
  ) {
    throw invalidArgs(`Unknown key in ${JSON.stringify(text.slice(0, 40))}`, {
      suggestion: `Join modifiers and one key with +. A key is one character, or: ${NAMED_KEYS.join(", ")}`,
    });
  }
  const modifiers = new Set(held ? held.split("+").map(parseModifier) : []);
  if (modifiers.size === 0 && isCharacter && [...written].length === 1 && lower !== written) modifiers.add("shift");
  return { modifiers: MODIFIER_ORDER.filter((modifier) => modifiers.has(modifier)), key };
}

/** What the combination becomes while these modifiers are held down. */
export function withModifiers({ modifiers, key }: Combo, held: readonly Modifier[]): Combo {
  return {
    modifiers: MODIFIER_ORDER.filter((modifier) => modifiers.includes(modifier) || held.includes(modifier)),
    key,
  };
}

export function formatCombo({ modifiers, key }: Combo): string {
  return [...modifiers, key].join("+");
}

/** Refuses combinations that quit, lock or switch away from the person's session. More modifiers do not unblock one. */
export function refuseBlocked(combo: Combo, os: OsName): void {
  const blocked = BLOCKED[os].map((text) => parseCombo(text, () => false)).some(({ modifiers, key }) =>
    key === combo.key && modifiers.every((modifier) => combo.modifiers.includes(modifier))
  );
  if (!blocked) return;
  throw new DesktopError("POLICY_DENIED", `${formatCombo(combo)} can end or leave the person's session`, {
    suggestion: "Repeat it with --force if that is meant",
    details: { kind: "blocked_combo" },
  });
}

export function modifiersOf(names: readonly string[]): Modifier[] {
  return [...new Set(names.flatMap((name) => name.split(/[+,]/)).map(parseModifier))];
}
