import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { DOCUMENTS } from "../../core/documents.ts";
import { Sandbox } from "../support/mod.ts";

Deno.test("skills are listed and printed without a daemon or a display", async () => {
  await using sandbox = new Sandbox();
  const { cli } = sandbox;
  const { skills } = await cli.ok("skills");
  assert.deepEqual(skills.filter(({ current }) => current).map(({ name }) => name), ["linux"]);
  assert.deepEqual((await cli.ok("skills", "path")).available, skills.map(({ name }) => name));
  assert.equal((await cli.ok("skills", "get", "PLATFORM")).content, DOCUMENTS["skills/linux/SKILL.md"]);

  const workflows = DOCUMENTS["skills/desktop/references/workflows.md"];
  for (const name of ["workflows", "workflows.md", "references/workflows.md"]) {
    assert.equal((await cli.ok("skills", "get", "agent-desktop", name)).content, workflows);
  }
  assert.ok((await cli.ok("skills", "get", "desktop", "--full")).content.includes(workflows));
  await cli.ok("skills", "get", "linux", "troubleshooting");
  await cli.ok("skills", "get", "agent-desktop-ffi", "ownership");
  await cli.fails("INVALID_ARGS", "skills", "get", "nothing");
  await cli.fails("INVALID_ARGS", "skills", "get", "desktop", "../SKILL");
  assert.equal((await cli.ok("daemon", "stop")).stopped, false);
});

Deno.test("skills install goes to the agents in use, and keeps a file that was edited", async () => {
  await using sandbox = new Sandbox();
  const { cli } = sandbox;
  mkdirSync(`${sandbox.home}/.claude`);
  const folder = `${sandbox.home}/.claude/skills/agent-desktop`;
  assert.deepEqual((await cli.ok("skills", "install")).installed, [folder, `${folder}-linux`]);
  const read = () => readFileSync(`${folder}/SKILL.md`, "utf8");
  assert.match(read(), /^---\nname: agent-desktop\n/);
  assert.ok(existsSync(`${folder}/references/workflows.md`));
  await cli.ok("skills", "install");

  appendFileSync(`${folder}/SKILL.md`, "My own note");
  await cli.fails("INVALID_ARGS", "skills", "install");
  assert.match(read(), /My own note/);
  await cli.ok("skills", "install", "--force");
  assert.doesNotMatch(read(), /My own note/);

  await cli.ok("skills", "install", "ffi", "--project");
  assert.ok(existsSync(sandbox.path(".agents/skills/agent-desktop-ffi/SKILL.md")));
  await cli.fails("ACTION_FAILED", "skills", "install", "--dir", `${folder}/SKILL.md`);
});
