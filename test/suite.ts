/** Runs an end-to-end suite, and then checks that it left no command untried. */
import { globSync } from "node:fs";

const FOLDERS = { e2e: "test/{e2e,conformance}", apps: "test/apps" };
/** These race a typing person against the window manager, which a machine that is short of processors loses. */
const RUN_ALONE = /\/(matrix|flows|attended)_test\.ts$/;

const [suite] = Deno.args;
const scratch = Deno.makeTempDirSync();
const [env, report] = [{ AGENT_DESKTOP_COVERAGE: `${scratch}/commands.txt` }, `${scratch}/report.xml`];

async function passes(...args) {
  const options = { args: ["test", "-A", "--no-check", `--junit-path=${report}`, ...args], env };
  return (await new Deno.Command(Deno.execPath(), options).spawn().status).success;
}

/** CI's machines are shared, so there a file that fails gets one more try, by itself. */
async function allPass(files, ...flags) {
  if (files.length === 0 || await passes(...flags, ...files)) return true;
  if (!Deno.env.has("CI")) return false;
  const good = Deno.readTextFileSync(report).matchAll(/<testsuite name="\.\/([^"]+)"[^>]* errors="0" failures="0"/g);
  const passed = Array.from(good, ([, file]) => file);
  const again = files.filter((file) => !passed.includes(file));
  console.log(`== Trying once more: ${again.join(" ")}`);
  return again.length > 0 && await passes(...again);
}

const files = globSync(`${FOLDERS[suite]}/**/*_test.ts`).sort();
const together = await allPass(files.filter((file) => !RUN_ALONE.test(file)), "--parallel");
const alone = await allPass(files.filter((file) => RUN_ALONE.test(file)));
const passed = together && alone && await passes("test/coverage_test.ts", "--", suite);
Deno.removeSync(scratch, { recursive: true });
Deno.exit(passed ? 0 : 1);
