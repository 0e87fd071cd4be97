import { z } from "zod";
import { invalidArgs } from "../platform/errors.ts";
import { changeArgs } from "./args.ts";
import type { Call } from "./call.ts";
import type { Origin } from "./daemon/protocol.ts";

// deno-fmt-ignore
export const CAPABILITIES = [
  "read", "input", "headed", "apps", "clipboard", "screenshot", "notifications", "shell", "browser", "model",
] as const;

export type Capability = (typeof CAPABILITIES)[number];

type Shape = z.ZodRawShape;
export type ArgsOf<S extends Shape> = z.output<z.ZodObject<S>>;

/** All that a door needs to parse a command, describe it and print its result. */
export interface CommandSpec<Name extends string = string, S extends Shape = Shape, Data = unknown> {
  /** One word, or two for a subcommand: `session start`. */
  name: Name;
  summary: string;
  /** Named as in a batch. On the command line `window_id` is `--window-id`. */
  args: S;
  /** The arguments that the command line gives by position. The last may be an array. */
  positionals?: readonly string[];
  /** Command-line names that differ from the argument's: `{ states: "state" }`. */
  flags?: Readonly<Record<string, string>>;
  shortFlags?: Readonly<Record<string, string>>;
  /** Numeric flags whose value may be left out, and what that means. */
  bareFlags?: Readonly<Record<string, number>>;
  /** Groups of arguments of which at most one may be given. */
  conflicts?: readonly (readonly string[])[];
  /** The text argument that `--stdin` fills, which may also start with a hyphen, and its limit. */
  stdin?: { arg: string; maxBytes: number };
  /** This subcommand runs when its group is named alone. */
  isDefault?: boolean;
  /** The result for `--output text` and MCP, where the general rendering would not read well. */
  text?(data: Data): string;
}

export interface Command<Name extends string = string, S extends Shape = Shape, Data = unknown>
  extends CommandSpec<Name, S, Data> {
  /** Whether it changes the desktop. If so, it goes through `applyChange` and takes `--expect` and `--unless`. */
  changes: boolean;
  /** `none` is for commands that only manage the tool itself. A handler asks for any more with `call.require`. */
  capability: Capability | "none";
  /** One of the person's controls: no tool, batch or library offers it. */
  forPerson?: boolean;
  /** It needs no daemon or display, and its handler reads only `call.origin`. */
  standalone?: boolean;
  /** It takes `--wait-for` and `--wait-for-gone`. */
  waits?: boolean;
  /** The call's deadline. Without it, that is `timeout_ms`, or five seconds. */
  timeoutMs?(args: ArgsOf<S>): number;
  /** In a batch, this runs before the preceding entry, and its result becomes `call.baseline`. */
  baseline?(call: Call, args: ArgsOf<S>): Promise<unknown>;
  run(call: Call, args: ArgsOf<S>): Data | Promise<Data>;
}

type Definition<Name extends string, S extends Shape, Data> = Omit<Command<Name, S, Data>, "changes">;

/** A command that leaves the desktop as it is. */
export function defineCommand<const Name extends string, S extends Shape, Data>(
  definition: Definition<Name, S, Data>,
): Command<Name, S, Data> {
  return { ...definition, changes: false };
}

/** A command that changes the desktop. */
export function defineChange<const Name extends string, S extends Shape, Data>(
  definition: Definition<Name, S, Data>,
): Command<Name, S & typeof changeArgs, Data> {
  const command = { ...definition, args: { ...definition.args, ...changeArgs }, changes: true };
  return command as unknown as Command<Name, S & typeof changeArgs, Data>;
}

/** A command that needs no daemon or display. */
export function defineStandalone<const Name extends string, S extends Shape, Data>(
  definition: CommandSpec<Name, S, Data> & { run(call: { origin: Origin }, args: ArgsOf<S>): Data | Promise<Data> },
): Command<Name, S, Data> {
  return { ...definition, changes: false, capability: "none", standalone: true };
}

const schemas = new WeakMap<Shape, z.ZodObject>();

function schemaOf(shape: Shape): z.ZodObject {
  if (!schemas.has(shape)) schemas.set(shape, z.strictObject(shape));
  return schemas.get(shape)!;
}

export interface ArgSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  items?: ArgSchema;
}

export interface ArgsSchema {
  type: "object";
  properties: Record<string, ArgSchema>;
  required?: string[];
}

const jsonSchemas = new WeakMap<Shape, ArgsSchema>();

/** The arguments as JSON Schema, from which flags, help, completions and tools are made. */
export function jsonSchemaOf(shape: Shape): ArgsSchema {
  if (!jsonSchemas.has(shape)) jsonSchemas.set(shape, z.toJSONSchema(schemaOf(shape), { io: "input" }) as ArgsSchema);
  return jsonSchemas.get(shape)!;
}

/** Checks arguments from any door and fills in the defaults. Null means left out. */
export function checkArgs<S extends Shape>(
  spec: Pick<CommandSpec<string, S>, "name" | "args" | "conflicts">,
  input: Readonly<Record<string, unknown>>,
): ArgsOf<S> {
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value != null));
  const suggestion = `agent-desktop ${spec.name} --help`;
  const clash = conflictIn(spec, given);
  if (clash) throw invalidArgs(`${clash.join(" and ")} cannot be used together`, { suggestion });
  const result = schemaOf(spec.args).safeParse(given);
  if (result.success) return result.data as ArgsOf<S>;
  const issue = result.error.issues[0]!;
  const message = issue.code === "unrecognized_keys"
    ? `Unknown argument ${JSON.stringify(issue.keys[0])}; ${spec.name} takes: ${Object.keys(spec.args).join(", ")}`
    : `${issue.path.join(".")}: ${issue.message}`;
  throw invalidArgs(message, { suggestion });
}

export function conflictIn(
  { conflicts = [] }: Pick<CommandSpec, "conflicts">,
  args: Readonly<Record<string, unknown>>,
): string[] | undefined {
  return conflicts.map((group) => group.filter((name) => args[name] !== undefined && args[name] !== false))
    .find((given) => given.length > 1);
}
