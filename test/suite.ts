/** Runs an end-to-end suite, and then checks that it left no command untried. */
import { globSync } from "node:fs";

const FOLDERS = { e2e: "test/{e2e,conformance}", apps: "test/apps" };
/** These race a typing person against the window manager, which a machine that is short of processors loses. */
const RUN_ALONE = /\/(matrix|flows|attended|key_guard)_test\.ts$/;

const [suite] = Deno.args;
const scratch = Deno.makeTempDirSync();
const env = { AGENT_DESKTOP_COVERAGE: `${scratch}/commands.txt` };

/** `stdout: "piped"` holds the report back until it is whole, so that two files' reports do not mix. */
async function passes(args, stdout = "inherit") {
  const options = { args: ["test", "-A", "--no-check", ...args], env, stdout, stderr: "inherit" };
  const output = await new Deno.Command(Deno.execPath(), options).output();
  if (stdout === "piped") console.log(new TextDecoder().decode(output.stdout).trimEnd());
  return output.success;
}

async function failuresOf(files, atOnce) {
  const [waiting, failed] = [[...files], []];
  await Promise.all(Array.from({ length: atOnce }, async () => {
    for (let file; (file = waiting.shift());) {
      if (!await passes([file], atOnce > 1 ? "piped" : "inherit")) failed.push(file);
    }
  }));
  return failed;
}

const files = globSync(`${FOLDERS[suite]}/**/*_test.ts`).sort();
let failed = [
  ...await failuresOf(files.filter((file) => !RUN_ALONE.test(file)), navigator.hardwareConcurrency),
  ...await failuresOf(files.filter((file) => RUN_ALONE.test(file)), 1),
];
// CI's machines are shared, so there a file that fails gets one more try, by itself.
if (failed.length > 0 && Deno.env.has("CI")) {
  console.log(`== Trying once more: ${failed.join(" ")}`);
  failed = await failuresOf(failed, 1);
}
console.log(failed.length > 0 ? `== FAILED: ${failed.join(" ")}` : `== All ${files.length} files passed`);
const passed = failed.length === 0 && await passes(["test/coverage_test.ts", "--", suite]);
Deno.removeSync(scratch, { recursive: true });
Deno.exit(passed ? 0 : 1);
