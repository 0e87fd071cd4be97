import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import { optionalText } from "../../args.ts";
import type { Call } from "../../call.ts";
import { type ArgsOf, CAPABILITIES, type Capability, defineCommand } from "../../command.ts";
import { namesOfProgram } from "../../guards/callers.ts";
import { Guards, requirePerson } from "../../guards/guards.ts";
import { Pause } from "../../guards/pause.ts";
import {
  decide,
  parsePolicy,
  PER_APP,
  type Policy,
  type Rule,
  type Settings,
  STRICTNESS,
} from "../../guards/policy.ts";
import { PolicyFile, withoutRules, withSetting, withTable } from "../../guards/policy_file.ts";
import { normalize } from "../../tree/query.ts";

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const capabilityArg = z.enum(CAPABILITIES).describe("A kind of thing that an agent may do");

export type PolicyData = Policy & { path: string; paused: boolean; granted: Capability[]; you: string };

function describe(call: Call): PolicyData {
  const { engine } = call;
  const file = engine.service(PolicyFile);
  const policy = file.read();
  const you = engine.service(Guards).callerOf(call);
  const use = { door: call.origin.door, programs: () => namesOfProgram(you), now: Date.now() };
  const granted = CAPABILITIES.filter((capability) => decide(policy, { ...use, capability }).granted);
  return { path: file.path, paused: engine.service(Pause).isPaused, ...policy, granted, you };
}

export const policyShow = defineCommand({
  name: "policy show",
  summary: "Show the grants and switches that are in force",
  capability: "none",
  isDefault: true,
  args: {},
  run: describe,
});

export const policyCheck = defineCommand({
  name: "policy check",
  summary: "Say whether this caller has a capability",
  capability: "none",
  args: { capability: capabilityArg },
  positionals: ["capability"],
  run(call, { capability }) {
    call.require(capability);
    return { capability, granted: true };
  },
});

function settingsFor(key: string, value: string): Partial<Settings> {
  if (key === "preset") {
    if (value === "careful") return { ask_before_input: true, ask_before_send: true, ask_new_callers: "all" };
    if (value !== "default") throw invalidArgs("A preset is careful or default");
    const { ask_before_input, ask_before_send, ask_new_callers } = parsePolicy("");
    return { ask_before_input, ask_before_send, ask_new_callers };
  }
  const name = (Object.keys(STRICTNESS) as (keyof Settings)[]).find((each) => each === key.replaceAll("-", "_"));
  if (!name) throw invalidArgs(`Unknown setting; use preset, ${Object.keys(STRICTNESS).join(", ")}`);
  const chosen = STRICTNESS[name].find((each) => String(each) === value);
  if (chosen === undefined) throw invalidArgs(`${name} is one of: ${STRICTNESS[name].join(", ")}`);
  return { [name]: chosen };
}

export const policySet = defineCommand({
  name: "policy set",
  summary: "Change a switch, or apply the careful or default preset; only the person can loosen",
  capability: "none",
  args: {
    key: z.string().describe(`preset, ${Object.keys(STRICTNESS).join(", ")}`),
    value: z.string().describe("Such as true, false or careful"),
  },
  positionals: ["key", "value"],
  async run(call, args) {
    const wanted = Object.entries(settingsFor(args.key, args.value)) as [keyof Settings, boolean | string][];
    await call.engine.service(PolicyFile).edit(call.deadline, (text, policy) => {
      for (const [key, value] of wanted) {
        const order: readonly unknown[] = STRICTNESS[key];
        if (order.indexOf(value) < order.indexOf(policy[key])) requirePerson(call, `loosening ${key}`);
        text = withSetting(text, key, value);
      }
      return text;
    });
    return describe(call);
  },
});

const ruleArgs = {
  capability: capabilityArg,
  app: optionalText("Only for this app"),
  caller: optionalText("Only for this door (mcp, cli, library, run) or program"),
  for: z.string().regex(/^[1-9]\d{0,5}[smhd]$/, "is a time such as 30m, 2h or 7d").optional().describe(
    "Only this long: 30m, 2h, 7d",
  ),
};

function ruleOf({ capability, app, caller, for: span }: ArgsOf<typeof ruleArgs>): Rule {
  if (app !== undefined && !PER_APP.includes(capability)) {
    throw invalidArgs(`Only ${PER_APP.join(", ")} can be limited to an app`);
  }
  const until = span && new Date(Date.now() + parseInt(span) * UNIT_MS[span.at(-1) as keyof typeof UNIT_MS]);
  return { capability, app, caller, until: until || undefined };
}

function sameName(a: string | undefined, b: string | undefined): boolean {
  return (a && normalize(a)) === (b && normalize(b));
}

function sameScope(a: Rule, b: Rule): boolean {
  return a.capability === b.capability && sameName(a.app, b.app) && sameName(a.caller, b.caller);
}

export const policyGrant = defineCommand({
  name: "policy grant",
  summary: "Grant a capability, perhaps only for an app, a caller or a time",
  capability: "none",
  forPerson: true,
  args: ruleArgs,
  positionals: ["capability"],
  async run(call, args) {
    const rule = ruleOf(args);
    await call.engine.service(PolicyFile).edit(call.deadline, (text, { revoke }) => {
      const same = (other: Rule): boolean => sameScope(rule, other);
      // Lifting the revoke for good would outlast the time that was asked for.
      if (rule.until && revoke.some((other) => same(other) && !(other.until && other.until < new Date()))) {
        throw invalidArgs("That is revoked. Grant it without --for, or narrow the grant with --app or --caller");
      }
      return withTable(withoutRules(withoutRules(text, "revoke", same), "grant", same), "grant", rule);
    });
    return describe(call);
  },
});

export const policyRevoke = defineCommand({
  name: "policy revoke",
  summary: "Take a capability away, perhaps only for an app, a caller or a time",
  capability: "none",
  args: ruleArgs,
  positionals: ["capability"],
  async run(call, args) {
    const rule = ruleOf(args);
    const covered = (grant: Rule): boolean =>
      grant.capability === rule.capability && (rule.app === undefined || sameName(grant.app, rule.app)) &&
      (rule.caller === undefined || sameName(grant.caller, rule.caller));
    await call.engine.service(PolicyFile).edit(call.deadline, (text, { grant, revoke }) => {
      // A narrower grant outranks the revoke. For a time, it is matched by a revoke of its own and not lost.
      const narrower = rule.until ? grant.filter((each) => covered(each) && !sameScope(each, rule)) : [];
      return [rule, ...narrower]
        .filter((scope) => !revoke.some((other) => sameScope(other, scope) && !other.until))
        .reduce(
          (edited, scope) => withTable(edited, "revoke", { ...scope, until: rule.until }),
          rule.until ? text : withoutRules(text, "grant", covered),
        );
    });
    return describe(call);
  },
});

export const pause = defineCommand({
  name: "pause",
  summary: "Stop all changes at once; reading goes on",
  capability: "none",
  args: {},
  run: ({ engine }) => engine.service(Pause).set(true).then(() => ({ paused: true })),
});

export const resume = defineCommand({
  name: "resume",
  summary: "Allow changes again",
  capability: "none",
  forPerson: true,
  args: {},
  run: ({ engine }) => engine.service(Pause).set(false).then(() => ({ paused: false })),
});
