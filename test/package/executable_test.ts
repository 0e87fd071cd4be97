import assert from "node:assert/strict";
import { chmodSync, copyFileSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { DOCUMENTS } from "../../core/documents.ts";
import { compileExecutables, HOST } from "../../scripts/executables.ts";
import { REPOSITORY, Sandbox, until } from "../support/mod.ts";
import { drivesAnApp, installedCli } from "./drive.ts";
import { fromConda, needingConda } from "./tools.ts";

const isRoot = Deno.uid() === 0;
const WITHOUT_NETWORK = ["unshare", "--net", "--mount", ...isRoot ? [] : ["--map-current-user", "--keep-caps"]];

const HIDE_RUNTIMES = `set -e
ip link set lo up
mount -t tmpfs none "$1"; shift
for runtime in "$@" $(which -a node deno bun); do mount --bind /dev/null "$runtime"; done
echo ready; exec sleep infinity`;

/** A command prefix that runs a program with only loopback, where no runtime and no bundle can be run. */
async function bareMachine(sandbox) {
  const runtimes = [realpathSync(Deno.execPath())];
  const holder = sandbox.spawn([
    ...WITHOUT_NETWORK,
    "sh",
    "-c",
    HIDE_RUNTIMES,
    "sh",
    join(REPOSITORY, "dist"),
    ...runtimes,
  ]);
  await until("the namespaces", () => holder.stdout || !holder.running);
  assert.equal(holder.stdout, "ready\n", holder.stderr);
  const user = isRoot ? [] : ["--user", "--preserve-credentials"];
  return ["nsenter", `--target=${holder.pid}`, "--net", "--mount", ...user, "--"];
}

/** A folder that `npm run compile` filled, whose executable is tested in place of one compiled here. */
const RELEASE = Deno.env.get("AGENT_DESKTOP_RELEASE");

async function compileHere(out) {
  // The newest Deno that can be its own base binary, and so compiles without a download.
  const deno = fromConda("deno", "1.41.0");
  const flags = ["--unstable-ffi", "--unstable-fs", "--unstable-net"];
  await compileExecutables({ out, compiler: { path: deno, base: deno, flags } });
  return out;
}

const name = "a compiled executable, alone in a folder with no network, Node or Deno";

Deno.test(RELEASE ? { name } : needingConda(name), async (t) => {
  await using sandbox = new Sandbox();
  const out = RELEASE ?? await compileHere(sandbox.path("release"));
  const executable = sandbox.path("alone", "agent-desktop");
  mkdirSync(dirname(executable));
  copyFileSync(join(out, `agent-desktop-${HOST}`), executable);
  chmodSync(executable, 0o755);

  const inside = await bareMachine(sandbox);
  const { DENO_DIR: _, ...env } = sandbox.env;
  const cli = installedCli(sandbox, [...inside, executable], env);

  await t.step("matches its checksum", async () => {
    const verdicts = await sandbox.output("env", "-C", out, "sha256sum", "--check", "SHA256SUMS");
    assert.ok(verdicts.includes(`agent-desktop-${HOST}: OK`), verdicts);
  });

  await t.step("is really on its own", async () => {
    assert.equal(
      await sandbox.output(...inside, "sh", "-c", "node -v || deno -V || ip -brief link | cut -d' ' -f1 | grep -x lo"),
      "lo",
    );
    assert.equal(await sandbox.output(...inside, "ip", "route"), "");
  });

  await t.step("prints the skills", async () => {
    assert.equal((await cli.ok("skills", "get", "desktop")).content, DOCUMENTS["skills/desktop/SKILL.md"]);
  });

  await t.step("serves the docs", async () => {
    await using server = cli.spawn("docs", "serve");
    const { data } = JSON.parse(await until("the address", () => server.stdout));
    assert.match(await sandbox.output(...inside, "curl", "-sf", `${data.url}skills/desktop`), /<h2 id="the-loop">/);
  });

  await t.step("starts its daemon and drives a real app", async () => {
    const { cli: onDesktop } = await drivesAnApp(sandbox, cli);
    const { pid } = await onDesktop.ok("daemon", "status");
    assert.equal(Deno.readLinkSync(`/proc/${pid}/exe`), executable);
    assert.deepEqual(readdirSync(dirname(executable)), ["agent-desktop"]);
  });
});

Deno.test("compiling says what to do without a usable base binary", async (t) => {
  await using sandbox = new Sandbox();
  const compile = (env, ...targets) => {
    const script = join(REPOSITORY, "scripts", "compile.ts");
    return sandbox.spawn([...WITHOUT_NETWORK, Deno.execPath(), "run", "-A", script, ...targets], { env }).finish();
  };

  await t.step("one that cannot be downloaded", async () => {
    // The usual cache may hold a base binary from an earlier download.
    const cache = sandbox.path("cache");
    mkdirSync(cache);
    Deno.symlinkSync(join(sandbox.env.DENO_DIR, "npm"), join(cache, "npm"));
    const { exit, stderr } = await compile({ DENO_DIR: cache }, HOST);
    assert.equal(exit, 1);
    assert.match(stderr, /could not be downloaded.*DENORT_BIN=/s);
  });

  await t.step("one base for several targets", async () => {
    const { exit, stderr } = await compile({ DENORT_BIN: Deno.execPath() }, "linux-x64", "macos-x64");
    assert.deepEqual([exit, /name one target/.test(stderr)], [1, true]);
  });

  await t.step("a file that is no base binary", async () => {
    const out = sandbox.path("release");
    const compiler = { path: Deno.execPath(), base: Deno.execPath(), flags: [] };
    await assert.rejects(compileExecutables({ out, compiler }), /does not run/);
    assert.deepEqual(readdirSync(out), []);
  });
});
