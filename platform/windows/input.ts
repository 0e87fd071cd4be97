/** The real pointer and keyboard. */
import type { Buffer } from "node:buffer";
import type { Deadline } from "../deadline.ts";
import type { Button, Gesture, Holdable, Input, Loan, Modifier } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { Host } from "../platform.ts";
import { dragPath } from "../shared/drag.ts";
import { Lender } from "../shared/loan.ts";
import { withNewlines } from "../shared/nodes.ts";
import { addressedInput } from "./addressed_input.ts";
import * as win from "./bindings/constants.ts";
import { user32 } from "./bindings/libraries.ts";
import { seat } from "./borrow.ts";
import { type Hwnd, pidOf } from "./hwnd.ts";
import { knowsKey, MODIFIER_KEYS, virtualKeys } from "./keys.ts";
import { drain } from "./messages.ts";
import { processInfo } from "./processes.ts";
import { elevatedError, isAboveUs } from "./security.ts";
import {
  buttonEvent,
  characterEvents,
  keyEvent,
  movePointer,
  sendInput,
  type Stroke,
  wheelEvents,
} from "./send_input.ts";
import { windowAt } from "./windows.ts";

/** Virtual keys and buttons, in the order that they go down. It is also the watchdog's record. */
type Pressed = readonly (number | Button)[];

const CHARACTERS_PER_RUN = 32;
const DRAIN_MS = 500;

function strokes(pressed: Pressed, stroke: Stroke): Buffer[] {
  const ordered = stroke === "down" ? pressed : pressed.toReversed();
  return ordered.map((one) => typeof one === "number" ? keyEvent(one, stroke) : buttonEvent(one, stroke));
}

function holding(pressed: Pressed, events: Buffer[] = []): Buffer[] {
  return [...strokes(pressed, "down"), ...events, ...strokes(pressed, "up")];
}

function modifierKeys(modifiers: readonly Modifier[]): number[] {
  return modifiers.map((modifier) => MODIFIER_KEYS[modifier]);
}

function textEvents(character: string): Buffer[] {
  return character === "\n" ? holding([win.VK_SHIFT, win.VK_RETURN]) : characterEvents(character);
}

/** The window that would get it. SendInput reports success even where Windows drops the input for an elevated one. */
async function receiverOf(what: Gesture | Holdable, deadline: Deadline): Promise<Hwnd> {
  const point = "at" in what ? what.at : "from" in what ? what.from : undefined;
  const hwnd = point ? await windowAt(point, deadline) : user32().GetForegroundWindow();
  if (hwnd !== 0n && isAboveUs(pidOf(hwnd))) throw elevatedError(processInfo(pidOf(hwnd)).name);
  return hwnd;
}

export function releaseAll(records: readonly unknown[]): void {
  for (const record of records) if (Array.isArray(record)) sendInput(strokes(record, "up"));
}

export class WindowsInput implements Input {
  readonly addressed = addressedInput;
  readonly knowsKey = knowsKey;
  /** What is down, with the watchdog's record of it and our reason to stay up. */
  readonly #held = new Map<Pressed[number], Disposable[]>();
  readonly #lender = new Lender(seat(() => this.#held.size > 0));

  constructor(private readonly host: Host) {}

  async plan(gestures: readonly Gesture[], deadline: Deadline): Promise<Plan> {
    for (const gesture of gestures) {
      if (gesture.kind === "keys") virtualKeys(gesture.combo, user32().GetForegroundWindow());
      else if (gesture.kind !== "text") await receiverOf(gesture, deadline);
    }
    return {
      label: "win32.SendInput",
      deliver: async (deadline) => {
        for (const gesture of gestures) {
          const receiver = await receiverOf(gesture, deadline);
          await this.#perform(gesture, receiver, deadline);
          if (receiver !== 0n) await drain(receiver, deadline.within(DRAIN_MS));
        }
      },
    };
  }

  async planHold(what: Holdable, direction: Stroke, deadline: Deadline): Promise<Plan> {
    const receiver = direction === "down" ? await receiverOf(what, deadline) : user32().GetForegroundWindow();
    const pressed = what.kind === "keys"
      ? virtualKeys(what.combo, receiver)
      : [...modifierKeys(what.modifiers), what.button];
    return {
      label: "win32.SendInput",
      deliver: async () => {
        if (what.kind === "button") movePointer(what.at);
        if (direction === "down") await this.#press(pressed);
        else this.#letGo(pressed);
      },
    };
  }

  borrow(idleMs: number, deadline: Deadline): Promise<Loan> {
    return this.#lender.borrow(idleMs, deadline);
  }

  close(): void {
    this.#letGo([...this.#held.keys()]);
  }

  async #press(pressed: Pressed): Promise<void> {
    for (const one of pressed) {
      if (!this.#held.has(one)) this.#held.set(one, [await this.host.undoOnDeath([one]), this.host.stayAwake()]);
    }
    sendInput(strokes(pressed, "down"));
  }

  #letGo(pressed: Pressed): void {
    sendInput(strokes(pressed, "up"));
    for (const one of pressed) {
      for (const guard of this.#held.get(one) ?? []) guard[Symbol.dispose]();
      this.#held.delete(one);
    }
  }

  async #perform(gesture: Gesture, receiver: Hwnd, deadline: Deadline): Promise<void> {
    deadline.throwIfExpired("sending input");
    if ("at" in gesture) movePointer(gesture.at);
    switch (gesture.kind) {
      case "click":
        return this.#sendHolding(
          modifierKeys(gesture.modifiers),
          Array.from({ length: gesture.count }, () => holding([gesture.button])).flat(),
        );
      case "wheel":
        return this.#sendHolding(modifierKeys(gesture.modifiers), [
          ...wheelEvents(gesture.dy, win.MOUSEEVENTF_WHEEL),
          ...wheelEvents(gesture.dx, win.MOUSEEVENTF_HWHEEL),
        ]);
      case "keys": {
        const keys = virtualKeys(gesture.combo, receiver);
        return this.#sendHolding(keys.slice(0, -1), holding(keys.slice(-1)));
      }
      case "text":
        return await this.#type([...withNewlines(gesture.text)], deadline);
      case "drag":
        return await this.#drag(gesture, deadline);
    }
  }

  /** A modifier that `key-down` holds stays down afterwards. */
  #sendHolding(modifiers: readonly number[], events: Buffer[]): void {
    sendInput(holding(modifiers.filter((key) => !this.#held.has(key)), events));
  }

  /** In runs, so that a cancelled call stops and the app's queue does not overflow. */
  async #type(characters: string[], deadline: Deadline): Promise<void> {
    for (let start = 0; start < characters.length; start += CHARACTERS_PER_RUN) {
      deadline.throwIfExpired("typing");
      sendInput(characters.slice(start, start + CHARACTERS_PER_RUN).flatMap(textEvents));
      await deadline.sleep(1);
    }
  }

  async #drag(drag: Extract<Gesture, { kind: "drag" }>, deadline: Deadline): Promise<void> {
    movePointer(drag.from);
    await this.#press(["left"]);
    try {
      for (const { ms, at } of dragPath(drag)) {
        await deadline.sleep(ms);
        deadline.throwIfExpired("dragging");
        movePointer(at);
      }
      await deadline.sleep(drag.dropDelayMs);
    } finally {
      this.#letGo(["left"]);
    }
  }
}
