import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import { type Point, screenPoint } from "../../../platform/geometry.ts";
import type { Gesture } from "../../../platform/input.ts";
import type { Effect } from "../../actions/change.ts";
import { modifiersOf } from "../../actions/combo.ts";
import { applyChange } from "../../actions/pipeline.ts";
import type { ActionResult } from "../../actions/result.ts";
import { requireHeaded } from "../../actions/routes.ts";
import { modifiers, pointArg, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { requireOnScreen } from "../act/pointer.ts";
import { Holds } from "./holds.ts";

const MAX_NOTCHES = 1000;

const xy = pointArg.describe("A screen point, x,y");
const notches = z.int().min(-MAX_NOTCHES).max(MAX_NOTCHES);

export const buttonArgs = {
  xy,
  button: z.enum(["left", "right", "middle"]).default("left").describe("Which button"),
  modifiers,
};

export interface PointerReport extends ActionResult {
  target: { kind: "pointer"; point: { x: number; y: number } };
  x: number;
  y: number;
}

export function pointerReport(result: ActionResult, { x, y }: Point): PointerReport {
  return { ...result, target: { kind: "pointer", point: { x, y } }, x, y };
}

async function send(call: Call, gesture: Gesture & { at: Point }, effect: Effect): Promise<PointerReport> {
  requireHeaded(call, "cursor_move");
  const point = await requireOnScreen(call, gesture.at);
  const plan = await call.platform.input.plan([gesture], call.deadline);
  const result = await applyChange(call, { route: "headed", plan, point, effect });
  call.engine.service(Holds).pointerMoved(point);
  return pointerReport(result, point);
}

export const mouseMove = defineChange({
  name: "mouse-move",
  summary: "Move the real pointer to a point",
  capability: "input",
  args: { xy, ...timeoutArg(5000) },
  run: (call, args) => send(call, { kind: "move", at: args.xy }, { kind: "motion" }),
});

export const mouseClick = defineChange({
  name: "mouse-click",
  summary: "Click at a point with the real pointer",
  capability: "input",
  args: { ...buttonArgs, count: z.int().min(1).max(100).default(1).describe("How many clicks"), ...timeoutArg(10_000) },
  async run(call, { xy: at, button, count, modifiers }) {
    const gesture = { kind: "click", at, button, count, modifiers: modifiersOf(modifiers) } as const;
    return { ...await send(call, gesture, { kind: "click" }), count };
  },
});

export const mouseWheel = defineChange({
  name: "mouse-wheel",
  summary: "Turn the real wheel at a point",
  capability: "input",
  args: {
    x: z.number().describe("On the screen"),
    y: z.number().describe("On the screen"),
    dy: notches.optional().describe("Notches; positive is up (-3, or 0 with --dx)"),
    dx: notches.default(0).describe("Notches; positive is right"),
    modifiers,
    ...timeoutArg(5000),
  },
  async run(call, { x, y, dx, dy = dx === 0 ? -3 : 0, modifiers }) {
    if (dx === 0 && dy === 0) throw invalidArgs("--dx and --dy cannot both be 0");
    const gesture = { kind: "wheel", at: screenPoint(x, y), dx, dy, modifiers: modifiersOf(modifiers) } as const;
    return { ...await send(call, gesture, { kind: "motion" }), dx, dy };
  },
});
