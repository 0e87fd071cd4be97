/** Turns a command line into a request. Values are only converted here; the command's schema judges them. */
import { parseArgs } from "node:util";
import { type Globals, surfaceArg, SURFACES } from "../core/args.ts";
import { type ArgSchema, conflictIn, jsonSchemaOf } from "../core/command.ts";
import { CLI_COMMANDS, type CliCommand } from "./commands.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS } from "./flags.ts";

export interface Invocation {
  kind: "command";
  command: CliCommand;
  args: Record<string, unknown>;
  globals: Globals;
  fromStdin: boolean;
}

export type ParsedArgv =
  | Invocation
  /** `topic` is a command, a group of subcommands, or empty. */
  | { kind: "help"; topic: string }
  | { kind: "version" }
  | { kind: "unparseable"; topic: string; message: string; asText: boolean };

class Unparseable extends Error {}

/** Put before text that starts with a hyphen, so that it is not taken for flags. No real argument can hold a NUL. */
const LITERAL = "\0";

interface Scan {
  options: { flag?: Flag; rawName: string; value?: string }[];
  positionals: string[];
}

function scan(argv: readonly string[], flags: readonly Flag[]): Scan {
  const options = Object.fromEntries(flags.map(({ long, short, schema }) => {
    const type = schema.type === "boolean" ? "boolean" as const : "string" as const;
    return [long, { type, multiple: true, ...short && { short } }];
  }));
  const { values, positionals } = parseArgs({ args: [...argv], options, strict: false, allowPositionals: true });
  return {
    options: Object.entries(values).flatMap(([name, given]) =>
      [given].flat().map((value) => ({
        flag: flags.findLast(({ long }) => long === name),
        rawName: `${name.length === 1 ? "-" : "--"}${name}`,
        value: typeof value === "string" ? unmark(value) : undefined,
      }))
    ),
    positionals: positionals.map(unmark),
  };
}

function unmark(text: string): string {
  return text.startsWith(LITERAL) ? text.slice(1) : text;
}

function prepare(argv: readonly string[], command: CliCommand, flags: readonly Flag[]): string[] {
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  const isFlag = (arg: string): boolean =>
    flags.some(({ long, short }) => arg.split("=")[0] === `--${long}` || (short && arg === `-${short}`));
  return argv.map((arg, index) => {
    if (index >= end || !arg.startsWith("-")) return arg;
    const bare = command.bareFlags?.[arg.slice(2)];
    if (typeof bare === "number" && !/^\d+$/.test(argv[index + 1] ?? "")) return `${arg}=${bare}`;
    return command.stdin && !isFlag(arg) ? LITERAL + arg : arg;
  });
}

function convert(text: string, name: string, { type, minimum = -1 }: ArgSchema): unknown {
  if (name === "--surface" && !surfaceArg.safeParse(text).success) {
    throw new Unparseable(`Unknown surface ${JSON.stringify(text)}; use one of: ${SURFACES.join(", ")}`);
  }
  if (type !== "integer" && type !== "number") return text;
  const number = /^[-+]?[\d.]+(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
  if (!(type === "integer" ? Number.isInteger(number) : Number.isFinite(number)) || (number < 0 && minimum >= 0)) {
    const wanted = `${minimum >= 0 ? "a non-negative" : "a"} ${type === "integer" ? "whole number" : "number"}`;
    throw new Unparseable(`${name} needs ${wanted}, not ${JSON.stringify(text)}`);
  }
  return number;
}

function assign(values: Record<string, unknown>, arg: string, name: string, schema: ArgSchema, text?: string): void {
  if (schema.type === "boolean") {
    if (text !== undefined) throw new Unparseable(`${name} takes no value`);
    values[arg] = true;
  } else if (text === undefined) throw new Unparseable(`${name} needs a value`);
  else if (schema.type === "array") ((values[arg] ??= []) as unknown[]).push(convert(text, name, schema.items ?? {}));
  else if (arg in values) throw new Unparseable(`${name} is given twice`);
  else values[arg] = convert(text, name, schema);
}

/** `words` are those of the command's name that were typed. */
function parseCommand(command: CliCommand, words: readonly string[], argv: readonly string[]): ParsedArgv {
  const own = flagsOf(command);
  const flags = [...GLOBAL_FLAGS, ...own];
  const { options, positionals } = scan(prepare(argv, command, flags), flags);
  if (options.some(({ flag }) => flag?.long === "help")) return { kind: "help", topic: command.name };
  if (options.some(({ flag }) => flag?.long === "version")) return { kind: "version" };

  if (words.some((word) => word !== positionals.shift())) throw new Unparseable("Put the flags after the command");

  const given: Record<string, unknown> = {};
  const globals: Record<string, unknown> = {};
  for (const { flag, rawName, value } of options) {
    if (!flag) throw new Unparseable(`Unknown flag ${rawName}`);
    assign(own.includes(flag) ? given : globals, flag.arg, `--${flag.long}`, flag.schema, value);
  }
  const { stdin, ...args } = given;
  const { properties, required = [] } = jsonSchemaOf(command.args);
  const names = command.positionals ?? [];
  positionals.forEach((value, index) => {
    const arg = names[index] ?? names.find((name) => properties[name]!.type === "array");
    // The surplus may be part of a secret that was not quoted, so it is not repeated.
    if (!arg) {
      throw new Unparseable(`Too many arguments: ${command.name} takes ${names.length}. Quote text with spaces`);
    }
    assign(args, arg, `<${arg}>`, properties[arg]!, value);
  });

  const spelled = (arg: string): string => {
    const flag = flags.findLast((candidate) => candidate.arg === arg);
    return flag && !names.includes(arg) ? `--${flag.long}` : `<${arg}>`;
  };
  const piped = stdin ? command.stdin?.arg : undefined;
  if (piped && piped in args) throw new Unparseable(`--stdin and ${spelled(piped)} cannot be used together`);
  const missing = required.find((arg) => !(arg in args) && arg !== piped);
  if (missing) throw new Unparseable(`${spelled(missing)} is missing`);
  const clash = conflictIn(command, args) ?? conflictIn({ conflicts: [["wait_for", "wait_for_gone"]] }, globals);
  if (clash) throw new Unparseable(`${clash.map(spelled).join(" and ")} cannot be used together`);
  if (!globals.debug !== !globals.screenshot) throw new Unparseable("--debug and --screenshot need each other");
  return { kind: "command", command, args, globals, fromStdin: piped !== undefined };
}

export function parseArgv(argv: readonly string[]): ParsedArgv {
  const { options, positionals: [first, second] } = scan(argv, GLOBAL_FLAGS);
  const has = (long: string): boolean => options.some(({ flag }) => flag?.long === long);
  const group = CLI_COMMANDS.filter(({ name }) => name.split(" ")[0] === first);
  const named = group.find(({ name }) => name === `${first} ${second}`);
  const command = named ??
    group.find(({ name, isDefault }) => name === first || (isDefault && second === undefined && !has("help")));
  const topic = command?.name ?? (group.length > 0 ? first! : "");
  try {
    if (command) return parseCommand(command, named ? [first!, second!] : [first!], argv);
    if (first === "help") return parseArgv([...argv.toSpliced(argv.indexOf(first), 1), "--help"]);
    if (first !== undefined && group.length === 0) throw new Unparseable(`Unknown command ${JSON.stringify(first)}`);
    if (has("version")) return { kind: "version" };
    const unknown = options.find(({ flag }) => !flag);
    if (has("help") || (!first && !unknown)) return { kind: "help", topic };
    if (!first) throw new Unparseable(`Unknown flag ${unknown!.rawName}`);
    throw new Unparseable(`${topic} needs one of: ${group.map(({ name }) => name.split(" ")[1]).join(", ")}`);
  } catch (error) {
    if (!(error instanceof Unparseable)) throw error;
    const asText = options.some(({ flag, value }) => flag?.long === "output" && value === "text");
    return { kind: "unparseable", topic, message: error.message, asText };
  }
}
