import { jsonSchemaOf } from "../core/command.ts";
import { VERSION } from "../core/version.ts";
import { CLI_COMMANDS, type CliCommand } from "./commands.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS } from "./flags.ts";

type Row = readonly [name: string, description: string];

function section(title: string, rows: readonly Row[]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.length ? ["", title, ...rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}`.trimEnd())] : [];
}

function describe({ description = "", enum: choices, default: fallback, type }: Flag["schema"]): string {
  const notes = [
    choices?.join(", "),
    fallback !== undefined && `default ${fallback}`,
    type === "array" && "repeatable",
  ];
  return `${description} ${notes.some(Boolean) ? `(${notes.filter(Boolean).join("; ")})` : ""}`.trim();
}

function flagRow({ long, short, schema }: Flag): Row {
  const value = schema.type === "boolean" ? "" : schema.type === "integer" || schema.type === "number" ? " N" : " TEXT";
  return [`${short ? `-${short}, ` : ""}--${long}${value}`, describe(schema)];
}

/** `type <ref_id> <text> [flags]` */
export function usage(command: CliCommand): string {
  const { properties, required = [] } = jsonSchemaOf(command.args);
  const positionals = (command.positionals ?? []).map((arg) =>
    (required.includes(arg) ? `<${arg}>` : `[${arg}]`) + (properties[arg]!.type === "array" ? "..." : "")
  );
  return [command.name, ...positionals, ...flagsOf(command).length ? ["[flags]"] : []].join(" ");
}

function commandHelp(command: CliCommand): string[] {
  const { properties } = jsonSchemaOf(command.args);
  return [
    command.summary,
    "",
    `Usage: agent-desktop ${usage(command)}`,
    ...section("Arguments:", (command.positionals ?? []).map((arg) => [arg, describe(properties[arg]!)])),
    ...section("Flags:", flagsOf(command).map(flagRow)),
    "",
    "Global flags: agent-desktop --help",
  ];
}

export function help(topic: string): string {
  const command = CLI_COMMANDS.find(({ name }) => name === topic);
  if (command) return commandHelp(command).join("\n");
  const listed = CLI_COMMANDS.filter(({ name }) => !topic || name.startsWith(`${topic} `));
  return [
    `agent-desktop ${VERSION}: read and operate desktop apps through the accessibility tree`,
    "",
    "Usage: agent-desktop <command> [arguments] [flags]",
    "Agents start with: agent-desktop skills get desktop",
    ...section("Commands:", listed.map(({ name, summary }) => [name, summary])),
    ...section("Global flags:", GLOBAL_FLAGS.map(flagRow)),
  ].join("\n");
}
