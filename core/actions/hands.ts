/** What a recipe may ask for while it plans input: a point to aim at, and the keyboard. */
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import type { Point } from "../../platform/geometry.ts";
import type { Button, Gesture } from "../../platform/input.ts";
import type { Plan } from "../../platform/plan.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import type { Element } from "../element.ts";
import { observe } from "../tree/view.ts";
import { fresh, pointerTarget, takesText } from "./actionability.ts";
import { keepingCaret } from "./caret.ts";
import type { Routed } from "./change.ts";
import { applyChange } from "./pipeline.ts";
import { chooseRoute, mayUseForeground } from "./routes.ts";
import { click, type Synthetic } from "./synthetic.ts";
import { wheelTowards } from "./wheel.ts";

const ITEM_ROLES = ["cell", "row", "treeitem", "option"];

const POLL_MS = 25;

export interface Hands {
  /** Where to aim a pointer. The element is scrolled into view first if need be. */
  point(): Promise<Point>;
  /**
   * These gestures, after whatever gives the element the keyboard: a click of `button`, where nothing else does.
   * Undefined when that click would activate it. With `anyCaret`, it does not matter where that leaves a field's caret.
   */
  withKeyboard(
    gestures: readonly Gesture[],
    options?: { button?: Button; anyCaret?: boolean },
  ): Promise<Synthetic | undefined>;
}

async function planScroll(call: Call, element: Element): Promise<Routed> {
  const { window, node } = element;
  const plan = await window.provider.plan(window, node, { kind: "scroll-to" }, call.deadline);
  if (plan && !plan.takesFocus) return { route: "accessibility", plan };
  const turn = await wheelTowards(call, element);
  if (turn && mayUseForeground(call)) {
    return await chooseRoute(call, {
      window,
      synthetic: () => Promise.resolve(turn),
    });
  }
  throw new DesktopError("ACTION_FAILED", "The element is off screen, and cannot be scrolled into view", {
    suggestion: turn
      ? "Its list takes only the wheel. Repeat it with --borrow-focus or --headed"
      : "Scroll its list first: agent-desktop scroll --help",
    details: { kind: "scroll_into_view_unsupported" },
  });
}

async function scrolledIntoView(call: Call, element: Element): Promise<Element> {
  if (!element.node.states.has("offscreen")) return element;
  const routed = await planScroll(call, element);
  await applyChange(call, { ...routed, action: "scroll-to", element, effect: { kind: "motion" }, preliminary: true });
  return await fresh(call, element);
}

/** Keys go to a sheet's current cell, so none is sent until the click has made this one current. */
function onceCurrent(call: Call, { window, node }: Element): Plan {
  const isCurrent = async (deadline: Deadline): Promise<true | undefined> => {
    using cell = await observe(call, window, { root: node.handle, extent: "node", deadline });
    return cell.root.states.has("focused") || cell.root.states.has("selected") || undefined;
  };
  return {
    label: "",
    async deliver(deadline) {
      const patience = { deadline: deadline.within(deadline.remainingMs / 2), pollMs: POLL_MS };
      const check = (): Promise<true | undefined> => until(call, patience, () => isCurrent(deadline));
      // A cell has those states only while its window has the focus.
      const addressed = window.provider.input ?? call.platform.input.addressed;
      if (await (addressed?.asIfFocused?.(window, check, deadline) ?? check())) return;
      throw new DesktopError("ACTION_FAILED", "The cell did not become the current one, so nothing was typed", {
        delivery: "not_delivered",
        suggestion: "End any edit that is under way: agent-desktop press escape",
      });
    },
  };
}

export function handsFor(call: Call, element: Element): (by: "window" | "real", patience?: Deadline) => Hands {
  const { window, node } = element;
  let aimed: Promise<Point> | undefined;
  const point = (patience?: Deadline): Promise<Point> =>
    aimed ??= scrolledIntoView(call, element).then((shown) => pointerTarget(call, shown, patience));
  return (by, patience) => ({
    point: () => point(patience),
    async withKeyboard(gestures, { button, anyCaret } = {}) {
      if (node.role === "cell" && node.states.has("editable")) {
        return { lead: click(await point()), first: onceCurrent(call, element), gestures };
      }
      const isItem = ITEM_ROLES.includes(node.role);
      // An item is `focused` as its list's current one, wherever the keyboard is.
      const focused = node.states.has("focused") && !isItem;
      if (focused && window.focused) return { gestures };
      const first = await window.provider.plan(window, node, { kind: "focus" }, call.deadline);
      if (first && (by === "real" || !first.takesFocus)) return { first, gestures };
      const isField = takesText(node) && !node.states.has("terminal") && !isItem;
      // In the background a page's field stays `focused` while the address bar has the keyboard, so that is a last resort.
      if (focused && !isField) return { gestures };
      if (!button && !isItem && !takesText(node)) return undefined;
      const input = { lead: { ...click(await point(), 1, button), inField: isField }, gestures };
      return isField && !anyCaret ? await keepingCaret(call, element, input) : input;
    },
  });
}
