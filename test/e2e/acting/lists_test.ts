import assert from "node:assert/strict";
import { shown, startPython } from "../../support/fixture.ts";
import { eventually, startDesktop, StateFile } from "../../support/mod.ts";
import { UNHURRIED } from "../../support/trees.ts";

async function start(desktop, script, ...args) {
  const app = new StateFile(desktop.path("lists.json"));
  await shown(app, startPython(desktop, script, [desktop.path("lists.json"), ...args]));
  const { id } = await eventually(async () => {
    const window = (await desktop.cli.ok("list-windows")).find(({ title }) => title === "Lists");
    assert.ok(window && window.accessible !== false);
    return window;
  });
  return { app, act: (...args) => desktop.cli.ok(...args, "--window-id", id, ...UNHURRIED) };
}

Deno.test("lists in GTK 3", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { app, act } = await start(desktop, "lists_gtk3.py");
  await desktop.person();

  await t.step("double-click opens its own row, whichever was selected", async () => {
    await act("click", "cell:Alice");
    await act("double-click", "cell:Bob");
    await app.becomes({ opened: ["Bob"], cursor: "Bob" });
    await act("double-click", "cell:Carol", "--semantic-only");
    await app.becomes({ opened: ["Carol"] });
  });

  await t.step("click --modifiers selects several rows, and changes has a line for each", async () => {
    await act("click", "cell:Alice");
    const { changes } = await act("click", "cell:Carol", "--modifiers", "ctrl");
    await app.becomes({ selected: ["Alice", "Carol"] });
    assert.match(
      changes.text,
      /^~ \[\d+\] row selected \| \[\d+\] cell "Carol".* \| \[\d+\] cell "Carol Smith" selected$/m,
    );
    await act("click", "cell:Alice");
    await act("click", "cell:Carol", "--modifiers", "shift");
    await app.becomes({ selected: ["Alice", "Bob", "Carol"] });
  });

  await t.step("a row that was only selected is not called verified, and the reply says what is left", async () => {
    const { disposition, details } = await act("select", "table", "Bob", "--semantic-only");
    await app.becomes({ selected: ["Bob"], cursor: "Carol" });
    assert.equal(disposition.delivery, "delivered_unverified");
    assert.match(details.warning, /cursor/);
  });

  await t.step("rows with a window of their own are read after a scroll", async () => {
    await act("scroll-to", "row:Line 60");
    const { text } = await act("read");
    assert.match(text, /row "Line 60"/);
    assert.doesNotMatch(text, /"Line (1|90)"/);
  });

  await t.step("window= takes a wildcard", async () => {
    await desktop.cli.ok("verify", "window=Li*ts");
    await desktop.cli.fails("ACTION_FAILED", "verify", "window=ts*Li");
  });

  await t.step("click activates a list box's row", async () => {
    await act("click", "row:Line 80");
    await app.becomes({ line: "Line 80" });
  });
});

for (const major of ["5", "6"]) {
  Deno.test(`lists and toggles in Qt ${major}`, async (t) => {
    await using desktop = await startDesktop({ attended: true });
    const { app, act } = await start(desktop, "lists_qt.py", "--qt", major);
    await desktop.person();

    await t.step("check runs what a click would", async () => {
      await act("check", "checkbox:Details");
      await act("check", "checkbox:Wrap");
      await app.becomes({ details: true, wrap: true });
      await act("click", "checkbox:Wrap");
      await app.becomes({ wrap: false });
      await act("uncheck", "checkbox:Details");
      await app.becomes({ details: false });
    });

    await t.step("check and uncheck reach an item's box", async () => {
      await act("check", "treeitem:Line 2");
      await act("check", "treeitem:Line 3");
      await app.becomes({ ticked: ["Line 2", "Line 3"] });
      await act("uncheck", "treeitem:Line 3");
      await app.becomes({ ticked: ["Line 2"] });
    });

    await t.step("click --modifiers selects several items", async () => {
      await act("click", "treeitem:Line 1");
      await act("click", "treeitem:Line 4", "--modifiers", "ctrl");
      await app.becomes({ selected: ["Line 1", "Line 4"] });
    });

    await t.step("an item out of view is scrolled to", async () => {
      for (const line of ["Line 50", "Line 100", "Line 20"]) {
        await act("double-click", `treeitem:${line}`, "--borrow-focus");
        await app.becomes({ opened: [line] });
      }
      const { disposition } = await act("scroll-to", "treeitem:Line 70", "--borrow-focus");
      assert.equal(disposition.delivery, "delivered_verified");
    });

    await t.step("a box in a minimized window is still ticked", async () => {
      await act("minimize");
      const { post_state, details } = await act("check", "checkbox:Wrap");
      assert.ok(post_state.states.includes("checked"));
      assert.match(details.warning, /without a click/);
    });

    await t.step("a mnemonic is not listed as a shortcut", async () => {
      assert.equal((await act("menu")).text, '"File"\n "Erase"\n "Back" alt+left');
    });
  });
}

Deno.test("lists in GTK 4", async (t) => {
  await using desktop = await startDesktop();
  const { app, act } = await start(desktop, "lists_gtk4.py");

  await t.step("a column view's row is named by its first cell, and the list says that it goes on", async () => {
    await act("click", "row:Line 3");
    await app.becomes({ selected: ["Line 3"] });
    const { text } = await act("read");
    assert.match(text, /list · \d+ shown; scrolling may show more/);
    assert.match(text, /row selected \| \[\d+\] cell "Line 3" selected \| \[\d+\] cell "None"/);
  });

  await t.step("a tree view says that its rows cannot be read, and the stack's other page is gone", async () => {
    await act("click", "tab:Tree", "--expect", "appears=button:Heading");
    const { text } = await act("read");
    assert.match(text, /its rows are not readable; try look/);
    assert.doesNotMatch(text, /Line 3/);
  });
});
