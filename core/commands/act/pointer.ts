import { z } from "zod";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import { contains, type Point } from "../../../platform/geometry.ts";
import type { Gesture, Modifier } from "../../../platform/input.ts";
import type { Intent } from "../../../platform/tree.ts";
import { act, type Recipe, refActionArgs } from "../../actions/act.ts";
import { fresh } from "../../actions/actionability.ts";
import { modifiersOf } from "../../actions/combo.ts";
import { handsFor } from "../../actions/hands.ts";
import { pointOnItem } from "../../actions/items.ts";
import { applyChange, windowAimedAt } from "../../actions/pipeline.ts";
import { opensPopup } from "../../actions/popups.ts";
import type { ActionResult } from "../../actions/result.ts";
import { chooseRoute, requireHeaded } from "../../actions/routes.ts";
import { click as clickAt } from "../../actions/synthetic.ts";
import { wheelTowards } from "../../actions/wheel.ts";
import { milliseconds, modifiers, pointArg, type Scope, scopeArgs, targetText, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { type Element, resolveElement } from "../../element.ts";
import { Guards } from "../../guards/guards.ts";
import { attend } from "../../scope.ts";
import { isShown } from "../../tree/query.ts";

const refAction = { capability: "input", waits: true, args: refActionArgs, positionals: ["ref_id"] } as const;

function clicking(
  call: Call,
  intent: Intent,
  count: number,
  button: "left" | "right" = "left",
  held: readonly Modifier[] = [],
): (element: Element) => Recipe {
  return (element) => ({
    effect: { kind: button === "left" ? "click" : "motion" },
    intent: held.length > 0 ? undefined : intent,
    input: async ({ point }) => ({
      gestures: [
        clickAt(await (element.node.role === "row" ? pointOnItem(call, element) : point()), count, button, held),
      ],
      opensPopup: button === "right" || opensPopup(element.node) || element.node.role === "menuitem",
    }),
  });
}

export const click = defineChange({
  ...refAction,
  name: "click",
  summary: "Click an element, and report what changed",
  args: { ...refActionArgs, modifiers },
  run: (call, args) => act(call, args, clicking(call, { kind: "click" }, 1, "left", modifiersOf(args.modifiers))),
});

export const doubleClick = defineChange({
  ...refAction,
  name: "double-click",
  summary: "Double-click an element",
  run: (call, args) => act(call, args, clicking(call, { kind: "double-click" }, 2)),
});

export const tripleClick = defineChange({
  ...refAction,
  name: "triple-click",
  summary: "Triple-click an element",
  run: (call, args) => act(call, args, clicking(call, { kind: "triple-click" }, 3)),
});

export const rightClick = defineChange({
  ...refAction,
  name: "right-click",
  summary: "Open an element's context menu",
  run: (call, args) => act(call, args, clicking(call, { kind: "right-click" }, 1, "right")),
});

export const scroll = defineChange({
  ...refAction,
  name: "scroll",
  summary: "Scroll a list, page or document",
  args: {
    ...refActionArgs,
    direction: z.enum(["up", "down", "left", "right"]).default("down").describe("Which way"),
    amount: z.int().min(1).max(1000).default(3).describe("Wheel notches"),
  },
  run(call, { direction, amount, ...args }) {
    const [dx, dy] = { up: [0, amount], down: [0, -amount], left: [-amount, 0], right: [amount, 0] }[direction];
    return act(call, args, () => ({
      effect: { kind: "motion" },
      intent: { kind: "scroll", direction, amount },
      input: async ({ point }) => ({
        gestures: [{ kind: "wheel", at: await point(), dx: dx!, dy: dy!, modifiers: [] }],
      }),
    }));
  },
});

export const scrollTo = defineChange({
  ...refAction,
  name: "scroll-to",
  summary: "Scroll an element into view",
  run: (call, args) =>
    act(call, args, (element) => ({
      effect: { kind: "motion" },
      intent: { kind: "scroll-to" },
      input: () => wheelTowards(call, element),
      isMet: ({ node }) => isShown(node),
      verify: ({ node }) =>
        isShown(node)
          ? { outcome: "verified", details: { verification_scope: "element_state" } }
          : { outcome: "contradicted", message: "The element is still not in view" },
    }), { anyState: true }),
});

export async function requireOnScreen(call: Call, point: Point): Promise<Point> {
  const monitors = await call.platform.display.monitors(call.deadline);
  if (monitors.some(({ bounds }) => contains(bounds, point))) return point;
  throw invalidArgs(`The point ${point.x},${point.y} is on no display`, { suggestion: "agent-desktop list-displays" });
}

interface Spot {
  element?: Element;
  point: Point;
}

async function spotOf(call: Call, target: string | undefined, xy: Point | undefined, scope: Scope): Promise<Spot> {
  if (target === undefined) {
    if (!xy) throw invalidArgs(`${call.command.name} needs a ref, a selector or a point`);
    requireHeaded(call, "cursor_move");
    return { point: await requireOnScreen(call, xy) };
  }
  const element = await resolveElement(call, target, scope);
  return { element, point: await handsFor(call, element)("real").point() };
}

/** A gesture that starts on an element may be addressed to its window. One from a raw point never changes the focus. */
async function gestureFrom(
  call: Call,
  from: Spot,
  gesture: Gesture,
  action: string,
  needsPointer = false,
): Promise<ActionResult & { focused?: true }> {
  const { element, point } = from;
  let giveBack: (() => Promise<void>) | undefined;
  const routed = element
    ? await chooseRoute(call, {
      window: element.window,
      synthetic: (by) => Promise.resolve(by === "window" && needsPointer ? undefined : { gestures: [gesture] }),
      // What a hover brings up goes when the pointer leaves, so a borrowed one stays until the changes have been read.
      keepLoan: gesture.kind === "move" ? (end) => giveBack = end : undefined,
    })
    : { route: "headed" as const, plan: await call.platform.input.plan([gesture], call.deadline) };
  // A drag that ends where it began is a click to most toolkits.
  const effect = { kind: gesture.kind === "drag" ? "click" : "motion" } as const;
  const keepsFocus = gesture.kind === "move" && routed.route === "borrowed";
  const result = await applyChange(call, { ...routed, action, element, point, effect, keepsFocus })
    .finally(() => giveBack?.());
  return { ...result, focused: (element && routed.route === "headed") || undefined };
}

/**
 * Drag and drop follows the real pointer, and a widget gets addressed events only while they lie over it. So a drag is
 * addressed only where it stays on one element. A provider's own input has neither limit.
 */
async function canBeAddressed({ element: source }: Spot, { element: target, point }: Spot): Promise<boolean> {
  if (!source || (target && target.window.id !== source.window.id)) return false;
  const { window, view, node } = source;
  if (window.provider.input) return !window.bounds || contains(window.bounds, point);
  await view.fill([node], ["bounds"]);
  return node.bounds?.space === "screen" && contains(node.bounds, point);
}

function xy({ x, y }: Point): { x: number; y: number } {
  return { x, y };
}

export const hover = defineChange({
  name: "hover",
  summary: "Rest the pointer on an element or a point",
  capability: "input",
  waits: true,
  args: {
    ref_id: targetText.optional(),
    xy: pointArg.optional().describe("A screen point, x,y"),
    duration: milliseconds.max(0, "must be 0; to linger, run wait afterwards").optional().describe("Only 0"),
    ...scopeArgs,
    ...timeoutArg(5000),
  },
  positionals: ["ref_id"],
  async run(call, args) {
    const spot = await spotOf(call, args.ref_id, args.xy, args);
    const result = await gestureFrom(call, spot, { kind: "move", at: spot.point }, "mouse-move");
    return { ...result, target: { kind: "pointer", point: xy(spot.point) }, ...xy(spot.point) };
  },
});

export const drag = defineChange({
  name: "drag",
  summary: "Drag from one element or point to another",
  capability: "input",
  waits: true,
  args: {
    from: targetText.optional(),
    from_xy: pointArg.optional().describe("A screen point, x,y"),
    to: targetText.optional(),
    to_xy: pointArg.optional().describe("A screen point, x,y"),
    duration: milliseconds.max(60_000).default(300).describe("Time on the way, in ms"),
    drop_delay: milliseconds.max(10_000).optional().describe(
      "Pause before letting go, in ms (150; 500 on macOS and Windows)",
    ),
    wait_for_scope: z.enum(["to", "from"]).default("to").describe("Whose window --wait-for reads"),
    ...scopeArgs,
    ...timeoutArg(5000),
  },
  async run(call, args) {
    const durationMs = Math.max(args.duration, 100);
    const dropDelayMs = args.drop_delay ?? (call.platform.os === "linux" ? 150 : 500);
    if (args.timeout_ms > 0 && args.timeout_ms <= durationMs + dropDelayMs) {
      throw invalidArgs("--timeout-ms must be more than --duration plus --drop-delay");
    }
    const from = await spotOf(call, args.from, args.from_xy, args);
    const to = args.to === undefined && args.to_xy && from.element
      ? { point: await requireOnScreen(call, args.to_xy) }
      : await spotOf(call, args.to, args.to_xy, args);
    if (from.element && args.to !== undefined) {
      const now = await handsFor(call, await fresh(call, from.element))("real").point();
      if (now.x !== from.point.x || now.y !== from.point.y) {
        throw new DesktopError("ACTION_FAILED", "The two ends of the drag cannot be in view together");
      }
    }
    const gesture: Gesture = { kind: "drag", from: from.point, to: to.point, durationMs, dropDelayMs };
    const addressed = await canBeAddressed(from, to);
    const receiver = addressed ? undefined : await windowAimedAt(call, to);
    if (receiver) await call.engine.service(Guards).requireDrop(call, receiver);
    const result = await gestureFrom(call, from, gesture, "drag", !addressed);
    const watched = (args.wait_for_scope === "to" ? to.element ?? from.element : from.element ?? to.element)?.window;
    if (watched) attend(call, watched);
    const ends = { from: xy(from.point), to: xy(to.point) };
    return { ...result, target: { kind: "drag", ...ends }, ...ends, drop_delay_ms: args.drop_delay };
  },
});
