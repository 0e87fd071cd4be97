/** The command reference, as Markdown and JSON Schema, made from the command table. */
import { CLI_COMMANDS, type CliCommand } from "../cli/commands.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS } from "../cli/flags.ts";
import { usage } from "../cli/help.ts";
import { type ArgSchema, jsonSchemaOf } from "../core/command.ts";

export function slugOf({ name }: CliCommand): string {
  return name.replace(" ", "-");
}

/** Plain text, safe in a paragraph or a table cell. */
function literal(text: string): string {
  return text.replace(/[\\`*_<>[\]|&~]/g, "\\$&");
}

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function valueOf({ type = "string", enum: choices, items }: ArgSchema): string {
  if (items) return `${valueOf(items)}, repeatable`;
  return choices?.map((choice) => `\`${choice}\``).join(", ") ?? (type === "boolean" ? "switch" : type);
}

function argumentRow(spelling: string, schema: ArgSchema): string[] {
  const fallback = schema.default === undefined ? "" : ` (default \`${schema.default}\`)`;
  return [`\`${spelling}\``, valueOf(schema), literal(schema.description ?? "") + fallback];
}

function flagRow({ long, short, schema }: Flag): string[] {
  return argumentRow(`${short ? `-${short}, ` : ""}--${long}`, schema);
}

function notesOn(command: CliCommand): string[] {
  if (!("run" in command)) return ["It runs from the command line only."];
  const notes = [
    command.changes && "It changes the desktop.",
    command.capability !== "none" && `It needs the \`${command.capability}\` capability.`,
    command.waits && "It takes `--wait-for` and `--wait-for-gone`.",
    command.standalone && "It needs no daemon or display.",
    command.forPerson && "It is one of the person's controls, so no batch or tool offers it.",
  ];
  return notes.flatMap((note) => note || []);
}

export function commandPage(command: CliCommand): string {
  const { properties } = jsonSchemaOf(command.args);
  const rows = [
    ...(command.positionals ?? []).map((name) => argumentRow(name, properties[name]!)),
    ...flagsOf(command).map(flagRow),
  ];
  const blocks = [
    `# ${command.name}`,
    `${literal(command.summary)}.`,
    `\`\`\`text\nagent-desktop ${usage(command)}\n\`\`\``,
    notesOn(command).join(" "),
    rows.length > 0 && table(["Argument", "Value", "Meaning"], rows),
    `See also the [global flags](../commands.md#global-flags), and these arguments as [JSON Schema](${
      slugOf(command)
    }.json).`,
  ];
  return blocks.filter(Boolean).join("\n\n") + "\n";
}

export function commandIndex(): string {
  const rows = CLI_COMMANDS.map((it) => [`[\`${it.name}\`](commands/${slugOf(it)}.md)`, literal(it.summary)]);
  return [
    "# Commands",
    table(["Command", "Does"], rows),
    "## Global flags",
    table(["Flag", "Value", "Meaning"], GLOBAL_FLAGS.map(flagRow)),
  ].join("\n\n") + "\n";
}

export function commandSchema(command: CliCommand): object {
  return { ...jsonSchemaOf(command.args), title: command.name, description: command.summary };
}
