/**
 * Undoes what PowerShell does to JSON in an argument. Before 7.3, and on the way to any .cmd file, it drops the double
 * quotes. So people write them as \", which later versions pass on as it is.
 */
import { type DesktopError, invalidArgs } from "../../../platform/errors.ts";
import type { ArgSchema, ArgsSchema } from "../../command.ts";

/** The arguments of a command, or of all the subcommands in a group. */
export type ArgTypes = (command: string) => Pick<ArgsSchema, "properties" | "required">;

/** Windows allows no longer command line. */
const MAX_ARGUMENT_CHARS = 32_767;
/** No item of these holds a comma. */
const WORD_LISTS = ["modifiers", "states"];
/** These name something, so a `,key:` ends them. Any other text may go on with just those characters. */
const NAMES = /^(command|session|action|ref_id|root|from|to|app|role|combo|(\w+_)?(id|xy))$/;
const OBJECT = /\{((?:[^{}]|\{[^{}]*\})*)\}/g;
/** A value is an object, a list, or text up to a comma that a key follows. */
const MEMBER = /\s*(\w+):(?: ?\{([^{}]*)\}| ?\[([^[\]]*)\]|((?:[^,{}]|,(?!\s*\w+:))*))(?:,|$)/gy;

interface Member {
  object?: string;
  list?: string;
  text?: string;
}

function unclear(what: string, advice = "Pipe"): DesktopError {
  return invalidArgs(`The batch has lost its double quotes, as happens in PowerShell, and ${what} is unclear`, {
    suggestion: `${advice} the batch to batch --stdin, or save it and use batch --file`,
  });
}

/** `gap` is what the writer puts after a colon. */
function membersOf(body: string, gap: string): Map<string, Member> {
  const found = [...body.matchAll(MEMBER)];
  const members = new Map(found.map(([, key, object, list, text]) => {
    return [key!, { object, list, text: text?.startsWith(gap) ? text.slice(gap.length) : text }];
  }));
  if (members.size < found.length || found.map(([all]) => all).join("") !== body) throw unclear("an entry");
  return members;
}

/** The schema tells the text 5 from the number 5. */
function valueOf(key: string, { list, text }: Member, { type = "string", items }: ArgSchema = {}): string {
  if (type === "array" && list !== undefined) {
    const parts = list === "" ? [] : list.split(",");
    const ofWords = WORD_LISTS.includes(key);
    if (parts.length > 1 && !ofWords) throw unclear(key);
    return `[${parts.map((part) => valueOf(key, { text: ofWords ? part.trim() : part }, items))}]`;
  }
  // Windows halves the backslashes before a quote, and a space may have stood inside the quotes or outside.
  if (text === undefined || /"|\\$|^\s|\s$|^null$/.test(text)) throw unclear(key);
  return type === "string" ? `"${text}"` : text;
}

/** `text:a,app:b` is one text as well as two arguments, unless the command cannot do without the second. */
function refuseOpenEnds(keys: readonly string[], { properties, required = [] }: ReturnType<ArgTypes>): void {
  for (const [index, key] of keys.slice(0, -1).entries()) {
    const isFreeText = properties[key]?.type === "string" && !properties[key].enum && !NAMES.test(key);
    if (isFreeText && !required.includes(keys[index + 1]!)) throw unclear(`the end of ${key}`, `Put ${key} last, pipe`);
  }
}

function restoreQuotes(batch: string, gap: string, typesOf: ArgTypes): string {
  const restore = (members: Map<string, Member>, types: ReturnType<ArgTypes>): string => {
    refuseOpenEnds([...members.keys()], types);
    const pairs = [...members].map(([key, member]) => {
      const command = key === "args" && member.object !== undefined && members.get("command")?.text;
      const value = command
        ? restore(membersOf(member.object!, gap), typesOf(command))
        : valueOf(key, member, types.properties[key]);
      return `"${key}":${value}`;
    });
    return `{${pairs}}`;
  };
  return batch.replace(OBJECT, (_, entry: string) => restore(membersOf(entry, gap), { properties: {} }));
}

/** The JSON that was meant. Text that shows no sign of either change comes back as it is. */
export function requote(batch: string, typesOf: ArgTypes): string {
  if (batch.length > MAX_ARGUMENT_CHARS) return batch;
  if (/^\s*\[\s*\{\s*\\"/.test(batch)) {
    return batch.replace(
      /(\\+)("?)/g,
      (all, run: string, quote) => quote ? `${run.slice((run.length + 1) >> 1)}"` : all,
    );
  }
  const gap = /^\s*\[\s*\{\s*(?:command|args|session):( ?)/.exec(batch)?.[1];
  return gap === undefined ? batch : restoreQuotes(batch, gap, typesOf);
}
