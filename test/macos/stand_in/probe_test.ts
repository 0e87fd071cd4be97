import assert from "node:assert/strict";
import { join } from "node:path";
import { REPOSITORY } from "../../support/cli.ts";
import { until } from "../../support/wait.ts";
import { StandIn } from "./stage.ts";

Deno.test("the back end, called directly", async (test) => {
  await using standIn = await StandIn.start();
  const { app } = await standIn.launch("Fixture");
  const command = [Deno.execPath(), "run", "-A", "--no-check", join(import.meta.dirname!, "probe.ts")];
  const probe = (what: string, env = {}) =>
    standIn.sandbox.spawn([...command, what, "", "a b"], {
      cwd: REPOSITORY,
      env: { ...standIn.cli.options.env, ...env },
    });

  await test.step("an observer hears of a change", async () => {
    const watcher = probe("watch");
    await until("the watcher to hear", () => (app.changed(), !watcher.running));
    assert.equal(await watcher.exited, 0, watcher.stderr);
  });

  await test.step("a process's arguments and ancestors are read", async () => {
    const [self, parent] = JSON.parse((await probe("chain").finish()).stdout);
    assert.deepEqual([self.args, parent.pid], [[...command, "chain", "", "a b"], Deno.pid]);
  });

  await test.step("the ledger catches a leak and a second release", async () => {
    const STAND_IN_LOG = standIn.sandbox.path("misbehaved.log");
    await probe("misbehave", { STAND_IN_LOG }).finish();
    assert.match(
      Deno.readTextFileSync(STAND_IN_LOG),
      /does not own\n.*leaked a result of CFStringCreateWithCharacters/,
    );
  });
  await standIn.cli.ok("list-windows");
});
