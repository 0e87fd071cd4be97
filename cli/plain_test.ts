import assert from "node:assert/strict";
import { runLocally } from "./local.ts";
import { answerPlainly } from "./plain.ts";

Deno.test("a command line that skips the parser prints what the parser would", async () => {
  const lines = ["version", "--version", "--help", "click --help", "session start --help", "skills get platform"];
  for (const argv of lines.map((line) => line.split(" "))) {
    const { stdout, exit } = await runLocally(argv, { door: "cli", cwd: "/", env: {} }, undefined);
    assert.deepEqual(await answerPlainly(argv), { stdout, exit });
  }
});

Deno.test("flags and mistakes are left to the parser", async () => {
  const lines = ["version --output text", "skills get", "skills get nonsense", "skills get --help x", "type x --help"];
  for (const line of lines) assert.equal(await answerPlainly(line.split(" ")), undefined);
});
