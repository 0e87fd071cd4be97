import assert from "node:assert/strict";
import { grant } from "../../support/grants.ts";
import { startDesktop } from "../../support/mod.ts";
import { UNHURRIED } from "../../support/trees.ts";

const kinds = (events) => events.map(({ kind }) => kind).filter((kind) => kind !== "move");

Deno.test("actions and waits on the command line", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  const app = await desktop.fixture("gtk3");
  const person = await desktop.person();
  await person.place({ x: 0, y: 0, width: 1900, height: 1040 });
  const act = (...args) => cli.ok(...args, ...app.scope, ...UNHURRIED);
  const step = (name, work) => t.step(name, () => person.undisturbed(work));

  await step("pointer gestures reach a covered window, and separate clicks stay separate", async () => {
    await act("double-click", "*:Pad");
    await act("triple-click", "*:Pad");
    await app.until(({ pad }) => String(kinds(pad)) === "click,double-click,click,double-click,triple-click");
    await act("hover", "*:Dot");
    await app.becomes({ hovered: "dot" });
    await cli.fails("POLICY_DENIED", "--semantic-only", "double-click", "*:Pad", ...app.scope);
    await cli.fails("INVALID_ARGS", "drag", "--from", "*:Pad", "--to-xy", "9000,9000", ...app.scope);
  });

  await step("scroll, scroll-to, expand and collapse", async () => {
    await act("scroll", "*:Lines", "--amount", 2);
    await app.until(({ offset }) => offset > 0 && offset < 200);
    assert.equal((await act("scroll-to", "button:Far")).disposition.delivery, "delivered_verified");
    await app.until(({ offset }) => offset > 1200);
    assert.match((await act("expand", "*:More")).changes.text, /^\+ text "Hidden detail"/m);
    app.has({ expanded: true });
    await act("collapse", "*:More");
    app.has({ expanded: false });
  });

  await step("select-text, and keys that keep the selection while a click gives them the field", async () => {
    await act("set-value", "textfield:Name", "one two one");
    await act("focus", "textfield:Notes");
    await app.becomes({ field: "notes" });
    const { start, end } = await act("select-text", "textfield:Name", "one", "--nth", 1);
    assert.deepEqual([start, end], [8, 11]);
    await act("press", "x", "--ref-id", "textfield:Name");
    await app.becomes({ name: "one two x" });
    await cli.fails("ELEMENT_NOT_FOUND", "select-text", "textfield:Name", "three", ...app.scope);
    await cli.fails("INVALID_ARGS", "select-text", "textfield:Name", "--start", 2, "--end", 99, ...app.scope);
    await cli.fails("INVALID_ARGS", "type", "textfield:Name", "two\nlines", ...app.scope);
    app.has({ name: "one two x" });
  });

  await step("a button is never clicked in order to give it the keyboard", async () => {
    await cli.fails("POLICY_DENIED", "press", "x", "--ref-id", "button:Press", ...app.scope);
    app.has({ presses: 0 });
  });

  await step("menu lists the items, and says which there are after a miss", async () => {
    assert.equal((await act("menu")).text, '"File"\n "Mark" ctrl+m');
    const { details } = await cli.fails("ELEMENT_NOT_FOUND", "menu", "File > Erase", ...app.scope);
    assert.deepEqual(details.available, ["Mark"]);
  });

  await step("what would open a popup that grabs the keyboard is refused", async () => {
    for (const args of [["right-click", "textfield:Name"], ["click", "combobox:Fruit"], ["click", "menuitem:File"]]) {
      assert.match((await cli.fails("POLICY_DENIED", ...args, ...app.scope)).suggestion, /--borrow-focus/);
    }
  });

  await step("url= holds once the address answers, and a redirect does not count", async () => {
    const answer = ({ url }) =>
      url.endsWith("/moved") ? Response.redirect(new URL("/", url)) : new Response("hi", {
        status: app.state.presses > 0 ? 200 : 404,
      });
    await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, answer);
    grant(desktop, "browser");
    const url = `http://127.0.0.1:${server.addr.port}/`;
    const { expectations: [{ outcome, evidence }] } = await act("click", "button:Press", "--expect", `url=${url}`);
    assert.deepEqual([outcome, evidence], ["became_true", { status: 200, size: 2 }]);
    await cli.fails("ACTION_FAILED", "verify", `url=${url}moved`);
  });

  await step("wait sleeps, and tests each predicate", async () => {
    assert.equal((await cli.ok("wait", 20)).waited_ms, 20);
    for (const predicate of ["exists", "visible", "enabled", "actionable"]) {
      const { observed } = await cli.ok("wait", "--element", "button:Press", "--predicate", predicate, ...app.scope);
      assert.equal(observed[predicate], true);
    }
    const scrolledAway = ["--element", "text:Line 1", "--predicate", "visible", "--timeout", 0];
    const { details } = await cli.fails("TIMEOUT", "wait", ...scrolledAway, ...app.scope);
    assert.equal(details.last_observed.visible, false);
    await cli.fails("INVALID_ARGS", "wait", 20, "--menu");
  });

  await t.step("a drag from one element to another takes the real pointer, which then goes back", async () => {
    const drag = ["drag", "--from", "*:Pad", "--to", "*:Tiny", "--duration", 100];
    await cli.fails("POLICY_DENIED", ...drag, ...app.scope);
    const { from, to } = await person.undisturbed(() => act("--borrow-focus", ...drag), { borrowed: true });
    const { pad } = await app.until(({ pad }) => kinds(pad).at(-1) === "drag");
    const { x, from_x } = pad.findLast(({ kind }) => kind === "drag");
    assert.ok(Math.abs(x - from_x - (to.x - from.x)) <= 1);
  });

  await t.step("right-click with --borrow-focus opens the context menu, whose items have refs", async () => {
    await act("set-value", "textfield:Name", "all of it");
    const { changes } = await act("--borrow-focus", "right-click", "textfield:Name", "--expect", "text=Select All");
    const [[, number], ...again] = changes.text.matchAll(/\[(\d+)\] menuitem "Select All"/g);
    assert.equal(again.length, 0, changes.text);
    await cli.ok("click", `@${changes.snapshot_id}:e${number}`, ...UNHURRIED);
    await app.becomes({ name_selection: "all of it" });
    await person.becomes({ active: true });
  });

  await t.step("wait sees each kind of event", async () => {
    const eventOf = async (command, args, wait) => {
      const entries = [{ command, args }, { command: "wait", args: wait }];
      const { results } = await cli.ok("--headed", "batch", JSON.stringify(entries));
      assert.ok(results.every(({ ok }) => ok), JSON.stringify(results));
      return results[1].data.event;
    };
    const window_id = app.windowId;
    assert.equal((await eventOf("focus-window", { window_id }, { event: "focus-changed" })).window_id, window_id);
    const opening = { ref_id: "button:Open dialog", window_id };
    assert.equal((await eventOf("click", opening, { event: "surface-appeared", app: app.app })).title, "Question");
    assert.equal((await eventOf("click", { ref_id: "button:OK" }, { event: "window-closed" })).title, "Question");
    const { pid } = await eventOf("launch", { app: "galculator" }, { event: "app-launched", app: "galculator" });
    assert.equal((await eventOf("close-app", { app: "galculator" }, { event: "app-terminated" })).pid, pid);
  });
});
