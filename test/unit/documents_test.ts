import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { encode } from "npm:gpt-tokenizer@4.1.2/encoding/o200k_base";
import { marked } from "marked";
import { parse } from "npm:shell-quote@1.12.1";
import { parseArgv } from "../../cli/argv.ts";
import { checkArgs } from "../../core/command.ts";
import { findCommand } from "../../core/commands/table.ts";
import { DOCUMENTS } from "../../core/documents.ts";
import { SKILLS } from "../../core/skills.ts";
import { REPOSITORY } from "../support/mod.ts";

function tokensOf(markdown, type) {
  const found = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void (token.type === type && found.push(token)));
  return found;
}

/** The arguments of each call of the program in a block of shell. */
function* callsIn(code) {
  for (const line of code.replaceAll("\\\n", " ").match(/(?:'[^']*'|.)+/g) ?? []) {
    const start = /(?:^\s*(?:\$ )?|[|(] ?|&& )agent-desktop /.exec(line);
    if (!start) continue;
    const words = parse(line.slice(start.index + start[0].length), (name) => name).map((it) => it.pattern ?? it);
    const end = words.findIndex((word) => typeof word !== "string");
    yield end < 0 ? words : words.slice(0, end);
  }
}

function problemWith(argv) {
  const parsed = parseArgv(argv);
  if (parsed.kind !== "command") return parsed.message;
  try {
    if (!parsed.fromStdin) checkArgs(parsed.command, parsed.args);
    if (parsed.command.name === "batch" && !parsed.fromStdin) {
      for (const { command, args = {} } of JSON.parse(Object.values(parsed.args).find((it) => /^\s*\[/.test(it)))) {
        if (!args.action) checkArgs(findCommand(command), args);
      }
    }
  } catch (error) {
    return error.message;
  }
}

Deno.test("a wrong command line in a document is noticed", () => {
  const calls = [
    ...callsIn("agent-desktop clack x\necho a | agent-desktop get x --property size > f\nagent-desktop read # ok"),
  ];
  assert.deepEqual(calls.map((argv) => Boolean(problemWith(argv))), [true, true, false]);
});

Deno.test("every command line in the README, the manual and the skills parses", () => {
  const calls = Object.entries(DOCUMENTS).flatMap(([path, markdown]) =>
    tokensOf(markdown, "code").flatMap(({ text }) => [...callsIn(text)].map((argv) => ({ path, argv })))
  );
  assert.ok(calls.length > 50);
  const problems = calls.filter(({ argv }) => problemWith(argv));
  assert.deepEqual(problems.map(({ path, argv }) => `${path}: ${argv.join(" ")}: ${problemWith(argv)}`), []);
});

Deno.test("every command line within a sentence parses, though it may have gaps and PLACEHOLDERS", () => {
  const problems = Object.entries(DOCUMENTS).flatMap(([path, markdown]) =>
    tokensOf(markdown, "codespan").flatMap(({ text }) => [...callsIn(text)])
      .map((argv) => ({ argv, message: parseArgv(argv).message }))
      .filter(({ message }) => message && !/is missing$|needs (one of|a value)|"[A-Z]+"$/.test(message))
      .map(({ argv, message }) => `${path}: ${argv.join(" ")}: ${message}`)
  );
  assert.deepEqual(problems, []);
});

Deno.test("every relative link leads to a file", () => {
  const broken = Object.entries(DOCUMENTS).flatMap(([path, markdown]) =>
    [...tokensOf(markdown, "link"), ...tokensOf(markdown, "image")]
      .filter(({ href }) => !/^(\w+:|#)/.test(href))
      .filter(({ href }) => !existsSync(posix.join(REPOSITORY, posix.dirname(path), href.split("#")[0])))
      .map(({ href }) => `${path}: ${href}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("the skills follow the Agent Skills layout", () => {
  assert.ok(SKILLS.length > 0);
  for (const { name, content, summary } of SKILLS) {
    assert.ok(content.startsWith(`---\nname: ${name}\ndescription: `), name);
    assert.ok(summary.length > 20 && summary.length <= 1024, name);
    // YAML reads either as the end of unquoted text, and an agent then drops the skill.
    assert.doesNotMatch(content.split("\n")[2], /^description: [^"'>|].*(: | #)/, name);
  }
});

Deno.test("the desktop skill is under 2,500 tokens", () => {
  const { length } = encode(DOCUMENTS["skills/desktop/SKILL.md"]);
  assert.ok(length < 2500, `${length} tokens`);
});
