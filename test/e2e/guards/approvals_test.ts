import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { startDesktop, until } from "../../support/mod.ts";
import { atTerminal } from "../../support/terminal.ts";
import { libraryOn, userFile, writePolicy } from "./support.ts";

Deno.test("the person's controls", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { cli } = desktop;
  const draft = (text) => cli.ok("set-value", "textfield:Message", text, ...app.scope);
  const send = ["click", "button:Send", ...app.scope];
  const ask = async () => (await cli.fails("APPROVAL_REQUIRED", ...send)).details.approval_id;

  await t.step("an approval needs the person, sends nothing itself, outlives the daemon and serves once", async () => {
    await draft("first marker-7f3a");
    const id = await ask();
    assert.equal(await ask(), id);
    await cli.fails("POLICY_DENIED", "approvals", "approve", id);
    await cli.fails(
      "INVALID_ARGS",
      "batch",
      JSON.stringify([{ command: "approvals", args: { action: "approve", id } }]),
    );
    assert.equal((await libraryOn(desktop).request({ command: "approvals approve", args: { id } })).ok, false);
    assert.equal((await cli.ok("approvals", "list")).approvals[0].preview, undefined);
    assert.match((await atTerminal(cli, "approvals", "list")).approvals[0].preview, /first marker-7f3a/);
    await cli.ok("daemon", "stop");
    await atTerminal(cli, "approvals", "approve", id);
    await cli.ok("approvals", "wait", id);
    app.has({ sent: [] });
    await cli.ok(...send);
    await app.becomes({ sent: ["first marker-7f3a"] });
    await draft("first marker-7f3a");
    assert.notEqual(await ask(), id);
  });

  await t.step("it is void once the text has changed, and a skipped one refuses", async () => {
    const approved = await ask();
    await atTerminal(cli, "approvals", "approve", approved);
    await draft("something else");
    const id = await ask();
    await cli.fails("INVALID_ARGS", "approvals", "wait", approved);
    await cli.ok("approvals", "skip", id);
    await cli.fails("POLICY_DENIED", ...send);
    app.has({ sent: ["first marker-7f3a"] });
  });

  await t.step("an expired one no longer serves", async () => {
    await draft("late");
    const id = await ask();
    await atTerminal(cli, "approvals", "approve", id);
    const path = userFile(desktop, `approvals/${id}.json`);
    Deno.writeTextFileSync(path, JSON.stringify({ ...JSON.parse(Deno.readTextFileSync(path)), expires_at: 1 }));
    assert.notEqual(await ask(), id);
  });

  await t.step("--approval-timeout waits for the answer, and a batch stops at the question", async () => {
    await draft("second");
    const entries = ["Send", "Press"].map((name) => ({
      command: "click",
      args: { ref_id: `button:${name}`, window_id: app.windowId },
    }));
    const { results, stopped } = await cli.ok("batch", JSON.stringify(entries));
    assert.deepEqual([results.length, stopped.index], [1, 0]);
    const waiting = cli.ok(...send, "--approval-timeout", 60_000);
    await atTerminal(cli, "approvals", "approve", results[0].error.details.approval_id);
    await waiting;
    await app.becomes({ sent: ["first marker-7f3a", "second"], presses: 0 });
  });

  await t.step("a newline in typed text never sends", async () => {
    await cli.fails("INVALID_ARGS", "type", "textfield:Message", "third\n", ...app.scope);
    app.has({ sent: ["first marker-7f3a", "second"], message: "" });
  });

  await t.step("anyone tightens, and only the person loosens", async () => {
    await cli.ok("policy", "set", "preset", "careful");
    await cli.fails("POLICY_DENIED", "policy", "set", "ask_before_input", "false");
    await cli.fails("POLICY_DENIED", "policy", "grant", "browser");
    const { details } = await cli.fails("CALLER_NOT_APPROVED", "read", ...app.scope);
    await atTerminal(cli, "approvals", "approve", details.approval_id);
    await cli.ok("read", ...app.scope);
    await cli.fails("APPROVAL_REQUIRED", "click", "button:Press", ...app.scope);
    await atTerminal(cli, "policy", "set", "preset", "default");
    await cli.fails("POLICY_DENIED", "policy", "check", "browser");
    await atTerminal(cli, "policy", "grant", "browser", "--for", "1h");
    await cli.ok("policy", "check", "browser");
    await atTerminal(cli, "policy", "grant", "browser", "--caller", "cli");
    assert.equal((await cli.ok("policy", "revoke", "browser", "--for", "1h")).grant.length, 2);
    await cli.fails("POLICY_DENIED", "policy", "check", "browser");
    assert.deepEqual((await cli.ok("policy", "revoke", "browser")).grant, []);
    assert.ok(!(await cli.ok("policy", "show")).granted.includes("browser"));
    app.has({ presses: 0 });
  });

  await t.step("a caller that attaches is asked about once", async () => {
    writePolicy(desktop, "");
    const attached = desktop.outside.with({ flags: ["--socket", (await cli.ok("daemon", "status")).socket] });
    const { details } = await attached.fails("CALLER_NOT_APPROVED", "read", ...app.scope);
    assert.ok(details.summary.includes(Deno.execPath()), details.summary);
    await atTerminal(cli, "approvals", "approve", details.approval_id);
    await attached.ok("click", "button:Press", ...app.scope);
    await app.becomes({ presses: 1 });
  });

  await t.step("a pause stops typing that is under way and what is queued behind it, and reads go on", async () => {
    const typing = cli.fails("PAUSED", "type", "textfield:Notes", "x".repeat(600), "--interval-ms", 100, ...app.scope);
    await app.until(({ notes }) => notes.length > 0);
    const queued = cli.fails("PAUSED", "click", "button:Press", "--timeout-ms", 60_000, ...app.scope);
    await desktop.outside.ok("pause");
    assert.equal((await typing).disposition.delivery, "delivery_uncertain");
    assert.equal((await queued).disposition.delivery, "not_delivered");
    await cli.ok("read", ...app.scope);
    await cli.fails("POLICY_DENIED", "resume");
    await atTerminal(cli, "resume");
    assert.ok(app.state.notes.length < 600);
    app.has({ presses: 1 });
  });

  await t.step("nothing is sent when the ledger cannot be written", async () => {
    const ledger = join(desktop.stateRoot, "ledger");
    Deno.renameSync(ledger, `${ledger}.aside`);
    Deno.writeTextFileSync(ledger, "");
    const error = await cli.fails("ACTION_FAILED", "click", "button:Press", ...app.scope);
    assert.deepEqual([error.details.kind, error.disposition.delivery], ["ledger_unwritable", "not_delivered"]);
    Deno.removeSync(ledger);
    Deno.renameSync(`${ledger}.aside`, ledger);
    await cli.ok("click", "button:Press", "--expect", "text=Pressed 2", ...app.scope);
    const { rows: [row] } = await cli.ok("ledger", "show", "--limit", 1);
    assert.deepEqual([row.action, row.label, row.app, row.route, row.outcome], [
      "click",
      "Press",
      app.app,
      "accessibility",
      "pass",
    ]);
    assert.equal((await cli.ok("ledger", "verify")).intact, true);
  });

  await t.step("a password manager is closed, and screenshots can be kept for the person", async () => {
    await using vault = desktop.spawn([
      "/usr/bin/python3",
      "-B",
      join(import.meta.dirname, "../../fixtures/gtk3.py"),
      desktop.path("vault.json"),
      "--name=KeePassXC",
    ]);
    const window = await until(
      "the vault",
      async () =>
        (await cli.ok("list-windows")).find(({ pid, app_name }) => pid === vault.pid && app_name === "KeePassXC"),
    );
    assert.equal(window.title, "");
    for (const command of [["read"], ["snapshot"], ["screenshot"], ["press", "a"], ["click", "button:Press"]]) {
      await cli.fails("POLICY_DENIED", ...command, "--window-id", window.id);
    }
    await cli.ok("policy", "set", "agent_screenshots", "false");
    await cli.fails("POLICY_DENIED", "look", ...app.scope);
    await atTerminal(cli, "screenshot", desktop.path("mine.png"));
  });

  await t.step("typed text is in no file, and a secret in no output either", async () => {
    const { session_id } = await cli.ok("session", "start");
    const traced = cli.with({ flags: ["--session", session_id] });
    const outputs = [
      await traced.raw("type", "textfield:Password", "marker-7f3a", ...app.scope),
      await traced.raw("set-value", "textfield:Name", "marker-7f3a", "--secret", ...app.scope),
      await traced.raw("snapshot", ...app.scope),
      await traced.raw("get", "textfield:Name", "--property", "value", ...app.scope),
      await traced.raw("read", "textfield:Password", ...app.scope),
    ];
    app.has({ password: "marker-7f3a", name: "marker-7f3a" });
    assert.equal((await traced.ok("find", "--value", "marker", "--count", ...app.scope)).count, 0);
    for (const { stdout, exit } of outputs) assert.ok(exit === 0 && !stdout.includes("marker-7f3a"), stdout);
    await cli.ok("daemon", "stop");
    const files = [desktop.stateRoot, userFile(desktop, "")].flatMap((root) => globSync(`${root}/**`)).filter((path) =>
      Deno.lstatSync(path).isFile
    );
    assert.ok(files.some((path) => path.includes("/trace/")) && files.some((path) => path.includes("/refs/")));
    for (const path of files) assert.ok(!Deno.readTextFileSync(path).includes("marker-7f3a"), path);
    assert.doesNotMatch((await cli.ok("read", ...app.scope)).text, /marker-7f3a/);
  });
});
