/** Runs after a suite, on the list of commands that the harness saw succeed through the CLI. */
import assert from "node:assert/strict";
import { ALL_COMMANDS } from "../core/commands/table.ts";

const [suite] = Deno.args;

Deno.test(`each command in the table that belongs to the ${suite} suite has run end to end`, () => {
  const ran = Deno.readTextFileSync(Deno.env.get("AGENT_DESKTOP_COVERAGE")).split("\n");
  const hasRun = ({ name, isDefault }) =>
    ran.some((words) => words === name || words.startsWith(`${name} `) || (isDefault && name.startsWith(`${words} `)));
  const own = ALL_COMMANDS.filter(({ name }) => name.startsWith("browser ") === (suite === "apps"));
  assert.ok(own.length > 0);
  assert.deepEqual(own.filter((command) => !hasRun(command)).map(({ name }) => name), []);
});
