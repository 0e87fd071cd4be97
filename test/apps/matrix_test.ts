/** Every action on every toolkit, by every route. docs/actions.md describes it, and holds the table that it gives. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { REPOSITORY } from "../support/mod.ts";
import { type Cell, labelOf, runColumn } from "./matrix/run.ts";
import { backgroundShare, tableOf, TITLES } from "./matrix/table.ts";

const DOC = join(REPOSITORY, "docs", "actions.md");
const GENERATED = /(?<=<!-- matrix -->\n\n).*(?=\n\n<!-- \/matrix -->)/s;
/** A cell mostly waits: for the person's typing, for their idle second, for a button's animation. */
const DESKTOPS_AT_ONCE = 5;

async function runAll(): Promise<Cell[]> {
  const slowestFirst = ["libreoffice", "gtk4", "chromium", "firefox", "qt5", "qt6", "gtk3"];
  const jobs = [["default", "borrow"], ["private"]].flatMap((modes) =>
    slowestFirst.map((column) => () => runColumn(column, modes))
  ).values();
  const cells = [];
  const workers = await Promise.allSettled(Array.from({ length: DESKTOPS_AT_ONCE }, async () => {
    for (const job of jobs) cells.push(...await job());
  }));
  for (const worker of workers) if (worker.status === "rejected") throw worker.reason;
  return cells;
}

Deno.test("the action matrix", async (t) => {
  const cells = await runAll();
  const failed = cells.filter(({ failure }) => failure !== undefined);

  for (const [column, title] of Object.entries(TITLES)) {
    await t.step(`${title}: each cell works, or is refused by default and works with --borrow-focus`, () => {
      const own = failed.filter((cell) => cell.column === column);
      assert.ok(own.length === 0, own.map((cell) => `${labelOf(cell)}: ${cell.failure}`).join("\n"));
    });
  }
  if (Deno.env.get("MATRIX") || failed.length > 0) return;

  await t.step("at least three in four work in the background", () => {
    const { worked, of } = backgroundShare(cells);
    assert.ok(worked / of >= 0.75, `${worked} of ${of}`);
  });

  await t.step("docs/actions.md holds this run's table; UPDATE_DOCS=1 writes it", () => {
    const [doc, table] = [Deno.readTextFileSync(DOC), tableOf(cells)];
    if (Deno.env.has("UPDATE_DOCS")) Deno.writeTextFileSync(DOC, doc.replace(GENERATED, () => table));
    else assert.equal(GENERATED.exec(doc)[0], table);
  });
});
