import type { Deadline } from "../../deadline.ts";
import type { Rect } from "../../geometry.ts";
import type { Direction } from "../../input.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import { type Accessible, refused } from "./accessible.ts";
import { callPlan, valuePlan, valueRange } from "./actions_calls.ts";
import { hasState, ROLE, SCROLL_ANYWHERE, STATE } from "./bindings/constants.ts";
import { type Element, elementOf } from "./element.ts";
import { showingChildren } from "./facts.ts";

/** A wheel notch, as a share of the view. */
const NOTCH = 0.15;
const MAX_SCROLLER_CHILDREN = 12;

const MAX_SEARCH_STEPS = 24;

interface Scrollbar {
  /** What has the `Value`. */
  object: Accessible;
  min: number;
  current: number;
  max: number;
}

/** The bar of that direction among the container's children. GTK 4 wraps its value, and Qt wraps the bar. */
async function scrollbarOf(
  container: Accessible,
  vertical: boolean,
  deadline: Deadline,
): Promise<Scrollbar | undefined> {
  const childrenOf = async (object: Accessible, most: number): Promise<Accessible[]> => {
    const count = await object.property<number>("Accessible.ChildCount", deadline).catch(refused) ?? 0;
    return count > 0 && count <= most ? await object.children(deadline) : [];
  };
  const bars = await Promise.all((await childrenOf(container, MAX_SCROLLER_CHILDREN)).map(async (child) => {
    const [inner] = await childrenOf(child, 1);
    const pair = inner ? [child, inner] : [child];
    const roles = await Promise.all(pair.map((each) => each.role(deadline)));
    const bar = pair[roles.indexOf(ROLE.SCROLL_BAR)];
    if (!bar) return undefined;
    const object = pair.at(-1)!;
    const [states, place, range] = await Promise.all([
      bar.states(deadline),
      bar.extents(deadline),
      valueRange(object, deadline),
    ]);
    const upright = hasState(states, STATE.VERTICAL) ||
      (!hasState(states, STATE.HORIZONTAL) && place !== undefined && place.height > place.width);
    if (!range || upright !== vertical || range[0] >= range[2]) return undefined;
    return { object, min: range[0], current: range[1], max: range[2] };
  }));
  return bars.find((bar) => bar !== undefined);
}

async function nearestScrollbar(
  containers: readonly Element[],
  vertical: boolean,
  deadline: Deadline,
): Promise<{ bar: Scrollbar; container: Element; view: Rect<"window"> } | undefined> {
  for (const container of containers) {
    const bar = await scrollbarOf(container.accessible, vertical, deadline);
    const view = bar && await container.accessible.extents(deadline);
    if (bar && view) return { bar, container, view };
  }
  return undefined;
}

function moveTo({ object, min, max }: Scrollbar, value: number): Plan {
  return valuePlan(object, Math.round(Math.min(max, Math.max(min, value))));
}

export async function planScroll(
  node: UiNode,
  direction: Direction,
  amount: number,
  deadline: Deadline,
): Promise<Plan | undefined> {
  const element = elementOf(node);
  const vertical = direction === "up" || direction === "down";
  const sign = direction === "down" || direction === "right" ? 1 : -1;
  if (element.quirks.web || element.quirks.deafScrollbars) return undefined;
  const found = await nearestScrollbar([element, ...element.ancestors()], vertical, deadline);
  if (!found) return undefined;
  const { bar, view } = found;
  // Item views count their rows, and everything else counts pixels.
  const countsRows = node.states.has("table") && element.quirks.offsets === "utf-16";
  return moveTo(bar, bar.current + sign * amount * (countsRows ? 3 : NOTCH * (vertical ? view.height : view.width)));
}

export async function planScrollTo(node: UiNode, deadline: Deadline): Promise<Plan | undefined> {
  const element = elementOf(node);
  const object = await element.live(deadline);
  if (element.quirks.web) return callPlan(object, "Component.ScrollTo", "u", SCROLL_ANYWHERE);
  const [place, found] = await Promise.all([
    object.extents(deadline),
    nearestScrollbar(element.ancestors(), true, deadline),
  ]);
  if (!found) return undefined;
  const { bar, view } = found;
  if (place) return moveTo(bar, bar.current + place.y + place.height / 2 - (view.y + view.height / 2));
  if (!element.cell && element.quirks.bridge) return planSearch(element, bar);
  // A row that is out of view has no bounds, only its place among the rows.
  const rows = element.cell && await element.parent?.accessible.property<number>("Table.NRows", deadline);
  if (!element.cell || !rows) return undefined;
  return moveTo(bar, bar.min + (bar.max - bar.min) * element.cell.row / Math.max(rows - 1, 1));
}

/** Whether the element lies before (-1) or after (1) what is in view, by the order of the tree. 0 when it is in view. */
async function sideOf(element: Element, deadline: Deadline): Promise<number> {
  const line = [element, ...element.ancestors()].map(({ accessible }) => accessible);
  const states = await Promise.all(line.map((object) => object.states(deadline)));
  const shown = states.findIndex((bits) => hasState(bits, STATE.SHOWING));
  if (shown <= 0) return 0;
  const [sibling] = await showingChildren(line[shown]!, deadline) ?? [];
  const index = (object: Accessible): Promise<number> => object.get("Accessible.GetIndexInParent", "i", deadline);
  return sibling ? Math.sign(await index(line[shown - 1]!) - await index(sibling)) : 1;
}

/** GTK 3 gives no bounds for what is out of view, so the scroll bar's range is halved until it shows. */
function planSearch(element: Element, bar: Scrollbar): Plan {
  return {
    label: "atspi.SetCurrentValue",
    deliver: async (deadline) => {
      let { min: low, current, max: high } = bar;
      for (let step = 0; step < MAX_SEARCH_STEPS; step++) {
        const side = await sideOf(element, deadline);
        if (side === 0) return;
        if (side > 0) low = current;
        else high = current;
        current = (low + high) / 2;
        await moveTo(bar, current).deliver(deadline);
      }
    },
  };
}
