import assert from "node:assert/strict";
import * as fc from "fast-check";
import { anyWindow, node, SEEDED, windowOf } from "../../test/unit/nodes.ts";
import { diffLines, formatDiff } from "./diff.ts";
import { formatLine, formatLines, listTree } from "./listing.ts";

const linesOf = (tree) => listTree(tree).lines;

Deno.test("applying a diff to the old view gives the new one", async () => {
  await fc.assert(
    fc.property(anyWindow, anyWindow, (a, b) => {
      const [before, after] = [linesOf(a), linesOf(b)];
      const { added, removed, altered } = diffLines(before, after);
      const applied = before.filter((line) => !removed.includes(line))
        .map((line) => altered.find((change) => change.before === line)?.after ?? line).concat(added);
      const printed = (lines) => lines.map((line) => formatLine(line)).sort();
      assert.deepEqual(printed(applied), printed(after));
    }),
    SEEDED,
  );
});

Deno.test("a view does not differ from itself", async () => {
  await fc.assert(
    fc.property(anyWindow, (tree) => assert.deepEqual(formatDiff(diffLines(linesOf(tree), linesOf(tree))), [])),
    SEEDED,
  );
});

Deno.test("app text cannot start a line of its own, and no shown control is lost", async () => {
  await fc.assert(
    fc.property(anyWindow, (tree) => {
      const { lines, nodes } = listTree(tree);
      assert.ok(formatLines(lines).split(/[\n\r\u0085\u2028\u2029]/).length <= Math.max(1, lines.length));
      const shown = tree.nodes.filter(({ role, states }) =>
        ["button", "textfield", "checkbox", "link"].includes(role) && !states.has("hidden") && !states.has("offscreen")
      );
      for (const control of shown) assert.ok(lines[nodes.indexOf(control)].numbered);
    }),
    SEEDED,
  );
});

Deno.test("a label that was only rebuilt is no change, and a long value is shown where it changed", () => {
  const view = (end) =>
    linesOf(
      windowOf(node("statictext", "Ready"), node("textfield", "Notes", { key: "n", value: "x".repeat(2000) + end })),
    );
  const [line, ...others] = formatDiff(diffLines(view("old"), view("new")));
  assert.match(line, /^~ textfield "Notes" = …"x+new"$/);
  assert.deepEqual(others, []);
});
