/** The person's policy file. Edits touch only the lines that they are about, so that comments survive. */
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError, invalidArgs } from "../../platform/errors.ts";
import { ifPresent, lockFile, replaceFile } from "../../platform/files.ts";
import type { Engine } from "../engine.ts";
import { decodeText } from "../files.ts";
import { parsePolicy, type Policy, PolicyFault, type Rule } from "./policy.ts";

const MAX_POLICY_BYTES = 256 * 1024;
const NEW_FILE = "# The policy of agent-desktop. `agent-desktop policy show` prints what is in force.\nversion = 1\n";

type Table = "grant" | "revoke" | "caller";

/** The settings, and then each table with its header. */
function sectionsOf(text: string): string[] {
  return ("\n" + text).split(/(?<=\n)(?=[ \t]*\[)/).map((section, index) => index === 0 ? section.slice(1) : section);
}

function checkSize(bytes: number): void {
  if (bytes > MAX_POLICY_BYTES) throw new Error(`it is larger than ${MAX_POLICY_BYTES} bytes`);
}

function ended(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

export function withSetting(text: string, key: string, value: string | boolean): string {
  const [head = "", ...tables] = sectionsOf(text);
  const existing = new RegExp(`^([ \\t]*${key}[ \\t]*=[ \\t]*)[^\\s#]+`, "m");
  const written = JSON.stringify(value);
  const edited = existing.test(head)
    ? head.replace(existing, `$1${written}`)
    : `${ended(head.trimEnd())}${key} = ${written}\n${tables.length ? "\n" : ""}`;
  return [edited, ...tables].join("");
}

export function withTable(text: string, table: Table, fields: object): string {
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  return `${ended(text)}\n${ended(stringify({ [table]: [given] }))}`;
}

export function withoutRules(text: string, table: "grant" | "revoke", matches: (rule: Rule) => boolean): string {
  const edited = sectionsOf(text).map((section, index) => {
    const rule = index > 0 ? (parse(section)[table] as Rule[] | undefined)?.[0] : undefined;
    // Comments at a table's end usually belong to the next one.
    return rule && matches(rule) ? section.split(/(?<=\n)/).filter((line) => /^\s*#/.test(line)).join("") : section;
  }).join("");
  if (!parsePolicy(edited)[table].some(matches)) return edited;
  throw invalidArgs(`A ${table} that this must remove is not written as a [[${table}]] table, so nothing was changed`, {
    suggestion: "The person must edit the policy file. Meanwhile, this stops all changes: agent-desktop pause",
  });
}

export class PolicyFile {
  readonly path: string;
  private cached?: { text: string; policy: Policy };

  constructor(private readonly engine: Engine) {
    this.path = join(engine.userFolder.path, "policy.toml");
  }

  /** The policy as it is now. A file that cannot be read refuses everything. */
  read(): Policy {
    try {
      const text = this.text() ?? "";
      if (this.cached?.text !== text) this.cached = { text, policy: parsePolicy(text) };
      return this.cached.policy;
    } catch (error) {
      const line = error instanceof PolicyFault ? error.line : undefined;
      const where = line === undefined ? this.path : `${this.path}, line ${line}`;
      throw new DesktopError(
        "POLICY_DENIED",
        `The policy is broken, so nothing is allowed. ${where}: ${(error as Error).message}`,
        {
          suggestion: "The person must mend that file, or delete it to go back to the defaults",
          details: { kind: "policy_broken", path: this.path, line, retryable: false },
        },
      );
    }
  }

  async edit(deadline: Deadline, change: (text: string, policy: Policy) => string): Promise<Policy> {
    using _lock = await lockFile(join(this.engine.runtimeFolder.open(), "policy.lock"), "exclusive", deadline);
    const text = change(this.text() ?? NEW_FILE, this.read());
    try {
      checkSize(new TextEncoder().encode(text).length);
      parsePolicy(text);
    } catch (error) {
      throw new DesktopError(
        "INVALID_ARGS",
        `That would break the policy, so it is unchanged: ${(error as Error).message}`,
      );
    }
    // People keep such files in a folder of dotfiles, behind a link.
    replaceFile(ifPresent(() => Deno.realPathSync(this.path)) ?? this.path, text);
    return this.read();
  }

  private text(): string | undefined {
    const size = ifPresent(() => Deno.statSync(this.path).size);
    if (size === undefined) return undefined;
    checkSize(size);
    return decodeText(Deno.readFileSync(this.path), "it");
  }
}
