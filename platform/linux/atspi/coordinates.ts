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
  const children = await frame.children(deadline).catch(refused) ?? [];
  const parts = (await Promise.all(children.map((child) => child.extents(deadline))))
    .filter((part) => part !== undefined);
  const [x, y] = [Math.min(...parts.map((part) => part.x)), Math.min(...parts.map((part) => part.y))];
  const width = Math.max(...parts.map((part) => part.x + part.width)) - x;
  const height = Math.max(...parts.map((part) => part.y + part.height)) - y;
  const content = { space: "window", x, y, width, height } as const;
  return fits(content) ? boundsMapper(content, toplevel) : boundsMapper(own, undefined);
}

/** Questions under way, since all the elements of one read ask the same. */
const drifts = new Map<string, Promise<{ x: number; y: number }>>();

async function driftOf(pane: Element, deadline: Deadline): Promise<{ x: number; y: number }> {
  const [claimed, real] = await Promise.all([pane, pane.parent].map((each) => each?.accessible.extents(deadline)));
  const fills = claimed && real && claimed.width === real.width && claimed.height === real.height;
  return fills ? { x: real.x - claimed.x, y: real.y - claimed.y } : { x: 0, y: 0 };
}

/** Corrects the extents of a toolkit that `drifts`, by how far its root pane lies from the GTK widget that it fills. */
export async function undrifted(
  element: Element,
  extents: Rect<"window"> | undefined,
  deadline: Deadline,
): Promise<Rect<"window"> | undefined> {
  const pane = element.quirks.drifts &&
    [element, ...element.ancestors()].findLast(({ role }) => role === ROLE.ROOT_PANE);
  if (!pane || !extents) return extents;
  if (!drifts.has(pane.key)) drifts.set(pane.key, driftOf(pane, deadline).finally(() => drifts.delete(pane.key)));
  const { x, y } = await drifts.get(pane.key)!;
  if (x === 0 && y === 0) return extents;
  // GTK's own widgets inside the pane, such as a toolbar's fields, know their place.
  const isNative = !element.cell && (await element.accessible.attributes(deadline).catch(refused))?.has("toolkit");
  return isNative ? extents : { ...extents, x: extents.x + x, y: extents.y + y };
}
