import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SEEDED } from "../test/unit/nodes.ts";
import { parseArgv } from "./argv.ts";
import { CLI_COMMANDS } from "./commands.ts";
import { flagsOf, GLOBAL_FLAGS } from "./flags.ts";
import { help } from "./help.ts";

function parsed(line) {
  const { command, args, globals, ...rest } = parseArgv(line.split(" "));
  assert.ok(command, JSON.stringify(rest));
  return [command.name, args, globals];
}

Deno.test("the contract's command lines", () => {
  const cases = {
    "--headed click @s1234:e1 --session=a": ["click", { ref_id: "@s1234:e1" }, { headed: true, session: "a" }],
    "snapshot -i --max-depth 3 -w button:OK": ["snapshot", { interactive_only: true, max_depth: 3 }, {
      wait_for: "button:OK",
    }],
    "type @s1234:e1 -how": ["type", { ref_id: "@s1234:e1", text: "-how" }, {}],
    "set-value @s1234:e1 -- --headed": ["set-value", { ref_id: "@s1234:e1", value: "--headed" }, {}],
    "mouse-wheel --x 1 --y 2 --dy -2": ["mouse-wheel", { x: 1, y: 2, dy: -2 }, {}],
    "launch x --arg --new --arg -h --cdp": ["launch", { app: "x", args: ["--new", "-h"], cdp: 0 }, {}],
    "launch --cdp 9222 x": ["launch", { app: "x", cdp: 9222 }, {}],
    "find --state checked --state focused=0": ["find", { states: ["checked", "focused=0"] }, {}],
    "session --agent-id b end run-1": ["session end", { id: "run-1" }, { agent_id: "b" }],
    "wait 250": ["wait", { ms: 250 }, {}],
    "skills": ["skills list", {}, {}],
  };
  for (const [line, expected] of Object.entries(cases)) assert.deepEqual(parsed(line), expected);
});

Deno.test("what cannot be parsed says so, and names its command", () => {
  const cases = {
    "fly": "",
    "click": "click",
    "click a b": "click",
    "snapshot --nope": "snapshot",
    "snapshot --max-depth x": "snapshot",
    "snapshot --max-depth -1": "snapshot",
    "snapshot --surface attic": "snapshot",
    "snapshot --debug": "snapshot",
    "snapshot -w a --wait-for-gone b": "snapshot",
    "find --first --last": "find",
    "type @s1234:e1 hi --stdin": "type",
    "session": "session",
  };
  for (const [line, topic] of Object.entries(cases)) {
    const result = parseArgv(line.split(" "));
    assert.deepEqual([result.kind, result.topic], ["unparseable", topic], line);
  }
});

Deno.test("every command has help, and no flag of its own hides a global one", () => {
  for (const command of CLI_COMMANDS) {
    assert.deepEqual(parseArgv([...command.name.split(" "), "--help"]), { kind: "help", topic: command.name });
    assert.ok(help(command.name).includes(command.summary));
    for (const { long } of flagsOf(command)) {
      assert.ok(!GLOBAL_FLAGS.some((flag) => flag.long === long), `${command.name} --${long}`);
    }
  }
});

Deno.test("no command line makes the parser throw", async () => {
  const flags = [...GLOBAL_FLAGS, ...CLI_COMMANDS.flatMap(flagsOf)].map(({ long }) => `--${long}`);
  const word = fc.oneof(
    fc.constantFrom(...flags, "--", "-", "-iv", "1", "--constructor", "--__proto__=1"),
    fc.string(),
  );
  await fc.assert(
    fc.property(fc.constantFrom(...CLI_COMMANDS), fc.array(word), ({ name }, words) => {
      assert.ok(parseArgv([...name.split(" "), ...words]).kind);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

Deno.test("any text after -- arrives as it is", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), (text) => {
      assert.equal(parseArgv(["type", "@s1234:e1", "--", text]).args.text, text);
    }),
    SEEDED,
  );
});
