import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { startDesktop, until } from "../../support/mod.ts";
import { StateFile } from "../../support/state.ts";

Deno.test("expectations and waits", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const app = await desktop.fixture("gtk3");
  const cli = desktop.cli;
  const press = ["click", "button:Press", ...app.scope];
  const window_id = app.windowId;

  await t.step("only a condition that turns true verifies", async () => {
    const held = await cli.ok(...press, "--expect", "appears=button:Play");
    assert.deepEqual([held.disposition.delivery, held.expectations[0].outcome], [
      "delivered_unverified",
      "held_before",
    ]);
    const written = await cli.ok(...press, "--expect", `file=${app.statePath}`);
    assert.equal(written.disposition.delivery, "delivered_verified");
    assert.equal(written.expectations[0].evidence.sha256.length, createHash("sha256").digest("hex").length);
    const { disposition } = await cli.fails("ACTION_FAILED", ...press, "--expect", "text=Never", "--timeout-ms", 2000);
    assert.deepEqual(disposition, { delivery: "delivered_unverified", retry: "unsafe" });
    await cli.fails("INVALID_ARGS", ...press, "--expect", "mood=good");
    await app.becomes({ presses: 3 });
  });

  await t.step("what was typed is no evidence", async () => {
    await cli.ok("set-value", "textfield:Name", "Saved", ...app.scope);
    await cli.fails("ACTION_FAILED", "verify", "text=Saved", ...app.scope);
    await cli.ok("verify", "text=Pressed 3", "window=Fixture", `app=${app.app}`, "gone=button:Nope", ...app.scope);
  });

  await t.step("--unless skips a change whose target has gone", async () => {
    const remove = ["click", "button:Remove me", "--unless", "gone=button:Remove me", ...app.scope];
    assert.equal((await cli.ok(...remove, "--wait-for-gone", "button:Remove me")).gone, true);
    app.has({ removed: true });
    assert.equal((await cli.ok(...remove)).disposition.delivery, "not_delivered");
  });

  await t.step("--wait-for gives the new tree, and its expiry keeps the action's disposition", async () => {
    const found = await cli.ok(...press, "--wait-for", ":Pressed 4");
    assert.deepEqual([found.tree.role, found.after_action.action], ["window", "click"]);
    const error = await cli.fails("TIMEOUT", ...press, "--wait-for", ":Never", "--wait-timeout", 1500);
    assert.deepEqual([error.details.kind, error.disposition.retry], ["wait_timeout", "unsafe"]);
    app.has({ presses: 5 });
  });

  await t.step("waits on an element and on text", async () => {
    const name = await app.ref("textfield", "Name");
    const waits = Promise.all([
      cli.ok("wait", "--element", name, "--predicate", "value", "--value", "Ada"),
      cli.ok("wait", "--text", "ada", "--count", 1, ...app.scope),
    ]);
    await cli.ok("set-value", name, "Ada");
    const [element, text] = await waits;
    assert.deepEqual([element.observed.matched, text.role], [true, "textfield"]);
    const disabled = await app.ref("button", "Disabled");
    const { details } = await cli.fails(
      "TIMEOUT",
      "wait",
      "--element",
      disabled,
      "--predicate",
      "enabled",
      "--timeout",
      1500,
    );
    assert.deepEqual(details.last_observed, { enabled: false, applicable: true });
    assert.equal(
      (await cli.fails("TIMEOUT", "click", disabled, "--timeout-ms", 1500)).details.kind,
      "actionability_timeout",
    );
  });

  await t.step("in a batch, an event's baseline is taken before the entry that causes it", async () => {
    const { results } = await cli.ok(
      "batch",
      JSON.stringify([
        { command: "click", args: { ref_id: "button:Open dialog", window_id } },
        { command: "wait", args: { event: "window-opened", window: "Question" } },
        { command: "list-surfaces", args: { app: app.app } },
        { command: "set-value", args: { ref_id: "textfield:Answer", value: "42" } },
        { command: "click", args: { ref_id: "button:OK" } },
        { command: "wait", args: { event: "surface-dismissed", app: app.app } },
      ]),
      "--stop-on-error",
    );
    assert.deepEqual(results.map(({ ok, error }) => error ?? ok), Array(6).fill(true));
    assert.deepEqual([results[1].data.event.kind, results[5].data.event.surface], ["window_opened", "sheet"]);
    assert.ok(results[2].data.surfaces.some(({ type, title }) => type === "sheet" && title === "Question"));
    await app.becomes({ answer: "42" });
  });

  await t.step("waits for a menu", async () => {
    const { value: { x, y } } = await cli.ok("get", "menuitem:File", "--property", "bounds", ...app.scope);
    await desktop.xdotool("mousemove", x + 5, y + 5, "click", 1);
    await cli.ok("wait", "--menu", "--app", app.app);
    assert.equal((await cli.ok("find", "--app", app.app, "--surface", "menu", "--name", "Mark", "--count")).count, 1);
    await desktop.xdotool("key", "Escape");
    await cli.ok("wait", "--menu-closed", "--app", app.app);
  });

  await t.step("launch leaves the person's focus, attaches the second time, and close-app ends it", async () => {
    const person = await desktop.person();
    const { pid, attached, window } = await person.undisturbed(() => cli.ok("launch", "galculator"), {
      borrowed: true,
    });
    assert.deepEqual([attached, await desktop.xdotool("getwindowpid", window.id.slice(2))], [false, String(pid)]);
    const again = await cli.ok("launch", "galculator");
    assert.deepEqual([again.attached, again.pid, again.disposition.delivery], [true, pid, "not_delivered"]);
    assert.equal((await cli.ok("wait", "--window", "galc")).window.id, window.id);
    await cli.fails("APP_NOT_FOUND", "launch", "no-such-app");
    await cli.fails("APP_UNRESPONSIVE", "launch", "/bin/false");
    await cli.ok("close-app", "galculator");
    assert.doesNotMatch(
      await desktop.output("xprop", "-root", "_NET_CLIENT_LIST"),
      new RegExp(`0x${Number(window.id.slice(2)).toString(16)}\\b`),
    );
    assert.equal((await cli.ok("wait", "--event", "app-terminated", "--app", "galculator")).target_unresolved, true);
  });

  await t.step("open hands a file to its default app", async () => {
    const { HOME, XDG_DATA_HOME = join(HOME, ".local/share"), XDG_CONFIG_HOME = join(HOME, ".config") } = desktop.env;
    const opened = new StateFile(desktop.path("a note.txt"));
    const script = join(import.meta.dirname, "../../fixtures/person.py");
    Deno.writeTextFileSync(opened.statePath, "plain words");
    for (const folder of [join(XDG_DATA_HOME, "applications"), XDG_CONFIG_HOME]) {
      Deno.mkdirSync(folder, { recursive: true });
    }
    const entry =
      `[Desktop Entry]\nType=Application\nName=Viewer\nMimeType=text/plain;\nExec=/usr/bin/python3 -B ${script} %f\n`;
    Deno.writeTextFileSync(join(XDG_DATA_HOME, "applications", "viewer.desktop"), entry);
    Deno.writeTextFileSync(
      join(XDG_CONFIG_HOME, "mimeapps.list"),
      "[Default Applications]\ntext/plain=viewer.desktop\n",
    );
    await cli.fails("INVALID_ARGS", "open", "absent.txt");
    await cli.ok("open", "a note.txt");
    await until("the viewer to take the file", () => opened.state.ready);
  });
});
