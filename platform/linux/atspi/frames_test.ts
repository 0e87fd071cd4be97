import assert from "node:assert/strict";
import { screenRect } from "../../geometry.ts";
import { STATE } from "./bindings/constants.ts";
import { pairFrames } from "./frames.ts";

const toplevel = (id, title, x, kind = "window") => ({
  id,
  kind,
  title,
  classes: [],
  focused: false,
  bounds: screenRect(x, 0, 400, 300),
});
const frame = (title, x, width = 400) => ({
  title,
  states: [1 << STATE.VISIBLE, 0],
  extents: { space: "window", x, y: 0, width, height: 300 },
});

Deno.test("windows with one title are told apart by their place", () => {
  const frames = [frame("Notes", 500), frame("Notes", 0)];
  const pairs = pairFrames([toplevel("1", "Notes", 0), toplevel("2", "Notes", 500)], frames);
  assert.ok(pairs.get("1") === frames[1] && pairs.get("2") === frames[0]);
});

Deno.test("twins that nothing tells apart are not guessed at", () => {
  const pairs = pairFrames([toplevel("1", "Notes", 100), toplevel("2", "Notes", 500)], [
    frame("Notes", 0),
    frame("Notes", 0),
  ]);
  assert.equal(pairs.size, 0);
});

Deno.test("a lone window takes the lone frame, and a popup does not", () => {
  const frames = [frame("", 0, 1111)];
  assert.equal(pairFrames([toplevel("1", "Notes", 0)], frames).get("1"), frames[0]);
  assert.equal(pairFrames([toplevel("1", "Notes", 0, "menu")], [frame("Notes", 0, 1111)]).size, 0);
});
