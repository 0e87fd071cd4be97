import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../../support/mod.ts";

Deno.test("the command line, with no display", async (t) => {
  await using sandbox = new Sandbox();
  const { cli } = sandbox;

  await t.step("version and help start no daemon", async () => {
    assert.equal((await cli.ok("version")).os, "linux");
    for (const args of [[], ["--help"], ["click", "-h"], ["-V"]]) {
      const { exit, stdout } = await cli.raw(...args);
      assert.ok(exit === 0 && stdout.includes("agent-desktop") && !stdout.startsWith("{"));
    }
    assert.deepEqual(await cli.ok("daemon", "stop"), { stopped: false });
  });

  await t.step("eight first calls at once start one daemon", async () => {
    const pids = await Promise.all(Array.from({ length: 8 }, async () => (await cli.ok("daemon", "start")).pid));
    assert.deepEqual(new Set(pids), new Set([(await cli.ok("daemon", "status")).pid]));
  });

  await t.step("exit statuses and envelopes", async () => {
    const cases = [
      [["fly"], 2, "unknown", "INVALID_ARGS"],
      [["session", "start", "--nope"], 2, "session", "INVALID_ARGS"],
      [["click", "@e3"], 1, "click", "INVALID_ARGS"],
      [["get", "@s1234:e1", "--property", "mood"], 1, "get", "INVALID_ARGS"],
      [["snapshot", "--max-depth", "51"], 1, "snapshot", "INVALID_ARGS"],
      [["status", "--wait-for", "button"], 1, "status", "INVALID_ARGS"],
      [["wait", "5", "--menu"], 1, "wait", "INVALID_ARGS"],
      [["click", "@s1234:e1"], 1, "click", "SNAPSHOT_NOT_FOUND"],
      [["press", "return"], 1, "press", "POLICY_DENIED"],
      [["press", "alt+f4", "--app", "x"], 1, "press", "POLICY_DENIED"],
    ];
    for (const [args, ...expected] of cases) {
      const { exit, command, error, version } = await cli.run(...args);
      assert.deepEqual([exit, command, error.code], expected, args.join(" "));
      assert.deepEqual([version, error.disposition], ["2.7", { delivery: "not_delivered", retry: "safe" }]);
    }
    assert.equal((await cli.ok("status")).permissions.accessibility.state, "denied");
  });

  await t.step("a bad state root, session or stdin is refused", async () => {
    Deno.symlinkSync(sandbox.stateRoot, sandbox.path("link"));
    for (
      const env of [{ AGENT_DESKTOP_HOME: "state" }, { AGENT_DESKTOP_HOME: sandbox.path("link") }, {
        AGENT_DESKTOP_SESSION: "",
      }]
    ) {
      await cli.with({ env }).fails("INVALID_ARGS", "status");
    }
    for (const stdin of [new Uint8Array([0xff]), "a\0b", "x".repeat(10_001)]) {
      await cli.with({ stdin }).fails("INVALID_ARGS", "type", "@s1234:e1", "--stdin");
    }
    Deno.chmodSync(sandbox.stateRoot, 0o755);
    assert.equal((await cli.fails("PERM_DENIED", "session", "start")).details.path, sandbox.stateRoot);
    Deno.chmodSync(sandbox.stateRoot, 0o700);
  });

  await t.step("a batch is checked whole before any of it runs, and reads files as people save them", async () => {
    const start = { command: "session", args: { action: "start" } };
    const { details } = await cli.fails(
      "INVALID_ARGS",
      "batch",
      JSON.stringify([start, { command: "wait", args: { nap: 1 } }]),
    );
    assert.deepEqual([details.batch_index, details.batch_command], [1, "wait"]);
    assert.deepEqual((await cli.ok("session", "list")).sessions, []);
    await cli.fails("INVALID_ARGS", "batch", JSON.stringify(Array(65).fill({ command: "version" })));

    const entries = [{ command: "version" }, { command: "click", args: { ref_id: "@s1234:e1" } }, {
      command: "wait",
      args: { ms: 1 },
    }];
    const saved = "\ufeff" + JSON.stringify(entries, null, 2).replaceAll("\n", "\r\n");
    Deno.writeTextFileSync(sandbox.path("batch.json"), saved);
    for (
      const { results } of [
        await cli.ok("batch", "--file", "batch.json"),
        await cli.with({ stdin: saved }).ok("batch", "--stdin"),
      ]
    ) {
      assert.deepEqual(results.map(({ ok }) => ok), [true, false, true]);
    }
    const { stopped, not_started_entries } = await cli.ok("batch", JSON.stringify(entries), "--stop-on-error");
    assert.deepEqual([stopped, not_started_entries], [{ reason: "stop_on_error", index: 1 }, 1]);
  });

  await t.step("a session traces, exports a page in which its name stays text, ends and is collected", async () => {
    const { session_id: id } = await cli.ok("session", "start", "--name", "<script>alert(1)</script>");
    const inSession = cli.with({ env: { AGENT_DESKTOP_SESSION: id } });
    await inSession.ok("wait", 1);
    const { events } = await inSession.ok("trace", "show", "--event", "command.end");
    assert.deepEqual(events.map(({ command, ok }) => [command, ok]), [["wait", true]]);
    const page = Deno.readTextFileSync((await inSession.ok("trace", "export")).path);
    assert.ok(page.includes("&lt;script&gt;") && !page.includes("<script"));
    await inSession.fails("ACTION_FAILED", "trace", "export", "--out", "/dev/full/trace.html");
    await cli.fails("ACTION_FAILED", "wait", 1, "--trace", "/dev/full", "--trace-strict");
    const pipe = sandbox.path("pipe");
    await sandbox.output("mkfifo", pipe);
    await cli.fails("ACTION_FAILED", "wait", 1, "--trace", pipe, "--trace-strict");
    await inSession.ok("session", "end");
    assert.equal((await inSession.fails("INVALID_ARGS", "status")).details.kind, "session_ended");
    assert.deepEqual((await cli.ok("session", "gc")).removed, []);
    assert.deepEqual((await cli.ok("session", "gc", "--ended")).removed, [id]);
    assert.ok(!existsSync(join(sandbox.stateRoot, "sessions", id)));
  });
});
