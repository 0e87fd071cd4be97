import * as fc from "fast-check";
import assert from "node:assert/strict";
import type { Picture } from "../../display.ts";
import { opaqueArea, placeOf } from "./locate.ts";
import { imageRect, words } from "./pictures.ts";

function painted(width: number, height: number, colour: (x: number, y: number) => number): Picture {
  const pixels = Uint32Array.from({ length: width * height }, (_, at) => colour(at % width, Math.floor(at / width)));
  return { width, height, order: "bgra", pixels: new Uint8Array(pixels.buffer) };
}

/** Tiles of different colours, inside a translucent shadow five pixels wide. */
const WINDOW = painted(
  130,
  110,
  (x, y) =>
    x < 5 || y < 5 || x >= 125 || y >= 105
      ? 0x40000000
      : 0xff000000 + Math.floor(x / 20) * 0x2000 + Math.floor(y / 20) * 0x20,
);

function screenWith(ratio: number, ...corners: [number, number][]): Picture {
  return painted(320, 240, (x, y) => {
    for (const [left, top] of corners) {
      const [u, v] = [Math.floor((x - left + 0.5) / ratio), Math.floor((y - top + 0.5) / ratio)];
      const pixel = u >= 0 && u < WINDOW.width ? words(WINDOW)[v * WINDOW.width + u] ?? 0 : 0;
      if (pixel >= 0xff000000) return pixel;
    }
    return 0xff336699;
  });
}

Deno.test("the shadow is not part of the window", () => {
  assert.deepEqual(opaqueArea(WINDOW), imageRect(5, 5, 120, 100));
});

Deno.test("a window is found where it is drawn, at any scale", async () => {
  const place = fc.tuple(fc.integer({ min: -5, max: 120 }), fc.integer({ min: -5, max: 70 }));
  await fc.assert(
    fc.property(place, fc.constantFrom(1, 0.625, 0.75, 1.5), ([x, y], ratio) => {
      const found = placeOf(WINDOW, screenWith(ratio, [x, y]), ratio)!;
      assert.ok(Math.hypot(found.x - x, found.y - y) <= (ratio === 1 ? 0 : 1.5), JSON.stringify(found));
    }),
    { seed: 1, numRuns: 12 },
  );
});

Deno.test("a twin, a half-hidden window or a blank one proves nothing", () => {
  for (const ratio of [1, 0.75]) {
    assert.equal(placeOf(WINDOW, screenWith(ratio, [0, 0], [160, 100]), ratio), undefined);
    assert.equal(placeOf(WINDOW, screenWith(ratio, [270, 0]), ratio), undefined);
  }
  assert.equal(placeOf(painted(50, 50, () => 0xff336699), screenWith(1), 1), undefined);
});
