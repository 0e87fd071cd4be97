import assert from "node:assert/strict";
import * as fc from "fast-check";
import { anyWindow, node, provider, SEEDED, windowOf } from "../../test/unit/nodes.ts";
import { description, identityOf, Numbering } from "./numbering.ts";

const window = { id: "w-1" };

Deno.test("no sequence of changes gives one number to two elements, and no handle leaks", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(anyWindow, fc.boolean()), { maxLength: 8 }), (moments) => {
      const [numbering, meanings, held] = [new Numbering(), new Map(), []];
      const heldBefore = provider.held;
      for (const [tree, prunesOldest] of moments) {
        held.push(tree.nodes.map((each) => {
          const identity = identityOf(tree, each);
          const entry = numbering.hold(window, identity, "");
          const meaning = `${each.handle.key} ${description(identity)}`;
          assert.equal(meanings.get(entry.number) ?? meaning, meaning);
          meanings.set(entry.number, meaning);
          return entry;
        }));
        if (prunesOldest) held.shift().forEach((entry) => numbering.release(entry));
      }
      held.flat().forEach((entry) => numbering.release(entry));
      assert.equal(provider.held, heldBefore);
    }),
    SEEDED,
  );
});

Deno.test("an element keeps its number, but not in a recycled row or after it was seen to be gone", () => {
  const numbering = new Numbering();
  const hold = (person) => {
    const tree = windowOf(
      node("row", "", { key: "row" }, node("statictext", person), node("button", "Delete", { key: "b" })),
    );
    return numbering.hold(window, identityOf(tree, tree.byKey("b")), "");
  };
  const alice = hold("Alice");
  assert.deepEqual([hold("Alice").number, hold("Bob").number], [1, 2]);
  alice.dead = true;
  assert.equal(hold("Alice").number, 3);
});
