import assert from "node:assert/strict";
import { eventually, startDesktop } from "../support/mod.ts";
import { nodesOf, scopeOf, startOffice, UNHURRIED } from "../support/trees.ts";

const ROWS = 2000;
const LETTER = Array.from({ length: 400 }, (_, at) => `Paragraph ${at} é😀`).join("\n");

function spreadsheet() {
  const row = (at) =>
    `<table:table-row><table:table-cell office:value-type="string"><text:p>Item ${at + 1}</text:p></table:table-cell>` +
    `<table:table-cell office:value-type="float" office:value="${at * 2}"/></table:table-row>`;
  const namespaces = ["office", "table", "text"].map((name) =>
    `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`
  );
  return `<?xml version="1.0"?><office:document ${namespaces.join(" ")} office:version="1.2"
    office:mimetype="application/vnd.oasis.opendocument.spreadsheet"><office:body><office:spreadsheet>
    <table:table table:name="Stock">${Array.from({ length: ROWS }, (_, at) => row(at)).join("")}</table:table>
    </office:spreadsheet></office:body></office:document>`;
}

Deno.test("LibreOffice", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  Deno.writeTextFileSync(desktop.path("stock.fods"), spreadsheet());
  Deno.writeTextFileSync(desktop.path("letter.txt"), LETTER);
  startOffice(desktop, "stock.fods", "letter.txt");
  const [calc, writer] = [await scopeOf(desktop, /^stock/), await scopeOf(desktop, /^letter/)];
  const snapshot = async (scope) => nodesOf((await cli.ok("snapshot", "-i", ...scope, ...UNHURRIED)).tree);
  const bold = async () => (await snapshot(writer)).find(({ role, name }) => role === "button" && name === "Bold");
  await eventually(async () => assert.ok(await bold()));
  const person = await desktop.person();
  await person.place({ x: 0, y: 0, width: 1900, height: 1040 });

  await t.step("Writer: snapshot, click a ref, snapshot, while the person types", () =>
    person.undisturbed(async () => {
      const button = await bold();
      assert.ok(!button.states?.includes("checked"));
      await cli.ok("click", button.ref_id, ...UNHURRIED);
      await eventually(async () => assert.ok((await bold()).states?.includes("checked")));
    }));

  await t.step("Writer: the menu bar is there once, and the document's text is paged", async () => {
    assert.equal((await cli.ok("read", ...writer, ...UNHURRIED)).text.match(/menuitem "Tools"/g).length, 1);
    const page = (...paging) => cli.ok("read", "document:*", ...paging, ...writer, ...UNHURRIED);
    const first = await page("--limit", 50);
    const rest = await page("--offset", first.next_offset, "--limit", 100_000);
    assert.ok(rest.content.length > 200 && LETTER.startsWith(first.content + rest.content), rest.content);
    assert.equal(rest.complete, false, "Writer does not expose what lies far below the view");
  });

  await t.step("Calc: snapshot, find and wait stay with the cells in view", async () => {
    const cells = (await snapshot(calc)).filter(({ role }) => role === "cell");
    assert.equal(cells.find(({ name }) => name === "A3").value, "Item 3");
    assert.ok(cells.length < 5000, `${cells.length} cells`);
    assert.match((await cli.ok("read", ...calc, ...UNHURRIED)).text, /table "Sheet Stock".* · A1:[A-Z]+\d+ in view/);
    assert.equal((await cli.ok("find", "--name", "no such thing", "--count", ...calc, ...UNHURRIED)).count, 0);
    await cli.fails("TIMEOUT", "wait", "--text", "no such thing", "--timeout", 1500, ...calc);
  });

  await t.step("Calc: it still answers, with any range", async () => {
    const { rows } = await cli.ok("read", "--range", "A1999:B2000", ...calc, ...UNHURRIED);
    assert.deepEqual(rows, [["Item 1999", "3996"], ["Item 2000", "3998"]]);
  });
});
