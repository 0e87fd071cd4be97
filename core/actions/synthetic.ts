/** A change expressed as input, and how it becomes one plan. */
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import type { Point } from "../../platform/geometry.ts";
import type { Button, Gesture, Modifier } from "../../platform/input.ts";
import type { Plan } from "../../platform/plan.ts";

/** Sends more input by the route that was chosen. */
export type Send = (...gestures: Gesture[]) => Promise<void>;

/** Its parts are sent in this order. */
export interface Synthetic {
  /** Gives the element the keyboard, where only a click can. */
  lead?: Gesture;
  /** Puts the caret back after that click, where only keys can. */
  placing?: readonly Gesture[];
  /** Prepares the element by accessibility means, or fails if it is not ready. */
  first?: Plan;
  gestures: readonly Gesture[];
  /** Input that depends on what the gestures bring up. */
  followUp?(send: Send, deadline: Deadline): Promise<void>;
  /** Text is sent a character at a time, this far apart. */
  intervalMs?: number;
  /** The gestures open a menu or a drop-down list. */
  opensPopup?: boolean;
}

type Planner = (gestures: readonly Gesture[]) => Promise<Plan | undefined>;

export function click(at: Point, count = 1, button: Button = "left", modifiers: readonly Modifier[] = []): Gesture {
  return { kind: "click", at, button, count, modifiers };
}

export function keys(key: string, ...modifiers: Modifier[]): Gesture {
  return { kind: "keys", combo: { key, modifiers } };
}

export function gesturesOf({ lead, placing = [], gestures }: Synthetic): readonly Gesture[] {
  return [...lead ? [lead] : [], ...placing, ...gestures];
}

async function sendPaced(gestures: readonly Gesture[], ms: number, send: Send, deadline: Deadline): Promise<void> {
  const strokes = gestures.flatMap((gesture): Gesture[] =>
    gesture.kind === "text" ? [...gesture.text].map((text) => ({ kind: "text", text })) : [gesture]
  );
  for (const [index, stroke] of strokes.entries()) {
    if (index > 0) await deadline.sleep(ms);
    deadline.throwIfExpired("typing");
    await send(stroke).catch((error) => {
      throw index === 0 ? error : DesktopError.from(error).with({ delivery: "delivery_uncertain" });
    });
  }
}

/** Undefined when the planner cannot send one of the gestures. */
export async function planInput(input: Synthetic, planner: Planner): Promise<Plan | undefined> {
  const { lead, placing = [], first, gestures, followUp, intervalMs } = input;
  const [leading, main] = await Promise.all([lead && planner([lead, ...placing]), planner(gestures)]);
  if (!main || (lead && !leading)) return undefined;
  const parts = [leading, first, main].filter((plan) => plan !== undefined);
  return {
    label: [...new Set(parts.map(({ label }) => label))].filter(Boolean).join(" + "),
    takesFocus: parts.some(({ takesFocus }) => takesFocus),
    async deliver(deadline) {
      const send: Send = async (...more) => await (await planner(more))!.deliver(deadline);
      await leading?.deliver(deadline);
      await first?.deliver(deadline);
      await (intervalMs === undefined ? main.deliver(deadline) : sendPaced(gestures, intervalMs, send, deadline));
      await followUp?.(send, deadline);
    },
  };
}
