import assert from "node:assert/strict";
import * as fc from "fast-check";
import { node, SEEDED, windowOf } from "../../test/unit/nodes.ts";
import { parseSelector, select } from "./selector.ts";

const person = (name, key) => node("row", "", {}, node("statictext", name), node("button", "Delete", { key }));
const tree = windowOf(
  node("button", "Delete all", { key: "all" }),
  node("button", "Save As…", { key: "save" }, node("statictext", "Save As…")),
  node("button", "a >> b", { key: "arrows" }),
  node("button", "2 * 3", { key: "star" }),
  node("button", "Secret", { states: ["hidden"] }),
  node("link", "https://example.test/a", { key: "link" }),
  node("table", "People", {}, person("Alice Smith", "alice"), person("Bob", "bob")),
);
const keysOf = (text) => select(tree, parseSelector(text)).map(({ handle }) => handle.key);

Deno.test("the last step matches a whole name, ignoring case and a trailing mark", () => {
  assert.deepEqual(keysOf("button:delete"), ["alice", "bob"]);
  assert.deepEqual(keysOf("button:save as..."), ["save"]);
  assert.deepEqual(keysOf(":Save As"), ["save"]);
  assert.deepEqual(keysOf("button:Save"), []);
  assert.deepEqual(keysOf("link:https://example.test/a"), ["link"]);
  assert.deepEqual(keysOf("button:Secret"), []);
});

Deno.test("earlier steps match on the text that they contain, innermost first", () => {
  assert.deepEqual(keysOf("row:alice >> button:Delete"), ["alice"]);
  assert.deepEqual(keysOf(":Bob >> button"), ["bob"]);
  assert.deepEqual(keysOf("row >> nth=1 >> button"), ["bob"]);
  assert.deepEqual(keysOf("button:Delete >> nth=-1"), ["bob"]);
  assert.deepEqual(keysOf("button:Delete >> nth=2"), []);
});

Deno.test("a star is a wildcard unless it is quoted", () => {
  assert.deepEqual(keysOf("button:Delete *"), ["all"]);
  assert.deepEqual(keysOf("button:*all"), ["all"]);
  assert.deepEqual(keysOf('button:"Delete *"'), []);
  assert.deepEqual(keysOf('button:"2 * 3"'), ["star"]);
  assert.deepEqual(keysOf("button:'a >> b'"), ["arrows"]);
});

Deno.test("a malformed selector is INVALID_ARGS", () => {
  for (const text of ["", " ", ":", "knob:Save", "button >> ", "row >>  >> button", "nth=0", "x".repeat(2001)]) {
    assert.throws(() => parseSelector(text), { code: "INVALID_ARGS" }, text);
  }
});

Deno.test("any text parses or is INVALID_ARGS", async () => {
  const piece = fc.oneof(
    fc.constantFrom("button", ":", " >> ", ">>", '"', "'", "\\", "*", "nth=1", " ", "\n"),
    fc.string(),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        keysOf(pieces.join(""));
      } catch (error) {
        assert.equal(error.code, "INVALID_ARGS");
      }
    }),
    SEEDED,
  );
});

Deno.test("any name, once quoted, finds its element and no other", async () => {
  const name = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => text.trim() !== "");
  await fc.assert(
    fc.property(name, (text) => {
      const window = windowOf(node("button", `${text} too`), node("button", text, { key: "it" }));
      const found = select(window, parseSelector(`button:${JSON.stringify(text)}`));
      assert.deepEqual(found.map(({ handle }) => handle.key), ["it"]);
    }),
    SEEDED,
  );
});
