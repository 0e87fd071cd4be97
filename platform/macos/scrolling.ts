import type { Rect } from "../geometry.ts";
import type { Direction } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { Session } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import { lineage } from "./reader.ts";
import type { Target } from "./target.ts";

const POINTS_PER_NOTCH = 48;

const AXES = {
  vertical: { bar: "AXVerticalScrollBar", start: "y", length: "height" },
  horizontal: { bar: "AXHorizontalScrollBar", start: "x", length: "width" },
} as const;

type Axis = (typeof AXES)[keyof typeof AXES];

interface Scroller {
  viewport: Rect;
  scrollBy(points: number): Promise<void>;
}

/** The nearest scroll area that can move along this axis. Its bar's value runs from 0 to 1 over what is out of view. */
async function scrollerOf(session: Session, element: Element, axis: Axis): Promise<Scroller | undefined> {
  for (const area of await lineage(session, element)) {
    const viewport = area.attributes.bounds;
    if (area.role !== "AXScrollArea" || !viewport) continue;
    const parts = await session.get(area.element, [axis.bar, "AXContents"]);
    const [bar, content] = [parts.element(axis.bar), parts.element("AXContents")];
    if (!bar || !content || !await session.isSettable(bar, "AXValue")) continue;
    const extent = (await session.get(content, ["AXPosition", "AXSize"])).bounds?.[axis.length] ?? 0;
    const travel = extent - viewport[axis.length];
    const now = (await session.get(bar, ["AXValue"])).number("AXValue");
    if (travel <= 0 || now === undefined) continue;
    return {
      viewport,
      scrollBy: (points) => session.set(bar, "AXValue", Math.min(1, Math.max(0, now + points / travel))),
    };
  }
}

export async function planScroll(target: Target, direction: Direction, notches: number): Promise<Plan | undefined> {
  const axis = direction === "up" || direction === "down" ? AXES.vertical : AXES.horizontal;
  if (!await scrollerOf(target.session, target.element, axis)) return undefined;
  const points = notches * POINTS_PER_NOTCH * (direction === "up" || direction === "left" ? -1 : 1);
  return target.plan("ax.Set scroll bar", async (session, element) => {
    await (await scrollerOf(session, element, axis))?.scrollBy(points);
  });
}

/** For AppKit's views, few of which offer AXScrollToVisible. */
export async function planScrollTo(target: Target): Promise<Plan | undefined> {
  const axes = Object.values(AXES);
  const scrollers = await Promise.all(axes.map((axis) => scrollerOf(target.session, target.element, axis)));
  if (!scrollers.some(Boolean)) return undefined;
  return target.plan("ax.Set scroll bar", async (session, element) => {
    for (const axis of axes) {
      const scroller = await scrollerOf(session, element, axis);
      const { bounds } = await session.get(element, ["AXPosition", "AXSize"]);
      if (!scroller || !bounds) continue;
      const before = bounds[axis.start] - scroller.viewport[axis.start];
      const after = before + bounds[axis.length] - scroller.viewport[axis.length];
      if (before < 0 || after > 0) await scroller.scrollBy(before < 0 ? before : Math.min(before, after));
    }
  });
}
