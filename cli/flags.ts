import { globalArgs } from "../core/args.ts";
import { type ArgSchema, type CommandSpec, jsonSchemaOf } from "../core/command.ts";

export interface Flag {
  /** Without the hyphens. */
  long: string;
  short?: string;
  /** The argument's own name. */
  arg: string;
  schema: ArgSchema;
}

type FlagSource = Pick<CommandSpec, "args" | "positionals" | "flags" | "shortFlags" | "stdin">;

function switchFlag(long: string, description: string, short?: string): Flag {
  return { long, short, arg: long, schema: { type: "boolean", description } };
}

/** A command's own flags, for parsing, help and completions. */
export function flagsOf({ args, positionals = [], flags = {}, shortFlags = {}, stdin }: FlagSource): Flag[] {
  const own = Object.entries(jsonSchemaOf(args).properties)
    .filter(([arg]) => !positionals.includes(arg))
    .map(([arg, schema]) => ({ long: flags[arg] ?? arg.replaceAll("_", "-"), short: shortFlags[arg], arg, schema }));
  return stdin ? [...own, switchFlag("stdin", `Read ${stdin.arg} from standard input`)] : own;
}

export const GLOBAL_FLAGS: readonly Flag[] = [
  ...flagsOf({ args: globalArgs, shortFlags: { wait_for: "w", verbose: "v" } }),
  switchFlag("help", "Show help", "h"),
  switchFlag("version", "Show the version", "V"),
];
