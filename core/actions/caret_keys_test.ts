import assert from "node:assert/strict";
import { comboText } from "../../platform/shared/shortcuts.ts";
import { keysToSelect, MAX_CARET_KEYS } from "./caret_keys.ts";

const pressed = (text, start, end = start) =>
  keysToSelect(text, { start, end })?.map(({ combo }) => comboText(combo)).join(" ");

Deno.test("an arrow key passes a whole drawn character, and a CR LF", () => {
  assert.equal(pressed("😀e\u0301\r\nlong enough", 1, 5), "ctrl+home right shift+right shift+right");
});

Deno.test("lines are passed whole, from the nearer end", () => {
  assert.equal(pressed("a\nb\n\nc\nd\ne\nf\ng\nh\ni", 7), "ctrl+home ctrl+down ctrl+down right");
  assert.equal(pressed("a\nb\nc\nd\ne\nfg\nh", 11), "ctrl+end ctrl+up right");
  assert.equal(pressed("a\nb\nc", 0, 5), "ctrl+home ctrl+shift+end");
});

Deno.test("no keys are given for a place that is too far, or in right-to-left text", () => {
  assert.equal(pressed("x".repeat(4 * MAX_CARET_KEYS), 2 * MAX_CARET_KEYS), undefined);
  assert.equal(pressed("שלום עולם", 2), undefined);
});
