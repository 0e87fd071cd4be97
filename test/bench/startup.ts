/** What a CLI call costs beyond starting Deno. */
import { EXECUTABLE, Sandbox } from "../support/mod.ts";
import { type Bench, median, timed } from "./bench.ts";

export default async function (bench: Bench): Promise<void> {
  await using sandbox = new Sandbox();
  Deno.writeTextFileSync(sandbox.path("empty.js"), "");
  await sandbox.cli.ok("daemon", "start");
  const run = (command: string, ...args: string[]): Promise<number> =>
    timed(() => {
      const { success } = new Deno.Command(command, { args, env: sandbox.env, clearEnv: true, cwd: sandbox.dir })
        .outputSync();
      if (!success) throw new Error(`${command} failed`);
    });
  const [empties, calls]: [number[], number[]] = [[], []];
  for (let round = 0; round < 41; round++) {
    empties.push(await run(Deno.execPath(), "run", "empty.js"));
    calls.push(await run(EXECUTABLE, "daemon", "status"));
  }
  const [empty, call] = [median(empties), median(calls)];
  bench.table("A whole process (ms)", ["An empty Deno script", "`daemon status`, daemon running"], [[empty, call]]);
  bench.target(
    "A CLI call takes at most 1.3x an empty Deno script",
    `${(call / empty).toFixed(2)}x`,
    call / empty <= 1.3,
  );
}
