import assert from "node:assert/strict";
import type { TreeProvider } from "../tree.ts";
import { HandleTable } from "./handle_table.ts";

function collidingTable() {
  const freed: string[] = [];
  const table = new HandleTable<{ element: string; object: string }>({} as TreeProvider, {
    hash: () => "same for all",
    same: (a, b) => a.element === b.element,
    free: ({ object }) => freed.push(object),
  });
  return { table, freed };
}

Deno.test("two objects for one element share a handle, which lives until its last release", () => {
  const { table, freed } = collidingTable();
  const handle = table.adopt({ element: "a", object: "first" });
  assert.equal(table.adopt({ element: "a", object: "second" }), handle);
  table.retain(handle);
  table.release(handle);
  table.release(handle);
  assert.deepEqual(freed, ["second"]);
  table.release(handle);
  table.release(handle);
  assert.deepEqual(freed, ["second", "first"]);
  assert.throws(() => table.native(handle), { code: "STALE_REF" });
});

Deno.test("elements whose hashes collide never share a key, even one after another", () => {
  const { table } = collidingTable();
  const [a, b] = ["a", "b"].map((element) => table.adopt({ element, object: element }));
  table.release(a!);
  const c = table.adopt({ element: "c", object: "c" });
  assert.equal(new Set([a!.key, b!.key, c.key]).size, 3);
  assert.equal(table.native(b!).object, "b");
});

Deno.test("a hash that is unique is the key", () => {
  const table = new HandleTable<string>({} as TreeProvider, { hash: (id) => id, free: () => {} });
  assert.equal(table.adopt("42.7").key, "42.7");
});

Deno.test("clear frees each element once", () => {
  const { table, freed } = collidingTable();
  const handle = table.adopt({ element: "a", object: "a" });
  table.retain(handle);
  table.clear();
  table.release(handle);
  assert.deepEqual([freed, table.size], [["a"], 0]);
});
