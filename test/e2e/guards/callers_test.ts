import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { startDesktop } from "../../support/mod.ts";
import { atTerminal, inTerminal } from "../../support/terminal.ts";
import { writePolicy } from "./support.ts";

const AGENT = "import subprocess, sys\nsubprocess.run(sys.argv[2:])";

Deno.test("who is calling", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { cli } = desktop;
  const press = ["click", "button:Press", ...app.scope];
  const scripted = (script) => {
    Deno.writeTextFileSync(desktop.path(script), AGENT);
    return cli.with({ executable: ["/usr/bin/python3", script, "marker-5c1e", ...cli.options.executable] });
  };

  await t.step("two scripts of one interpreter are two callers, and their arguments are never recorded", async () => {
    writePolicy(desktop, '[[revoke]]\ncapability = "input"\ncaller = "barred"');
    assert.equal((await scripted("barred.py").run(...press)).error?.code, "POLICY_DENIED");
    assert.ok(!(await scripted("barred.py").ok("policy", "show")).granted.includes("input"));
    await scripted("welcome.py").ok(...press);
    await app.becomes({ presses: 1 });
    const { rows } = await cli.ok("ledger", "show");
    assert.match(rows.at(-1).caller, /python[\d.]* welcome\.py$/);
  });

  await t.step("a terminal that an agent has marked as its own is not the person's", async () => {
    for (const mark of ["GEMINI_CLI", "AGENT_DESKTOP_AGENT_ID"]) {
      const { stdout } = await inTerminal(cli.with({ env: { [mark]: "1" } }), "policy", "grant", "browser").finish();
      assert.equal(JSON.parse(stdout).error?.details.kind, "needs_person");
    }
    await cli.fails("POLICY_DENIED", "policy", "check", "browser");
    await atTerminal(cli, "policy", "grant", "browser");
  });

  await t.step("without the shell capability, only a file that a change has written has a hash", async () => {
    Deno.writeTextFileSync(desktop.path("pin"), "1234");
    const hash = createHash("sha256").update("1234").digest("hex");
    assert.equal((await cli.ok("verify", "file=pin")).conditions[0].evidence.sha256, hash);
    writePolicy(desktop, '[[revoke]]\ncapability = "shell"');
    const attempts = [
      ["verify", "file=pin"],
      [...press, "--unless", "file=pin"],
      [...press, "--expect", "file=pin", "--timeout-ms", 2000],
    ];
    for (const attempt of attempts) assert.doesNotMatch((await cli.run(...attempt)).stdout, /sha256/);
    assert.doesNotMatch((await cli.run("ledger", "show")).stdout, new RegExp(hash));
    const { expectations } = await cli.ok(...press, "--expect", `file=${app.statePath}`, "--timeout-ms", 60_000);
    assert.match(expectations[0].evidence.sha256, /^[0-9a-f]{64}$/);
  });
});
