import * as fc from "fast-check";
import { decode, encode } from "fast-png";
import assert from "node:assert/strict";
import { encodePng, sizeOfPng } from "./png.ts";

const pictures = fc.tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 })).chain(([width, height]) =>
  fc.record({
    width: fc.constant(width),
    height: fc.constant(height),
    order: fc.constantFrom("rgba" as const, "bgra" as const),
    pixels: fc.uint8Array({ minLength: width * height * 4, maxLength: width * height * 4 }),
  })
);

Deno.test("another decoder reads back every pixel", async () => {
  await fc.assert(
    fc.asyncProperty(pictures, async (picture) => {
      const { width, height, data } = decode(await encodePng(picture), { checkCrc: true });
      const channels = picture.order === "rgba" ? [0, 1, 2] : [2, 1, 0];
      const expected = [...data].map((_, at) => picture.pixels[Math.floor(at / 3) * 4 + channels[at % 3]!]);
      assert.deepEqual([width, height, [...data]], [picture.width, picture.height, expected]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("a PNG that is cut short or has any byte changed has no size", () => {
  const png = encode({ width: 3, height: 2, data: new Uint8Array(24) });
  assert.deepEqual(sizeOfPng(png), { width: 3, height: 2 });
  for (let at = 0; at < png.length; at++) {
    assert.equal(sizeOfPng(png.subarray(0, at)), undefined);
    assert.equal(sizeOfPng(png.with(at, png[at]! ^ 0x40)), undefined);
  }
});
