import { Buffer } from "node:buffer";
import { type Point, type Rect, screenPoint } from "../geometry.ts";
import type { Button, Gesture, Modifier } from "../input.ts";
import { dragPath } from "../shared/drag.ts";
import { withNewlines } from "../shared/nodes.ts";
import { Owner } from "./bindings/core_foundation.ts";
import * as CG from "./bindings/core_graphics.ts";
import { readLayout } from "./bindings/keyboard_layout.ts";
import { doubles, type Ref } from "./bindings/library.ts";
import { type Key, keysOf, modifierKeys } from "./keys.ts";

const { cg } = CG;

export const BUTTONS = {
  left: {
    number: CG.kCGMouseButtonLeft,
    down: CG.kCGEventLeftMouseDown,
    up: CG.kCGEventLeftMouseUp,
    dragged: CG.kCGEventLeftMouseDragged,
  },
  right: {
    number: CG.kCGMouseButtonRight,
    down: CG.kCGEventRightMouseDown,
    up: CG.kCGEventRightMouseUp,
    dragged: CG.kCGEventRightMouseDragged,
  },
  middle: {
    number: CG.kCGMouseButtonCenter,
    down: CG.kCGEventOtherMouseDown,
    up: CG.kCGEventOtherMouseUp,
    dragged: CG.kCGEventOtherMouseDragged,
  },
} as const;

const LINES_PER_NOTCH = 3;

/** One event, or a pause. Steps are plain JSON, so the watchdog can replay the ones that let go. */
export type Step =
  | { kind: "key"; key: Key; down: boolean; text?: string }
  | { kind: "button"; button: Button; down: boolean; at?: Point; count: number }
  | { kind: "move"; at: Point }
  | { kind: "wheel"; at: Point; dx: number; dy: number }
  | { kind: "pause"; ms: number };

export function pressing(keys: readonly Key[], down: boolean): Step[] {
  return (down ? keys : keys.toReversed()).map((key) => ({ kind: "key", key, down }));
}

function holding(modifiers: readonly Modifier[], steps: Step[]): Step[] {
  return [...pressing(modifierKeys(modifiers), true), ...steps, ...pressing(modifierKeys(modifiers), false)];
}

function tapping(keys: readonly Key[]): Step[] {
  return [...pressing(keys, true), ...pressing(keys, false)];
}

/** Each event carries its own character, so no layout is needed. The key is there for apps that look at it too. */
function typing(text: string): Step[] {
  const layout = readLayout(false);
  return [...withNewlines(text)].flatMap((character): Step[] => {
    if (character === "\n") return tapping(keysOf({ modifiers: ["shift"], key: "return" }));
    if (character === "\t") return tapping(keysOf({ modifiers: [], key: "tab" }));
    const found = layout.get(character);
    const key = { code: found?.code ?? 0, holds: 0, marks: found?.shift ? CG.kCGEventFlagMaskShift : 0 };
    return [true, false].map((down) => ({ kind: "key", key, down, text: character }));
  });
}

export function stepsOf(gesture: Gesture): Step[] {
  switch (gesture.kind) {
    case "text":
      return typing(gesture.text);
    case "keys":
      return tapping(keysOf(gesture.combo));
    case "move":
      return [gesture];
    case "wheel": {
      const { at, dx, dy } = gesture;
      return [{ kind: "move", at }, ...holding(gesture.modifiers, [{ kind: "wheel", at, dx, dy }])];
    }
    case "click": {
      const { at, button } = gesture;
      const clicks = Array.from({ length: gesture.count }, (_, index) => index + 1)
        .flatMap((count) => [true, false].map((down): Step => ({ kind: "button", button, down, at, count })));
      return [{ kind: "move", at }, ...holding(gesture.modifiers, clicks)];
    }
    case "drag": {
      const { from, to } = gesture;
      const path = dragPath(gesture).flatMap(({ ms, at }): Step[] => [{ kind: "pause", ms }, { kind: "move", at }]);
      return [
        { kind: "move", at: from },
        { kind: "button", button: "left", down: true, at: from, count: 1 },
        ...path,
        { kind: "pause", ms: gesture.dropDelayMs },
        { kind: "button", button: "left", down: false, at: to, count: 1 },
      ];
    }
  }
}

export function pointerPosition(): Point {
  using owner = new Owner();
  const [x, y] = doubles(cg().CGEventGetLocation(owner.own(cg().CGEventCreate(0n))));
  return screenPoint(x!, y!);
}

export interface Address {
  pid: number;
  number: number;
  bounds: Rect;
}

/** Posts events to the whole session, or to one window, and tracks what it has left down. */
export class Poster {
  readonly #keys = new Map<number, Key>();
  readonly #buttons = new Set<Button>();
  /** When it last posted, on `performance.now()`'s clock. */
  postedAt = -Infinity;

  constructor(private readonly address?: Address) {}

  /** The steps that let go of everything that is down. */
  get releases(): Step[] {
    const buttons = [...this.#buttons].map((button): Step => ({ kind: "button", button, down: false, count: 1 }));
    return [...buttons, ...pressing([...this.#keys.values()], false)];
  }

  post(step: Step): void {
    if (step.kind === "pause") return;
    using owner = new Owner();
    const api = cg();
    // A private source keeps the keys that the person holds out of these events.
    const source = owner.own(api.CGEventSourceCreate(CG.kCGEventSourceStatePrivate));
    api.CGEventSourceSetLocalEventsSuppressionInterval(source, 0);
    const event = owner.own(this.#create(source, step));
    const held = [...this.#keys.values()].reduce((flags, { holds }) => flags | holds, 0);
    api.CGEventSetFlags(event, BigInt(held | (step.kind === "key" ? step.key.marks : 0)));
    if (this.address) {
      if (step.kind !== "key" && step.at) this.#aim(event, step.at, this.address);
      api.CGEventPostToPid(this.address.pid, event);
    } else {
      api.CGEventPost(CG.kCGHIDEventTap, event);
    }
    this.postedAt = performance.now();
  }

  #create(source: Ref, step: Exclude<Step, { kind: "pause" }>): Ref {
    const api = cg();
    if (step.kind === "key") {
      if (step.down) this.#keys.set(step.key.code, step.key);
      else this.#keys.delete(step.key.code);
      const event = api.CGEventCreateKeyboardEvent(source, step.key.code, step.down);
      if (step.text) {
        api.CGEventKeyboardSetUnicodeString(event, BigInt(step.text.length), Buffer.from(step.text, "utf16le"));
      }
      return event;
    }
    const { x, y } = step.at ?? pointerPosition();
    const at = Float64Array.of(x, y);
    if (step.kind === "wheel") {
      // The second wheel counts leftwards. `| 0` also turns -0, which the FFI refuses as an integer, into 0.
      const [up, left] = [step.dy * LINES_PER_NOTCH | 0, -step.dx * LINES_PER_NOTCH | 0];
      const event = api.CGEventCreateScrollWheelEvent2(source, CG.kCGScrollEventUnitLine, 2, up, left, 0);
      api.CGEventSetLocation(event, at);
      return event;
    }
    if (step.kind === "move") {
      const [held] = this.#buttons;
      const { dragged, number } = held ? BUTTONS[held] : { ...BUTTONS.left, dragged: CG.kCGEventMouseMoved };
      return api.CGEventCreateMouseEvent(source, dragged, at, number);
    }
    if (step.down) this.#buttons.add(step.button);
    else this.#buttons.delete(step.button);
    const button = BUTTONS[step.button];
    const event = api.CGEventCreateMouseEvent(source, step.down ? button.down : button.up, at, button.number);
    api.CGEventSetIntegerValueField(event, CG.kCGMouseEventClickState, BigInt(step.count));
    return event;
  }

  /** An event that bypasses the window server must say itself which window it is for, and where in it. */
  #aim(event: Ref, at: Point, { number, bounds }: Address): void {
    const fields = [
      CG.kCGSEventWindowIDField,
      CG.kCGMouseEventWindowUnderMousePointer,
      CG.kCGMouseEventWindowUnderMousePointerThatCanHandleThisEvent,
    ];
    for (const field of fields) cg().CGEventSetIntegerValueField(event, field, BigInt(number));
    cg().CGEventSetWindowLocation?.(event, Float64Array.of(at.x - bounds.x, at.y - bounds.y));
  }
}
