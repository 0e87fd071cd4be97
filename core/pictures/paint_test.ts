import assert from "node:assert/strict";
import type { Picture } from "../../platform/display.ts";
import { screenPoint, screenRect } from "../../platform/geometry.ts";
import { boxIn } from "./marks.ts";
import { fill, imageRect, overlay, shrunk } from "./paint.ts";

function grey(width: number, values: number[], x = 0, y = 0, scale = 1): Picture {
  const pixels = Uint8Array.from(values.flatMap((value) => [value, value, value, 0]));
  return {
    width,
    height: values.length / width,
    order: "bgra",
    pixels,
    frame: { space: "image", origin: screenPoint(x, y), scale },
  };
}

const firstChannel = ({ pixels }: Picture) => [...pixels].filter((_, at) => at % 4 === 0);

Deno.test("shrinking averages, and keeps the picture's place on the screen", () => {
  const small = shrunk(grey(4, [0, 100, 10, 10, 100, 200, 30, 30], 50, 60), 2);
  assert.deepEqual([small.width, small.height, firstChannel(small)], [2, 1, [100, 20]]);
  assert.deepEqual(boxIn(small, screenRect(52, 60, 2, 2)), imageRect(1, 0, 1, 1));
});

Deno.test("a fill covers every pixel that it touches, in the picture's channel order, and nothing beyond the edge", () => {
  const picture = grey(3, [0, 0, 0, 0, 0, 0]);
  fill(picture, imageRect(1.5, -4, 9, 4.2), [1, 2, 3]);
  assert.deepEqual(firstChannel(picture), [0, 3, 3, 0, 0, 0]);
});

Deno.test("a popup lands where it lies on the screen, cut at the window's edge", () => {
  const picture = grey(3, [0, 0, 0, 0, 0, 0], 10, 10, 0.5);
  overlay(picture, grey(2, [1, 2, 3, 4], 11, 9.5, 0.5));
  assert.deepEqual(firstChannel(picture), [0, 0, 3, 0, 0, 0]);
});
