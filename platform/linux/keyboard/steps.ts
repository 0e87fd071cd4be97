import type { Point } from "../../geometry.ts";
import type { Button, Combo, Direction, Gesture, Holdable, Modifier } from "../../input.ts";
import { dragPath } from "../../shared/drag.ts";
import { XKB_KEY } from "./bindings/xkbcommon.ts";
import { keysymOfCharacter, keysymOfKey, MODIFIER_KEYSYMS } from "./keysyms.ts";

/** What a keyboard or a mouse does at one moment. A key is named by what it gives; the layout decides which it is. */
export type Step =
  | { kind: "move"; at: Point; inField?: boolean }
  | { kind: "button"; button: Button; down: boolean }
  | { kind: "notch"; direction: Direction }
  /** `typed`: only the character that it gives matters, and not the modifiers that come with it. */
  | { kind: "key"; keysym: number; down: boolean; typed?: true }
  | { kind: "wait"; ms: number };

/** Chromium takes two presses with one timestamp for the same press. */
const CLICK_GAP_MS = 5;

/** Throws INVALID_ARGS for a key or a character that cannot be sent. */
export function stepsOf(gesture: Gesture): Step[] {
  switch (gesture.kind) {
    case "move":
      return [move(gesture.at)];
    case "click": {
      const click = [wait(CLICK_GAP_MS), button(gesture.button, true), button(gesture.button, false)];
      const { at, inField } = gesture;
      return [
        inField ? { kind: "move", at, inField } : move(at),
        ...holding(gesture.modifiers, repeated(gesture.count, click).slice(1)),
      ];
    }
    case "wheel": {
      const down = notches(gesture.dy, "up", "down");
      return [move(gesture.at), ...holding(gesture.modifiers, [...down, ...notches(gesture.dx, "right", "left")])];
    }
    case "drag":
      return dragSteps(gesture);
    case "text":
      return [...gesture.text.replace(/\r\n?/g, "\n")].flatMap((character) =>
        character === "\n" ? holding(["shift"], tap(XKB_KEY.Return)) : typed(keysymOfCharacter(character))
      );
    case "keys":
      return holding(modifiersOf(gesture.combo), tap(keysymOfKey(gesture.combo.key)));
  }
}

/** Half of a key stroke or of a click. */
export function holdSteps(what: Holdable, direction: "down" | "up"): Step[] {
  const down = direction === "down";
  const modifiers = what.kind === "keys" ? modifiersOf(what.combo) : what.modifiers;
  const presses = [
    ...modifiers.map((modifier) => key(MODIFIER_KEYSYMS[modifier], down)),
    what.kind === "keys" ? key(keysymOfKey(what.combo.key), down) : button(what.button, down),
  ];
  return [...what.kind === "button" ? [move(what.at)] : [], ...down ? presses : presses.reverse()];
}

function dragSteps(drag: Extract<Gesture, { kind: "drag" }>): Step[] {
  const path = dragPath(drag).flatMap(({ ms, at }) => [wait(ms), move(at)]);
  return [move(drag.from), button("left", true), ...path, wait(drag.dropDelayMs), button("left", false)];
}

function modifiersOf({ modifiers, key }: Combo): Modifier[] {
  return modifiers.filter((modifier) => modifier !== key);
}

function holding(modifiers: readonly Modifier[], steps: readonly Step[]): Step[] {
  const keysyms = modifiers.map((modifier) => MODIFIER_KEYSYMS[modifier]);
  return [...keysyms.map((each) => key(each, true)), ...steps, ...keysyms.map((each) => key(each, false)).reverse()];
}

function notches(count: number, positive: Direction, negative: Direction): Step[] {
  return repeated(Math.abs(count), [{ kind: "notch", direction: count > 0 ? positive : negative }]);
}

const repeated = (count: number, steps: readonly Step[]): Step[] => Array.from({ length: count }, () => steps).flat();
const wait = (ms: number): Step => ({ kind: "wait", ms });
const move = (at: Point): Step => ({ kind: "move", at });
const button = (which: Button, down: boolean): Step => ({ kind: "button", button: which, down });
const key = (keysym: number, down: boolean): Step => ({ kind: "key", keysym, down });
const typed = (keysym: number): Step[] => [true, false].map((down) => ({ kind: "key", keysym, down, typed: true }));
const tap = (keysym: number): Step[] => [key(keysym, true), key(keysym, false)];
