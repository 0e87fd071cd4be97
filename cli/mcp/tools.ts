/** The command table as tools for a model. The library offers these too, so nothing here knows of MCP's SDK. */
import { changeArgs, scopeArgs } from "../../core/args.ts";
import { type Command, jsonSchemaOf } from "../../core/command.ts";
import { ALL_COMMANDS } from "../../core/commands/table.ts";
import type { Request } from "../../core/daemon/protocol.ts";
import { invalidArgs } from "../../platform/errors.ts";
import { withBoundedPictures } from "./pictures.ts";

export interface DesktopTool {
  name: string;
  description: string;
  /** JSON Schema, always with a plain object at its root. */
  inputSchema: { type: "object"; properties: Record<string, object>; required?: string[]; additionalProperties: false };
  annotations: { readOnlyHint: boolean };
}

// deno-fmt-ignore
const EVERYDAY = [
  "read", "find", "click", "type", "set-value", "select", "check", "scroll", "press", "menu", "wait", "launch",
  "list-windows", "look", "batch",
];

/** The rules explain these once, so the short list does not describe them in every tool. */
const EXPLAINED = new Set([...Object.keys({ ...scopeArgs, ...changeArgs }), "timeout_ms"]);

/** Limits that the daemon checks anyway, and that cost a model tokens to read. */
const LIMITS = new Set(["minimum", "maximum", "minLength", "maxLength", "maxItems", "pattern", "propertyNames"]);

/** The command line takes these as a string of JSON, which a model would have to escape twice. */
const BATCH_ENTRIES = {
  type: "array",
  items: {
    type: "object",
    properties: { command: { type: "string" }, args: { type: "object", additionalProperties: true } },
    required: ["command"],
  },
};

/** These manage the tool itself, and a batch refuses them. */
export const OUTSIDE_BATCHES = /^(cursor-overlay|daemon) /;

export const AGENT_COMMANDS: readonly Command[] = ALL_COMMANDS.filter(({ forPerson }) => !forPerson);

function toolName({ name }: Command): string {
  return `desktop_${name.replace(/[ -]/g, "_")}`;
}

/** A screenshot and the like may write a file, which a client must not approve unseen as a mere read. */
function onlyReads({ changes, capability, standalone, args }: Command): boolean {
  const writesFile = "output_path" in args || "out" in args;
  return !changes && !writesFile && (capability === "read" || (standalone === true && !("dir" in args)));
}

function toolOf(command: Command): DesktopTool {
  const { properties: own, required } = jsonSchemaOf(command.args);
  const properties = command.name === "batch" ? { ...own, commands_json: BATCH_ENTRIES } : own;
  return {
    name: toolName(command),
    description: command.summary,
    inputSchema: { type: "object", properties, ...(required && { required }), additionalProperties: false },
    annotations: { readOnlyHint: onlyReads(command) },
  };
}

function signature({ name, args, positionals = [] }: Command): string {
  const needed = new Set([...positionals, ...jsonSchemaOf(args).required ?? []]);
  return needed.size ? `${name}(${[...needed].join(",")})` : name;
}

function shortToolOf(command: Command): DesktopTool {
  const tool = toolOf(command);
  const properties = Object.entries(tool.inputSchema.properties).map(([arg, schema]) => {
    const kept = (key: string, value: unknown): unknown =>
      LIMITS.has(key) || (key === "description" && EXPLAINED.has(arg)) ? undefined : value;
    return [arg, JSON.parse(JSON.stringify(schema, kept))];
  });
  const others = (): string =>
    AGENT_COMMANDS.filter(({ name }) => !EVERYDAY.includes(name) && !OUTSIDE_BATCHES.test(name)).map(signature).join(
      "; ",
    );
  return {
    ...tool,
    description: command.name === "batch"
      ? `${tool.description}. It also reaches these; an unknown argument's error lists the valid ones: ${others()}`
      : tool.description,
    inputSchema: { ...tool.inputSchema, properties: Object.fromEntries(properties) },
  };
}

/** The everyday tools. `desktop_batch` reaches every other command. */
export const desktopTools: readonly DesktopTool[] = EVERYDAY
  .flatMap((name) => AGENT_COMMANDS.filter((command) => command.name === name))
  .map(shortToolOf);

/** One tool for each command. */
export const allDesktopTools: readonly DesktopTool[] = AGENT_COMMANDS.map(toolOf);

const BY_TOOL = new Map(AGENT_COMMANDS.map((command) => [toolName(command), command]));

/** The request that a model's tool call stands for. The daemon checks the arguments, which cannot set global flags. */
export function desktopRequest(tool: string, args: Request["args"] = {}): Request {
  const command = BY_TOOL.get(tool);
  if (command) return withBoundedPictures({ command: command.name, args });
  throw invalidArgs(`There is no tool ${JSON.stringify(tool)}`, {
    suggestion: `Use one of: ${desktopTools.map(({ name }) => name).join(", ")}`,
  });
}

export function commandNamed(name: unknown): Command | undefined {
  return AGENT_COMMANDS.find((command) => command.name === name);
}

/** Whether it may change the desktop. A batch does unless it is plainly a list of reads. */
export function isChange({ command, args }: Request): boolean {
  if (command !== "batch") return commandNamed(command)?.changes ?? false;
  const entries = args?.commands_json;
  return !Array.isArray(entries) || entries.some((entry) => commandNamed(entry?.command)?.changes ?? true);
}
