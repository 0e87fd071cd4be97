import { type Point, screenPoint } from "../geometry.ts";
import type { Gesture } from "../input.ts";

const STEP_MS = 16;

/** The places that a drag passes through after its start, each with the pause before it. */
export function dragPath({ from, to, durationMs }: Extract<Gesture, { kind: "drag" }>): { ms: number; at: Point }[] {
  const length = Math.max(2, Math.round(durationMs / STEP_MS));
  return Array.from({ length }, (_, index) => (index + 1) / length).map((part) => ({
    ms: durationMs / length,
    at: screenPoint(from.x + (to.x - from.x) * part, from.y + (to.y - from.y) * part),
  }));
}
