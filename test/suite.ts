/** Runs an end-to-end suite, and then checks that it left no command untried. */
const FOLDERS = { e2e: ["test/e2e", "test/conformance"], apps: ["test/apps"] };

const [suite] = Deno.args;
const env = { AGENT_DESKTOP_COVERAGE: Deno.makeTempFileSync() };

async function passes(...args) {
  const command = new Deno.Command(Deno.execPath(), { args: ["test", "-A", "--no-check", ...args], env });
  return (await command.spawn().status).success;
}

const passed = await passes("--parallel", ...FOLDERS[suite]) && await passes("test/coverage_test.ts", "--", suite);
Deno.removeSync(env.AGENT_DESKTOP_COVERAGE);
Deno.exit(passed ? 0 : 1);
