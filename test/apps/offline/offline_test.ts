import assert from "node:assert/strict";
import { join } from "node:path";
import { Program, REPOSITORY } from "../../support/mod.ts";

Deno.test("with default settings, no command tries to use the network", async () => {
  const script = [Deno.execPath(), "run", "-A", "--cached-only", join(import.meta.dirname, "every_command.ts")];
  const command = ["unshare", ...Deno.uid() === 0 ? [] : ["--map-current-user"], "--net", ...script];
  const env = { ...Deno.env.toObject(), DENO_NO_UPDATE_CHECK: "1" };
  // Nothing can be downloaded in there.
  await import("../../../cli/commands.ts");
  const { exit, stderr } = await new Program(command, { env, cwd: REPOSITORY }).finish(
    300_000,
  );
  assert.equal(exit, 0, stderr);
});
