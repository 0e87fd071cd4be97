/** What a CLI call costs beyond starting its runtime. */
import { join } from "node:path";
import { EXECUTABLE, REPOSITORY, Sandbox } from "../support/mod.ts";
import { type Bench, median, timed } from "./bench.ts";

const ROUNDS = 41;
/** The calls that find no daemon take longer, and have no target to settle. */
const SLOW_ROUNDS = 11;

export default async function (bench: Bench): Promise<void> {
  await using sandbox = new Sandbox();
  Deno.writeTextFileSync(sandbox.path("empty.js"), "");
  const run = ([command, ...args]: readonly string[]): Promise<number> =>
    timed(() => {
      const { success } = new Deno.Command(command!, { args, env: sandbox.env, clearEnv: true, cwd: sandbox.dir })
        .outputSync();
      if (!success) throw new Error(`${command} ${args.join(" ")} failed`);
    });
  /** The median of each, run in turn. */
  const interleaved = async (rounds: number, ...commands: (readonly string[])[]): Promise<number[]> => {
    const times = commands.map((): number[] => []);
    for (let round = 0; round < rounds; round++) {
      for (const [index, command] of commands.entries()) times[index]!.push(await run(command));
    }
    return times.map(median);
  };

  const ours = (...args: string[]): string[] => [EXECUTABLE, ...args];
  const [version, help, skill, first] = await interleaved(
    SLOW_ROUNDS,
    ours("version"),
    ours("--help"),
    ours("skills", "get", "desktop"),
    ours("daemon", "status"),
    ours("daemon", "stop"),
  );
  await sandbox.cli.ok("daemon", "start");
  const [empty, call, emptyNode, launcher] = await interleaved(
    ROUNDS,
    [Deno.execPath(), "run", "empty.js"],
    ours("daemon", "status"),
    ["node", "empty.js"],
    ["node", join(REPOSITORY, "dist", "launcher.cjs"), "daemon", "status"],
  );
  bench.table("A whole process", ["Process", "Daemon", "ms"], [
    ["An empty Deno script", "", empty!],
    ["`daemon status`", "running", call!],
    ["An empty Node script", "", emptyNode!],
    ["`daemon status` through the npm launcher", "running", launcher!],
    ["`daemon status`, the first call", "started by it", first!],
    ["`version`", "none", version!],
    ["`--help`", "none", help!],
    ["`skills get desktop`", "none", skill!],
  ]);
  const ratio = call! / empty!;
  bench.target("A CLI call takes at most 1.3x an empty Deno script", `${ratio.toFixed(2)}x`, ratio <= 1.3);
}
