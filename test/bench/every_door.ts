/** One way to time a call through each door. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { flagsOf } from "../../cli/flags.ts";
import { findCommand } from "../../core/commands/table.ts";
import { connectStdio } from "../e2e/doors/clients.ts";
import { type Cli, type Desktop, EXECUTABLE, Program, REPOSITORY } from "../support/mod.ts";
import { timed } from "./bench.ts";

export type Args = Record<string, unknown>;

/** Makes a call that must succeed, and gives its time in ms. */
export type Door = (command: string, args: Args) => Promise<number>;

const DIST = join(REPOSITORY, "dist");
/** Linux allows no longer argument. */
const MAX_WORD_BYTES = 128 * 1024;

export function argvOf(name: string, args: Args): string[] {
  const command = findCommand(name);
  const flags = flagsOf(command).flatMap(({ arg, long }) =>
    [args[arg] ?? []].flat().map((value) => value === true ? `--${long}` : `--${long}=${value}`)
  );
  const positionals = (command.positionals ?? []).flatMap((arg) =>
    arg === "commands_json" ? JSON.stringify(args[arg]) : args[arg] ?? []
  );
  const words = [...name.split(" "), ...flags, "--", ...positionals.map(String)];
  assert.ok(words.every((word) => word.length < MAX_WORD_BYTES));
  return words;
}

function commandLine(cli: Cli): Door {
  return (command, args) => timed(() => cli.ok(...argvOf(command, args)));
}

/** A program that speaks as door.c does. */
function library(desktop: Desktop, cli: Cli, command: string[]): Door {
  const { child } = desktop.own(new Program(command, { ...cli.options, keepStdin: true }));
  const lines = createInterface({ input: child.stdout! })[Symbol.asyncIterator]();
  return async (name, args) => {
    child.stdin!.write(`${name}\n${JSON.stringify(args)}\n`);
    const { value } = await lines.next();
    assert.ok(Number(value) > 0, `${name} failed: ${value}`);
    return Number(value);
  };
}

/** The doors by name, each having made its first call, and the MCP server's process id. */
export async function openDoors(
  desktop: Desktop,
  env: Record<string, string> = {},
): Promise<{ doors: Record<string, Door>; mcpPid: number }> {
  const cli = desktop.outside.with({ env: { AGENT_DESKTOP_DESKTOP: desktop.name, ...env } });
  const [lib, program] = [join(DIST, "lib"), desktop.path(`door-${crypto.randomUUID()}`)];
  const linking = ["-I", lib, "-L", lib, `-Wl,-rpath,${lib}`, "-lagent_desktop_ffi"];
  await desktop.output("cc", "-O2", "-o", program, join(import.meta.dirname!, "door.c"), ...linking);
  const mcp = desktop.own(await connectStdio("2.x, stateless", cli));
  const script = [join(import.meta.dirname!, "door.mjs"), join(DIST, "mod.js"), EXECUTABLE];
  const doors: Record<string, Door> = {
    C: library(desktop, cli, [program]),
    TypeScript: library(desktop, cli, ["node", ...script]),
    MCP: (command, args) =>
      timed(async () => {
        const { isError, text } = await mcp.call(command.replace(/[ -]/g, "_"), args);
        assert.ok(!isError, text);
      }),
    CLI: commandLine(cli),
    npm: commandLine(cli.with({ executable: ["node", join(DIST, "launcher.js")] })),
  };
  for (const door of Object.values(doors)) await door("version", {});
  return { doors, mcpPid: mcp.pid };
}
