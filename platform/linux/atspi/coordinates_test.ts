import assert from "node:assert/strict";
import { screenRect } from "../../geometry.ts";
import { boundsMapper } from "./coordinates.ts";

const extents = (x, y, width, height) => ({ space: "window", x, y, width, height });
const target = extents(50, 60, 10, 10);

Deno.test("extents that count the window manager's frame are fitted to the frame", () => {
  const toplevel = { bounds: screenRect(101, 120, 822, 454), outer: screenRect(100, 100, 824, 479) };
  assert.deepEqual(boundsMapper(extents(0, 0, 824, 479), toplevel)(target), screenRect(150, 160, 10, 10));
});

Deno.test("logical units are scaled to the screen's", () => {
  const toplevel = { bounds: screenRect(300, 150, 1200, 600) };
  assert.deepEqual(
    boundsMapper(extents(200, 100, 800, 400), toplevel)(extents(250, 160, 10, 10)),
    screenRect(375, 240, 15, 15),
  );
});

Deno.test("an even border is an offset and not a scale, however small the window", () => {
  const toplevel = { bounds: screenRect(0, 0, 420, 220) };
  assert.deepEqual(boundsMapper(extents(0, 0, 200, 100), toplevel)(target), screenRect(110, 130, 20, 20));
});

Deno.test("where the window's place is unknown, bounds count from its corner", () => {
  assert.deepEqual(boundsMapper(extents(20, 20, 800, 400), undefined)(target), extents(30, 40, 10, 10));
});
