import assert from "node:assert/strict";
import { inReadingOrder } from "./order.ts";

const order = (places) =>
  inReadingOrder(
    Object.entries(places).map(([name, [x, y, width, height]]) => ({ name, place: { x, y, width, height } })),
  )
    .map(({ name }) => name).join(" ");

Deno.test("a form is read line by line, though its labels sit lower than its fields", () => {
  assert.equal(
    order({ city: [90, 30, 99, 30], City: [0, 37, 80, 16], name: [90, 0, 99, 30], Name: [0, 7, 80, 16] }),
    "Name name City city",
  );
});

Deno.test("a side pane comes before all that is beside it, and after the bar above", () => {
  assert.equal(
    order({ lower: [100, 230, 300, 200], upper: [100, 30, 300, 200], side: [0, 30, 100, 400], bar: [0, 0, 400, 30] }),
    "bar side upper lower",
  );
});
