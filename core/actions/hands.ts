/** What a recipe may ask for while it plans input: a point to aim at, and the keyboard. */
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import type { Point } from "../../platform/geometry.ts";
import type { Button, Gesture } from "../../platform/input.ts";
import type { Plan } from "../../platform/plan.ts";
import type { TextPage } from "../../platform/tree.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import type { Element } from "../element.ts";
import { observe } from "../tree/view.ts";
import { fresh, pointerTarget, takesText } from "./actionability.ts";
import { applyChange } from "./pipeline.ts";
import { click, keys, type Synthetic } from "./synthetic.ts";

const ITEM_ROLES = ["cell", "row", "treeitem", "option"];

export interface Hands {
  /** Where to aim a pointer. The element is scrolled into view first if need be. */
  point(): Promise<Point>;
  /**
   * These gestures, after whatever gives the element the keyboard: a click of `button`, where nothing else does.
   * Undefined when that click would activate it.
   */
  withKeyboard(gestures: readonly Gesture[], button?: Button): Promise<Synthetic | undefined>;
}

async function scrolledIntoView(call: Call, element: Element): Promise<Element> {
  const { window, node } = element;
  if (!node.states.has("offscreen")) return element;
  const plan = await window.provider.plan(window, node, { kind: "scroll-to" }, call.deadline);
  if (!plan || plan.takesFocus) {
    throw new DesktopError("ACTION_FAILED", "The element is off screen, and cannot be scrolled into view", {
      suggestion: "Scroll its list first: agent-desktop scroll --help",
      details: { kind: "scroll_into_view_unsupported" },
    });
  }
  await applyChange(call, {
    action: "scroll-to",
    element,
    route: "accessibility",
    plan,
    effect: { kind: "motion" },
    preliminary: true,
  });
  return await fresh(call, element);
}

/** Keys go to a sheet's current cell, so none is sent until the click has made this one current. */
function onceCurrent(call: Call, { window, node }: Element): Plan {
  const isCurrent = async (deadline: Deadline): Promise<true | undefined> => {
    using cell = await observe(call, window, { root: node.handle, extent: "node", deadline });
    if (cell.root.states.has("focused") || cell.root.states.has("selected")) return true;
    // In the background those states come and go, but the name box always shows the current cell's address.
    using whole = await observe(call, window, { extent: "visible", deadline });
    const fields = whole.nodes.filter(({ role }) => role === "textfield");
    await whole.fillValues(fields);
    return (node.name !== "" && fields.some(({ value }) => value === node.name)) || undefined;
  };
  return {
    label: "",
    async deliver(deadline) {
      const patience = { deadline: deadline.within(deadline.remainingMs / 2), pollMs: 50 };
      if (await until(call, patience, () => isCurrent(deadline))) return;
      throw new DesktopError("ACTION_FAILED", "The cell did not become the current one, so nothing was typed", {
        delivery: "not_delivered",
        suggestion: "End any edit that is under way: agent-desktop press escape",
      });
    },
  };
}

/** The selection, or else the caret as an empty one. Chromium shifts the selection that it reports after an emoji. */
export function selectionOf({ selection, caret }: TextPage): { start: number; end: number } | undefined {
  if (!selection) return caret === undefined ? undefined : { start: caret, end: caret };
  const { start, end } = selection;
  return caret !== undefined && caret > end ? { start: start + caret - end, end: caret } : selection;
}

/** A click moves a field's caret to the pointer. This puts it back, or at the end if it had no place. */
async function keepingCaret(call: Call, { window, node }: Element, input: Synthetic): Promise<Synthetic> {
  const page = await window.provider.readText(window, node, { offset: 0, limit: 0 }, call.deadline);
  if (page?.total === 0) return input;
  const range = page && selectionOf(page);
  const first = range && await window.provider.plan(window, node, { kind: "select-text", ...range }, call.deadline);
  if (first && !first.takesFocus) return { ...input, first };
  const toEnd = call.platform.os === "macos" ? keys("down", "meta") : keys("end", "ctrl");
  return { ...input, gestures: [toEnd, ...input.gestures] };
}

export function handsFor(call: Call, element: Element): (by: "window" | "real") => Hands {
  const { window, node } = element;
  let aimed: Promise<Point> | undefined;
  const point = (): Promise<Point> =>
    aimed ??= scrolledIntoView(call, element).then((shown) => pointerTarget(call, shown));
  return (by) => ({
    point,
    async withKeyboard(gestures, button) {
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
      const input = { lead: click(await point(), 1, button), gestures };
      return isField ? await keepingCaret(call, element, input) : input;
    },
  });
}
