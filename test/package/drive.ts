import assert from "node:assert/strict";
import { join } from "node:path";
import { Cli, REPOSITORY, type Sandbox, StateFile } from "../support/mod.ts";

/** The product at `executable`, in the sandbox. Its daemons and its desktop end with the sandbox. */
export function installedCli(sandbox: Sandbox, executable: string[], env: Record<string, string>): Cli {
  const cli = new Cli({ executable, flags: [], env, cwd: sandbox.dir });
  sandbox.defer(async () => {
    await cli.raw("daemon", "stop", "--desktop", "shipped");
    await cli.raw("desktop", "stop", "shipped");
    await cli.raw("daemon", "stop");
  });
  return cli;
}

/** Starts a desktop and the GTK 3 fixture with this very build, operates it, and checks the app's own state. */
export async function drivesAnApp(sandbox: Sandbox, outside: Cli): Promise<{ cli: Cli; state: StateFile }> {
  await outside.ok("desktop", "start", "shipped");
  const cli = outside.with({ flags: ["--desktop", "shipped"] });
  const state = new StateFile(sandbox.path("fixture.json"));
  const script = join(REPOSITORY, "test", "fixtures", "gtk3.py");
  await cli.ok("launch", "/usr/bin/python3", "--arg", script, "--arg", state.statePath, "--timeout", 60_000);
  await cli.ok("wait", "--text", "Idle", "--app", "fixture-gtk3");
  const { text, snapshot_id } = await cli.ok("read", "--app", "fixture-gtk3");
  await cli.ok("click", `@${snapshot_id}:e${/\[(\d+)\] button "Press"/.exec(text)![1]}`, "--timeout-ms", 30_000);
  await cli.with({ stdin: "Zoë 你好" }).ok("set-value", "textfield:Name", "--stdin", "--timeout-ms", 30_000);
  await state.becomes({ presses: 1, name: "Zoë 你好" });
  assert.match((await cli.ok("read")).text, /Pressed 1/);
  return { cli, state };
}
