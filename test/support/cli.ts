import assert from "node:assert/strict";
import { join } from "node:path";
import { type Outcome, Program, type ProgramOptions } from "./program.ts";

export const REPOSITORY = join(import.meta.dirname!, "..", "..");
export const EXECUTABLE = join(REPOSITORY, "dist", "agent-desktop");

/** Whatever a reply holds. Assertions check its shape. */
export type Json = ReturnType<typeof JSON.parse>;

export interface Reply extends Outcome {
  ok: boolean;
  version: string;
  command: string;
  data: Json;
  error: Json;
}

export interface CliOptions extends ProgramOptions {
  /** What runs the product. */
  executable: readonly string[];
  /** Global flags, put before each command. */
  flags: readonly string[];
}

type Args = (string | number)[];

/** Runs the built product as a user would. */
export class Cli {
  constructor(readonly options: CliOptions) {}

  /** A copy with more flags or environment, or with other input or another directory. */
  with({ env, flags = [], ...rest }: Partial<CliOptions>): Cli {
    const { options } = this;
    return new Cli({ ...options, ...rest, env: { ...options.env, ...env }, flags: [...options.flags, ...flags] });
  }

  argv(...args: Args): string[] {
    return [...this.options.executable, ...this.options.flags, ...args.map(String)];
  }

  /** Starts it without waiting, for a server or a call to interrupt. The caller disposes of it. */
  spawn(...args: Args): Program {
    return new Program(this.argv(...args), this.options);
  }

  /** Its output as it is, for what is not an envelope. */
  async raw(...args: Args): Promise<Outcome> {
    const outcome = await this.spawn(...args).finish();
    const coverage = Deno.env.get("AGENT_DESKTOP_COVERAGE");
    if (coverage && outcome.exit === 0) Deno.writeTextFileSync(coverage, `${commandWords(args)}\n`, { append: true });
    return outcome;
  }

  /** The envelope, together with the exit status and the output. */
  async run(...args: Args): Promise<Reply> {
    const outcome = await this.raw(...args);
    assert.match(outcome.stdout, /^\{.*\}\r?\n$/s, `${args.join(" ")} gave no envelope: ${JSON.stringify(outcome)}`);
    return { ...JSON.parse(outcome.stdout), ...outcome };
  }

  /** The `data` of a call that must succeed. */
  async ok(...args: Args): Promise<Json> {
    const reply = await this.run(...args);
    assert.ok(reply.ok && reply.exit === 0, `${args.join(" ")} failed: ${reply.stdout}${reply.stderr}`);
    return reply.data;
  }

  /** The `error` of a call that must fail with this code. */
  async fails(code: string, ...args: Args): Promise<Json> {
    const reply = await this.run(...args);
    assert.ok(reply.error?.code === code && reply.exit !== 0, `${args.join(" ")} gave no ${code}: ${reply.stdout}`);
    return reply.error;
  }
}

const VALUED_GLOBALS = /^(-w|--(session|agent-id|trace|wait-for|wait-for-gone|wait-timeout|desktop|output))$/;

/** The command, then the next word where that could be a subcommand: "session start", but also "press tab". */
function commandWords(args: Args): string {
  const words = args.map(String);
  const at = words.findIndex((word, index) => !word.startsWith("-") && !VALUED_GLOBALS.test(words[index - 1] ?? ""));
  if (at < 0) return "";
  return /^[a-z][a-z-]*$/.test(words[at + 1] ?? "") ? `${words[at]} ${words[at + 1]}` : words[at]!;
}
