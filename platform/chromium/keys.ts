import type { Deadline } from "../deadline.ts";
import type { Combo, Modifier } from "../input.ts";
import { untilDialog, whenGone } from "./failures.ts";
import type { Page } from "./page.ts";

/** The parameters of `Input.dispatchKeyEvent`. */
export interface KeyEvent {
  type: "keyDown" | "rawKeyDown" | "keyUp";
  key: string;
  code: string;
  windowsVirtualKeyCode: number;
  modifiers: number;
  text?: string;
  commands?: string[];
}

type Key = [key: string, code: string, virtualKey: number];

const MODIFIER_BITS: Record<Modifier, number> = { alt: 1, ctrl: 2, meta: 4, shift: 8 };

// deno-fmt-ignore
const KEYS = new Map<string, Key>(Object.entries<Key>({
  return: ["Enter", "Enter", 13], escape: ["Escape", "Escape", 27], tab: ["Tab", "Tab", 9], space: [" ", "Space", 32],
  backspace: ["Backspace", "Backspace", 8], forwarddelete: ["Delete", "Delete", 46], home: ["Home", "Home", 36],
  end: ["End", "End", 35], pageup: ["PageUp", "PageUp", 33], pagedown: ["PageDown", "PageDown", 34],
  left: ["ArrowLeft", "ArrowLeft", 37], up: ["ArrowUp", "ArrowUp", 38], right: ["ArrowRight", "ArrowRight", 39],
  down: ["ArrowDown", "ArrowDown", 40], shift: ["Shift", "ShiftLeft", 16], ctrl: ["Control", "ControlLeft", 17],
  alt: ["Alt", "AltLeft", 18], meta: ["Meta", "MetaLeft", 91], " ": [" ", "Space", 32], ";": [";", "Semicolon", 186],
  "=": ["=", "Equal", 187], ",": [",", "Comma", 188], "-": ["-", "Minus", 189], ".": [".", "Period", 190],
  "/": ["/", "Slash", 191], "`": ["`", "Backquote", 192], "[": ["[", "BracketLeft", 219],
  "\\": ["\\", "Backslash", 220], "]": ["]", "BracketRight", 221], "'": ["'", "Quote", 222],
}));

const [UNSHIFTED, SHIFTED] = ["1234567890;=,-./`[\\]'", '!@#$%^&*():+<_>?~{|}"'];

/** On macOS editing keys are the system's and not the page's, so the protocol must name what they do. */
// deno-fmt-ignore
const MAC_COMMANDS = new Map(Object.entries({
  "meta+a": "selectAll", "meta+c": "copy", "meta+x": "cut", "meta+v": "paste", "meta+z": "undo", "meta+shift+z": "redo",
  "meta+left": "moveToBeginningOfLine", "meta+right": "moveToEndOfLine", "meta+up": "moveToBeginningOfDocument",
  "meta+down": "moveToEndOfDocument", "alt+left": "moveWordLeft", "alt+right": "moveWordRight",
  backspace: "deleteBackward", forwarddelete: "deleteForward",
}));

export function modifierBits(modifiers: readonly Modifier[]): number {
  return modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);
}

function keyOf(name: string): Key | undefined {
  const functionKey = /^f(\d\d?)$/.exec(name);
  if (functionKey) return [name.toUpperCase(), name.toUpperCase(), 111 + Number(functionKey[1])];
  if (/^[a-z]$/i.test(name)) return [name, `Key${name.toUpperCase()}`, name.toUpperCase().charCodeAt(0)];
  if (/^\d$/.test(name)) return [name, `Digit${name}`, name.charCodeAt(0)];
  return KEYS.get(name) ?? ([...name].length === 1 ? [name, "", 0] : undefined);
}

function stroke([key, code, windowsVirtualKeyCode]: Key, modifiers: number, text?: string): [KeyEvent, KeyEvent] {
  const common = { key, code, windowsVirtualKeyCode, modifiers };
  return [{ type: text ? "keyDown" : "rawKeyDown", text, ...common }, { type: "keyUp", ...common }];
}

/** Empty for a key that pages have no name for. */
export function keyEvents({ modifiers, key: name }: Combo, os: string = Deno.build.os): KeyEvent[] {
  const found = keyOf(name);
  if (!found) return [];
  const printable = [...found[0]].length === 1;
  const shifted = printable && modifiers.includes("shift");
  const key = shifted ? SHIFTED[UNSHIFTED.indexOf(found[0])] ?? found[0].toUpperCase() : found[0];
  const types = modifiers.every((modifier) => modifier === "shift");
  const text = !types ? undefined : name === "return" ? "\r" : printable ? key : undefined;
  const [down, up] = stroke([key, found[1], found[2]], modifierBits(modifiers), text);
  const command = os === "darwin" ? MAC_COMMANDS.get([...[...modifiers].sort(), name].join("+")) : undefined;
  if (command) down.commands = [command];
  return modifiers.reduceRight((inner, modifier, index) => {
    const [press] = stroke(keyOf(modifier)!, modifierBits(modifiers.slice(0, index + 1)));
    const [, release] = stroke(keyOf(modifier)!, modifierBits(modifiers.slice(0, index)));
    return [press, ...inner, release];
  }, [down, up]);
}

export function textEvents(text: string): KeyEvent[] {
  return [...text.replace(/\r\n?/g, "\n")].flatMap((character) => {
    if (character === "\n") return keyEvents({ modifiers: ["shift"], key: "return" });
    if (character === "\t") return keyEvents({ modifiers: [], key: "tab" });
    return stroke(keyOf(character)!, 0, character);
  });
}

export async function sendKeys(page: Page, events: KeyEvent[], deadline: Deadline, sessionId?: string): Promise<void> {
  const sent = events.map((event) => page.send("Input.dispatchKeyEvent", event, deadline, sessionId));
  await untilDialog(Promise.all(sent).catch(whenGone(undefined)));
}
