import assert from "node:assert/strict";
import type { Cli, Json } from "./cli.ts";
import { Program } from "./program.ts";

/** Starts a command at a terminal, which `script` provides. What is written to its input is typed there. */
export function inTerminal(cli: Cli, ...args: string[]): Program {
  const line = cli.argv(...args).map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  return new Program(["script", "--quiet", "--command", line, "/dev/null"], { ...cli.options, keepStdin: true });
}

/** Runs a command as the person would. Gives its `data`. */
export async function atTerminal(cli: Cli, ...args: string[]): Promise<Json> {
  const { stdout } = await inTerminal(cli, ...args).finish();
  const envelope = JSON.parse(stdout);
  assert.ok(envelope.ok, stdout);
  const coverage = Deno.env.get("AGENT_DESKTOP_COVERAGE");
  if (coverage) Deno.writeTextFileSync(coverage, `${args.slice(0, 2).join(" ")}\n`, { append: true });
  return envelope.data;
}
