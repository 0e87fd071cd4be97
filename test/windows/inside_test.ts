/** Runs the tests under inside/, which call the back end directly, in Deno for Windows. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Program } from "../support/program.ts";
import { bundle, DENO, windowsPath, WORK } from "./rig.ts";

const INSIDE = join(import.meta.dirname, "inside");

// A process each, since the double takes UI Automation's place for good.
for (const name of readdirSync(INSIDE).filter((name) => name.endsWith("_checks.ts"))) {
  Deno.test(name, async () => {
    const script = await bundle(join(INSIDE, name));
    const env = { ...Deno.env.toObject(), WINDOWS_WORK: windowsPath(WORK) };
    const args = ["test", "--allow-all", "--no-config", "--no-check", windowsPath(script)];
    const { exit, stdout, stderr } = await new Program([...DENO, ...args], { env }).finish(600_000);
    console.log(stdout.trim());
    assert.equal(exit, 0, stderr);
  });
}
