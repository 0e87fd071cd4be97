import assert from "node:assert/strict";
import { openBrowser } from "../support/browser.ts";
import { BROWSERS, eventually, startDesktop } from "../support/mod.ts";
import { coreLoop, nodesOf, scopeOf, UNHURRIED } from "../support/trees.ts";

const WHOLE_SCREEN = { x: 0, y: 0, width: 1900, height: 1040 };

function writePage(desktop, title, body) {
  Deno.writeTextFileSync(
    desktop.path(`${title}.html`),
    `<!DOCTYPE html><meta charset="utf-8"><title>${title}</title>${body}`,
  );
  return `file://${desktop.path(`${title}.html`)}`;
}

for (const browser of BROWSERS) {
  Deno.test(`${browser}, covered by the person's window`, async (t) => {
    await using desktop = await startDesktop({ attended: true });
    const { cli } = desktop;
    const app = await desktop.fixture(browser);
    const person = await desktop.person();
    await person.place(WHOLE_SCREEN);

    await t.step("snapshot, click a ref, snapshot", () => coreLoop(desktop, app, person));

    await t.step("read shows the page's text and what is in view", async () => {
      const { text } = await cli.ok("read", ...app.scope, ...UNHURRIED);
      for (const shown of [/"Idle"/, /textfield "Name"/, /combobox "Fruit" = "Apple"/, /"Line 2"/]) {
        assert.match(text, shown);
      }
      assert.doesNotMatch(text, /Line 50|Banana/);
    });

    await t.step("a ref from the page before is STALE_REF", async () => {
      const ref = await app.ref("button", "Press");
      await cli.ok("click", "link:Next page", ...app.scope, ...UNHURRIED);
      await app.becomes({ page: "next" });
      await eventually(async () => assert.doesNotMatch((await cli.ok("read", ...app.scope)).text, /Twin/));
      await cli.fails("STALE_REF", "click", ref);
      app.has({ presses: 0 });
    });
  });
}

Deno.test("a big page that was covered before anyone read it", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  const rows = Array.from({ length: 3000 }, (_, row) => `<p>Row ${row} é😀 <button>Ship ${row}</button></p>`);
  desktop.browser("chromium", writePage(desktop, "Orders", rows.join("")));
  const scope = await scopeOf(desktop, /^Orders/);
  await (await desktop.person()).place(WHOLE_SCREEN);

  await t.step("is woken, and read as far as it is in view", () =>
    eventually(async () => {
      const { text } = await cli.ok("read", ...scope, ...UNHURRIED);
      assert.match(text, /button "Ship 0"/);
      assert.match(text, /of 3000 shown/);
    }));

  await t.step("comes back whole with time enough, and partial and marked without", async () => {
    const whole = await cli.ok("snapshot", "-i", ...scope, ...UNHURRIED);
    assert.equal(nodesOf(whole.tree).filter(({ name }) => /^Ship/.test(name)).length, 3000);
    let timeout = 100;
    const part = await eventually(() => cli.ok("snapshot", "-i", ...scope, "--timeout-ms", timeout += 20));
    assert.deepEqual([part.complete, part.truncated], [false, true]);
    assert.ok(nodesOf(part.tree).some((node) => node.subtree_truncated));
  });

  await t.step("has its text paged", async () => {
    const view = await cli.ok("read", ...scope, ...UNHURRIED);
    const page = `@${view.snapshot_id}:e${/\[(\d+)\] webarea/.exec(view.text)[1]}`;
    const { text } = await cli.ok("read", page, "--offset", 0, "--limit", 40, ...scope, ...UNHURRIED);
    assert.match(text, /Row 0 é😀 Ship 0/);
    assert.doesNotMatch(text, /Row 9/);
    const last = await cli.ok("read", page, "--offset", 60_000, "--limit", 20_000, ...scope, ...UNHURRIED);
    assert.ok(last.content.endsWith("Row 2998 é😀 Ship 2998\nRow 2999 é😀 Ship 2999"), last.content.slice(-80));
    assert.equal(last.total, 60_000 + [...last.content].length);
  });
});

Deno.test("a Chromium started with accessibility off gets a diagnosis, and is not restarted", async () => {
  await using desktop = await startDesktop({ attended: true });
  const env = { ACCESSIBILITY_ENABLED: "0", GNOME_ACCESSIBILITY: "0" };
  const chromium = openBrowser(desktop, "chromium", writePage(desktop, "Silent", "<button>Hello</button>"), { env });
  const error = await desktop.cli.fails("ACTION_NOT_SUPPORTED", "read", ...await scopeOf(desktop, /^Silent/));
  assert.match(error.message, /accessibility off/);
  assert.match(error.suggestion, /agent-desktop close-app \S+ && agent-desktop launch \S+/);
  assert.ok(chromium.running);
});
