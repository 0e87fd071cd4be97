/** The built CLI, daemon and C library, beyond the conformance suite. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../support/cli.ts";
import { eventually } from "../support/wait.ts";
import { PRODUCT, Session, UNDER_WINE, windowsPath, windowsProgram, WORK } from "./rig.ts";

const FIXTURE = ["--app", "fixture"];

Deno.test("the product on Windows", async (test) => {
  await using session = new Session();
  const { cli, folder } = session;
  const app = await session.fixture();

  await test.step("the C library starts the daemon and finishes a task, on eight threads", async () => {
    const env = {
      ...session.env,
      AGENT_DESKTOP_BIN: windowsPath(join(WORK, "launcher.exe")),
      LAUNCHER_COMMAND: PRODUCT.map((word) => `"${word}"`).join(" "),
    };
    const { exit, stderr } = await windowsProgram(join(WORK, "task.exe"), ["fixture"], env).finish();
    assert.equal(exit, 0, stderr);
    await app.becomes({ name: "From C é", notes: '"a\\b"}', presses: 1, marks: 1 });
  });

  // Windows' own Notepad has other dialogs, and restores the person's documents.
  await test.step({
    name: "Notepad is launched, typed in and saved, without --headed",
    ignore: !UNDER_WINE,
    async fn() {
      const [file, notepad] = [join(folder, "note.txt"), ["--app", "notepad"]];
      session.endLater((await cli.ok("launch", "notepad")).pid);
      const typed = await cli.ok("type", "textfield:*", "Dear diary,\nall is well.", ...notepad);
      assert.equal(typed.disposition.delivery, "delivered_verified");
      await cli.ok("press", "ctrl+s", "--expect", "window=Save As", ...notepad);
      await cli.ok("set-value", "textfield:File name", windowsPath(file), ...notepad);
      await cli.ok("click", "button:Save", "--expect", `file=${windowsPath(file)}`, ...notepad);
      await eventually(() => assert.equal(Deno.readTextFileSync(file), "Dear diary,\r\nall is well."));
      await cli.ok("close-app", "notepad");
    },
  });

  await test.step("the state folder is private, and one that is open to others is refused", async () => {
    assert.equal((await cli.ok("status")).state_root_privacy.ok, true);
    if (!UNDER_WINE) return;
    // Wine makes a folder's access list from its mode.
    Deno.chmodSync(join(folder, "state"), 0o777);
    await cli.fails("PERM_DENIED", "click", "button:Press", ...FIXTURE);
    Deno.chmodSync(join(folder, "state"), 0o700);
  });

  await test.step("a pause, a revoked grant and a pending approval each stop a change", async () => {
    const policy = join(folder, ".config", "agent-desktop", "policy.toml");
    await cli.ok("pause");
    await cli.fails("PAUSED", "click", "button:Press", ...FIXTURE);
    Deno.removeSync(join(policy, "..", "paused"));
    await cli.ok("policy", "set", "ask_before_input", "true");
    await cli.fails("APPROVAL_REQUIRED", "click", "button:Press", ...FIXTURE);
    await cli.ok("policy", "revoke", "input", ...FIXTURE);
    await cli.fails("POLICY_DENIED", "click", "button:Press", ...FIXTURE);
    Deno.removeSync(policy);
    app.has({ presses: 1 });
  });

  await test.step("two daemons take turns at one app, and each keeps a sound ledger", async () => {
    const other = cli.with({ env: { AGENT_DESKTOP_HOME: windowsPath(join(folder, "other")) } });
    const click = ["click", "button:Press", "--timeout-ms", 60_000, ...FIXTURE];
    try {
      await Promise.all([cli, other, cli, other].map((each) => each.ok(...click)));
    } finally {
      await other.ok("daemon", "stop");
    }
    await app.becomes({ presses: 5 });
    const { rows } = await cli.ok("ledger", "show", "--action", "click", "--app", "fixture");
    assert.equal(rows.filter(({ outcome }: Json) => outcome !== "fail").length, 3, JSON.stringify(rows));
    await cli.ok("ledger", "verify");
  });

  await test.step("a session's ref and trace outlive the daemon", async () => {
    const { session_id } = await cli.ok("session", "start");
    const traced = cli.with({ flags: ["--session", session_id] });
    const { match } = await traced.ok("find", "--name", "Twin", "--last", ...FIXTURE);
    await cli.ok("daemon", "stop");
    await traced.ok("click", match.ref_id);
    await app.becomes({ twins: [0, 1] });
    await traced.ok("trace", "export", "--out", "trace.html");
    assert.ok(existsSync(join(folder, "trace.html")));
  });
});
