import { type Frame, type Rect, screenPoint, toScreen } from "../../geometry.ts";
import type { Toplevel } from "../window_system.ts";

/** Display scales are whole twentieths, or 1/120ths on Wayland, which are within a pixel of one at window sizes. */
const SCALE_STEP = 0.05;

/**
 * Where a toolkit's coordinates lie on the screen. Toolkits differ in their origin, in their unit, and in whether a
 * window includes its frame or its shadow, so the window's own extents are fitted to each shape that it is known to have.
 */
export function fitFrame(
  extents: Rect<"window">,
  toplevel: Toplevel | undefined,
): { frame: Frame<"window">; error: number } | undefined {
  if (extents.width <= 0 || extents.height <= 0) return undefined;
  const fits = [toplevel?.bounds, toplevel?.surface, toplevel?.outer].filter((shape) => shape !== undefined).map(
    (shape) => {
      const measured = Math.max(SCALE_STEP, Math.round(shape.width / extents.width / SCALE_STEP) * SCALE_STEP);
      const [best] = [1, Number(measured.toFixed(2))]
        .map((scale) => ({
          scale,
          // A shadow can pass for a small scale, so an odd one must fit clearly better.
          error: Math.abs(shape.width - extents.width * scale) + Math.abs(shape.height - extents.height * scale) +
            (Number.isInteger(scale * 4) ? 0 : 4),
        }))
        .sort((a, b) => a.error - b.error);
      const { scale, error } = best!;
      const origin = screenPoint(shape.x - extents.x * scale, shape.y - extents.y * scale);
      return { frame: { space: "window", origin, scale } as const, error };
    },
  );
  return fits.sort((a, b) => a.error - b.error)[0];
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
