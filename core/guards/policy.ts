/** The policy file's format, and what it allows. Pure. */
import { parse, TomlError } from "smol-toml";
import { z } from "zod";
import { CAPABILITIES, type Capability } from "../command.ts";
import { DOORS } from "../daemon/protocol.ts";
import { normalize } from "../tree/query.ts";

/** The capabilities that are used on one app at a time, and so can be limited to one. */
export const PER_APP: readonly Capability[] = ["read", "input", "headed", "apps", "screenshot", "shell"];

const rule = z.strictObject({
  capability: z.enum(CAPABILITIES),
  app: z.string().min(1).optional(),
  /** A door (`mcp`, `cli`, `library`, `run`), or a program's name or path. */
  caller: z.string().min(1).optional(),
  until: z.union([z.date(), z.iso.datetime({ offset: true })]).transform((time) => new Date(time)).optional(),
}).refine(({ app, capability }) => app === undefined || PER_APP.includes(capability), {
  path: ["app"],
  message: `only ${PER_APP.join(", ")} can be limited to an app`,
});

export const settings = {
  enabled: z.boolean().default(true),
  ask_before_input: z.boolean().default(false),
  ask_before_send: z.boolean().default(true),
  ask_new_callers: z.enum(["none", "attached", "all"]).default("attached"),
  agent_screenshots: z.boolean().default(true),
};

const policy = z.strictObject({
  version: z.literal(1, "this release reads version 1").default(1),
  ...settings,
  grant: z.array(rule).default([]),
  revoke: z.array(rule).default([]),
  caller: z.array(z.strictObject({ program: z.string().min(1) })).default([]),
});

export type Rule = z.output<typeof rule>;
export type Policy = z.output<typeof policy>;
export type Settings = Pick<Policy, keyof typeof settings>;

/** Each setting's values, from the loosest to the tightest. */
export const STRICTNESS: { [Key in keyof Settings]: readonly Settings[Key][] } = {
  enabled: [true, false],
  ask_before_input: [false, true],
  ask_before_send: [false, true],
  ask_new_callers: ["none", "attached", "all"],
  agent_screenshots: [true, false],
};

export class PolicyFault extends Error {
  constructor(readonly line: number, reason: string) {
    super(reason);
  }
}

/** The line of a key, or of its table's header. */
function lineOf(text: string, path: readonly PropertyKey[]): number {
  const lines = text.split("\n");
  const [first, index, inner] = path;
  const headers = lines.flatMap((line, at) =>
    new RegExp(`^\\s*\\[\\[\\s*${String(first).replace(/\W/g, ".")}\\s*\\]\\]`).test(line) ? [at] : []
  );
  const start = typeof index === "number" ? headers[index] ?? 0 : 0;
  const key = String(inner ?? first);
  const found = lines.findIndex((line, at) => at >= start && line.replace(/^[\s["']+/, "").startsWith(key));
  return (found < 0 ? start : found) + 1;
}

export function parsePolicy(text: string): Policy {
  let document: unknown;
  try {
    document = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new PolicyFault(error.line, error.message.split("\n")[0]!.replace(/^Invalid TOML document: /, ""));
  }
  const result = policy.safeParse(document);
  if (result.success) return result.data;
  const issue = result.error.issues[0]!;
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]!] : issue.path;
  throw new PolicyFault(lineOf(text, path), `${String(path.at(-1))}: ${issue.message}`);
}

// deno-fmt-ignore
const PASSWORD_MANAGERS = new RegExp([
  "1password", "bitwarden", "keepass", "lastpass", "dashlane", "enpass", "proton.?pass", "seahorse", "gcr-prompter",
  "gnome-keyring", "gnome\\.world\\.secrets", "kwallet", "pinentry", "keychain ?access", "securityagent",
  "credentialuibroker", "com\\.apple\\.passwords", "^passwords( and keys)?$",
].join("|"));

export interface Use {
  capability: Capability;
  /** Names of the caller: its door, and its program. Asked for only if a rule needs the program. */
  door: string;
  programs(): readonly string[];
  /** Lower-case names of the app, if the use is on one. */
  app?: readonly string[];
  now: number;
}

/** A rule for an app outranks one for a caller, which outranks one for all. */
function rankOf({ app, caller }: Partial<Rule>): number {
  return (app === undefined ? 0 : 2) + (caller === undefined ? 0 : 1);
}

/** A name that was pasted with a no-break space, or typed with combining accents, must still close its app. */
function isAmong(name: string, names: readonly string[]): boolean {
  return names.map(normalize).includes(normalize(name));
}

/** A door's name never stands for a program, though many an agent's script is called cli.js. */
function isCaller(name: string, use: Use): boolean {
  return isAmong(name, isAmong(name, DOORS) ? [use.door] : use.programs());
}

function applies({ capability, app, caller, until }: Rule, use: Use): boolean {
  return capability === use.capability && (until === undefined || use.now < until.getTime()) &&
    (app === undefined || isAmong(app, use.app ?? [])) &&
    (caller === undefined || isCaller(caller, use));
}

/** The built-in rule that covers this use. */
function builtIn({ capability, door, app }: Use): { granted: boolean; rank: number } {
  if (capability !== "apps" && app?.some((name) => PASSWORD_MANAGERS.test(name))) return { granted: false, rank: 2 };
  if (capability === "shell" && (door === "mcp" || door === "run")) return { granted: false, rank: 1 };
  return { granted: capability !== "browser" && capability !== "model", rank: 0 };
}

/** The narrowest rule decides. At equal rank the file beats the built-in rule, and a revoke beats a grant. */
export function decide({ grant, revoke }: Policy, use: Use): { granted: boolean; rank: number } {
  const verdicts = [
    ...revoke.filter((each) => applies(each, use)).map((each) => ({ granted: false, rank: rankOf(each) })),
    ...grant.filter((each) => applies(each, use)).map((each) => ({ granted: true, rank: rankOf(each) })),
    builtIn(use),
  ];
  return verdicts.reduce((best, verdict) => verdict.rank > best.rank ? verdict : best);
}
