/** From a parsed command line to what is printed. The daemon and the caller's own process share this. */
import type { Globals } from "../core/args.ts";
import type { Answer, Printout, Request } from "../core/daemon/protocol.ts";
import { failure } from "../core/envelope.ts";
import { renderText } from "../core/render.ts";
import { VERSION } from "../core/version.ts";
import { DesktopError, invalidArgs } from "../platform/errors.ts";
import type { Invocation, ParsedArgv } from "./argv.ts";
import { help } from "./help.ts";

export function printoutOf({ envelope, text }: Answer, { output }: Globals): Printout {
  const shown = output === "text" ? text ?? renderText(envelope) : JSON.stringify(envelope);
  return { stdout: shown + "\n", exit: envelope.ok ? 0 : 1 };
}

export function printoutOfError(command: string, thrown: unknown, globals: Globals): Printout {
  return printoutOf({ envelope: failure(command, DesktopError.from(thrown)) }, globals);
}

export function printoutWithoutCommand(parsed: Exclude<ParsedArgv, Invocation>): Printout {
  if (parsed.kind === "help") return { stdout: help(parsed.topic) + "\n", exit: 0 };
  if (parsed.kind === "version") return { stdout: `agent-desktop ${VERSION}\n`, exit: 0 };
  const error = invalidArgs(parsed.message, { suggestion: `agent-desktop ${parsed.topic} --help`.replace("  ", " ") });
  return { ...printoutOfError(parsed.topic || "unknown", error, { output: parsed.asText ? "text" : "json" }), exit: 2 };
}

export async function invoke(
  { command, args, globals, fromStdin }: Invocation,
  readStdin: (maxBytes: number) => Promise<string>,
  run: (request: Request, wantsText: boolean) => Promise<Answer>,
): Promise<Printout> {
  const began = performance.now();
  if (fromStdin) {
    try {
      args = { ...args, [command.stdin!.arg]: await readStdin(command.stdin!.maxBytes), from_stdin: true };
    } catch (error) {
      return printoutOfError(command.name, invalidArgs((error as Error).message), globals);
    }
  }
  const answer = await run({ command: command.name, args, globals }, globals.output === "text");
  const outcome = answer.envelope.ok ? "ok" : answer.envelope.error.code;
  const log = `agent-desktop: ${command.name}: ${outcome} in ${(performance.now() - began).toFixed(1)} ms\n`;
  return { ...printoutOf(answer, globals), stderr: globals.verbose ? log : undefined };
}
