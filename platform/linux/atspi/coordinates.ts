import type { Deadline } from "../../deadline.ts";
import { type Frame, type Rect, screenPoint, toScreen } from "../../geometry.ts";
import type { Toplevel } from "../window_system.ts";
import { type Accessible, refused } from "./accessible.ts";
import { ROLE } from "./bindings/constants.ts";
import type { Element } from "./element.ts";

/** Display scales are whole twentieths, or 1/120ths on Wayland, which are within a pixel of one at window sizes. */
const SCALE_STEP = 0.05;
/** Rounding can part two sizes that are the same by this much. */
const EXACT_FIT = 2;
const MAX_BORDER = 8;

/**
 * Where a toolkit's coordinates lie on the screen. Toolkits differ in their origin, in their unit, and in whether a
 * window includes its frame or its shadow, so the window's own extents are fitted to each shape that it is known to have.
 */
export function fitFrame(
  extents: Rect<"window">,
  toplevel: Toplevel | undefined,
): { frame: Frame<"window">; error: number } | undefined {
  if (extents.width <= 0 || extents.height <= 0) return undefined;
  const fits = [toplevel?.bounds, toplevel?.surface, toplevel?.outer].flatMap((shape) => {
    if (!shape) return [];
    const measured = Math.max(SCALE_STEP, Math.round(shape.width / extents.width / SCALE_STEP) * SCALE_STEP);
    return [1, Math.max(1, Math.floor(measured)), Number(measured.toFixed(2))].map((scale) =>
      fitTo(shape, extents, scale)
    );
  });
  return fits.sort((a, b) => a.error - b.error)[0];
}

function fitTo(shape: Rect, extents: Rect<"window">, scale: number): { frame: Frame<"window">; error: number } {
  const [spareX, spareY] = [shape.width - extents.width * scale, shape.height - extents.height * scale];
  // With no compositor, GTK 4 draws an even border that it counts neither as shadow nor as window.
  const border = spareX === spareY && spareX > EXACT_FIT && spareX <= 2 * MAX_BORDER * scale ? spareX / 2 : 0;
  const origin = screenPoint(shape.x + border - extents.x * scale, shape.y + border - extents.y * scale);
  // A shadow can pass for a small scale, so an odd one must fit clearly better.
  const oddness = Number.isInteger(scale * 4) ? 0 : 4;
  const misfit = border > 0 ? EXACT_FIT + 1 : Math.abs(spareX) + Math.abs(spareY);
  return { frame: { space: "window", origin, scale }, error: misfit + oddness };
}

/** Turns a toolkit's extents into a node's bounds, given the extents of its window. */
export function boundsMapper(
  windowExtents: Rect<"window"> | undefined,
  toplevel: Toplevel | undefined,
): (extents: Rect<"window">) => Rect<"screen"> | Rect<"window"> {
  const frame = windowExtents && fitFrame(windowExtents, toplevel)?.frame;
  if (frame) return (extents) => toScreen(extents, frame);
  const { x = 0, y = 0 } = windowExtents ?? {};
  return (extents) => ({ ...extents, x: extents.x - x, y: extents.y - y });
}

/**
 * For Wayland, where a compositor may not know the shadow or the title bar that an app draws, so that the nearest
 * shape would be a guess. The window, or else what it holds, must fit exactly; if not, bounds stay in `window` space.
 */
export async function provenBoundsMapper(
  frame: Accessible,
  toplevel: Toplevel | undefined,
  deadline: Deadline,
): Promise<ReturnType<typeof boundsMapper>> {
  const fits = (extents: Rect<"window"> | undefined): boolean =>
    extents !== undefined && (fitFrame(extents, toplevel)?.error ?? Infinity) <= EXACT_FIT;
  const own = await frame.extents(deadline);
  if (!toplevel?.bounds || fits(own)) return boundsMapper(own, toplevel);
  const content = await contentExtents(frame, deadline);
  return fits(content) ? boundsMapper(content, toplevel) : boundsMapper(own, undefined);
}

/** The area that a window's children cover. Swing may give none for the window itself. */
export async function contentExtents(frame: Accessible, deadline: Deadline): Promise<Rect<"window"> | undefined> {
  const children = await frame.children(deadline).catch(refused) ?? [];
  const parts = (await Promise.all(children.map((child) => child.extents(deadline))))
    .filter((part) => part !== undefined);
  const [x, y] = [Math.min(...parts.map((part) => part.x)), Math.min(...parts.map((part) => part.y))];
  const width = Math.max(...parts.map((part) => part.x + part.width)) - x;
  const height = Math.max(...parts.map((part) => part.y + part.height)) - y;
  return parts.length > 0 ? { space: "window", x, y, width, height } : undefined;
}

type Extents = Rect<"window">;

/** Questions under way, since all the elements of one read ask the same. */
const asked = new Map<string, Promise<(Extents | undefined)[]>>();

/** Where the element says that it is, and where its parent is, which it fills. */
function claimedAndReal(element: Element, deadline: Deadline): Promise<(Extents | undefined)[]> {
  const { key, parent } = element;
  if (!asked.has(key)) {
    const both = Promise.all([element, parent].map((each) => each?.accessible.extents(deadline)));
    asked.set(key, both.finally(() => asked.delete(key)));
  }
  return asked.get(key)!;
}

/** Corrects the extents of what lies in a toolkit's `misplaces` element, by fitting that element to its parent. */
export async function undrifted(
  element: Element,
  extents: Extents | undefined,
  deadline: Deadline,
): Promise<Extents | undefined> {
  const { misplaces } = element.quirks;
  const holder = misplaces && [element, ...element.ancestors()].findLast(({ role }) => role === ROLE[misplaces]);
  if (!holder || !extents) return extents;
  const [claimed, real] = await claimedAndReal(holder, deadline);
  if (!claimed?.width || !real?.width) return extents;
  const scale = real.width / claimed.width;
  const fills = Math.abs(claimed.height * scale - real.height) <= EXACT_FIT;
  if (!fills || (Math.abs(claimed.width - real.width) <= EXACT_FIT && claimed.x === real.x && claimed.y === real.y)) {
    return extents;
  }
  // GTK's own widgets inside LibreOffice's pane, such as a toolbar's fields, know their place.
  const mayBeNative = !element.quirks.web && !element.cell;
  if (mayBeNative && (await element.accessible.attributes(deadline).catch(refused))?.has("toolkit")) return extents;
  return {
    ...extents,
    x: real.x + (extents.x - claimed.x) * scale,
    y: real.y + (extents.y - claimed.y) * scale,
    width: extents.width * scale,
    height: extents.height * scale,
  };
}
