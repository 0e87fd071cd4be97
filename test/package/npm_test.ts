import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../core/version.ts";
import { Program, REPOSITORY, Sandbox, until } from "../support/mod.ts";
import { drivesAnApp, installedCli } from "./drive.ts";
import { bun, tsc } from "./tools.ts";

const QUIETLY = ["--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"];

/** With the developer's own environment, which holds their registry settings and caches. */
function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
  });
  assert.equal(status, 0, `${command} ${args.join(" ")}: ${stdout}${stderr}`);
  return stdout.trim();
}

/** A repository that holds the checkout's files as they are now, committed or not. */
function copyOfCheckout(folder) {
  const files = run(REPOSITORY, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((it) => it && existsSync(join(REPOSITORY, it)))) {
    cpSync(join(REPOSITORY, file), join(folder, file));
  }
  run(folder, "git", "init", "--quiet");
  run(folder, "git", "add", "--all");
  run(folder, "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Copy");
  return folder;
}

function emptyProject(sandbox) {
  const project = sandbox.path("my project");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  return project;
}

/** Runs the installed command where any other Deno would fail, so that only the package's own can be at work. */
function commandOf(sandbox, project, runtime = []) {
  const decoys = sandbox.path("decoys");
  mkdirSync(decoys);
  for (const name of runtime.length > 0 ? ["deno", "node"] : ["deno"]) {
    writeFileSync(join(decoys, name), "#!/bin/sh\nexit 99\n", { mode: 0o755 });
  }
  const env = { ...sandbox.env, PATH: `${decoys}:${sandbox.env.PATH}`, DENO_DIR: sandbox.path("deno-cache") };
  return installedCli(sandbox, [...runtime, join(project, "node_modules", ".bin", "agent-desktop")], env);
}

async function checkLauncher(t, project, outside, { cli, state }) {
  await t.step("passes on the exit status", async () => {
    for (const caller of [cli, outside.with({ env: { DISPLAY: "no-daemon" } })]) {
      assert.equal((await caller.run("skills", "get", "nothing")).exit, 1);
      assert.equal((await caller.run("click")).exit, 2);
    }
  });

  await t.step("passes on stdin when it has to start the daemon", async () => {
    await cli.ok("daemon", "stop");
    const scope = ["--app", "fixture-gtk3", "--timeout-ms", 30_000];
    await cli.with({ stdin: "piped" }).ok("set-value", "textfield:Name", "--stdin", ...scope);
    await state.becomes({ name: "piped" });
  });

  await t.step("passes on a signal", async () => {
    await using server = outside.spawn("docs", "serve");
    const { data } = JSON.parse(await until("the address", () => server.stdout));
    server.child.kill("SIGTERM");
    await server.exited;
    assert.equal(server.child.signalCode, "SIGTERM");
    await assert.rejects(fetch(data.url));
  });

  await t.step("starts no second process while the daemon is up", async () => {
    const entry = join(project, "node_modules", "agent-desktop", "dist", "cli.js");
    renameSync(entry, `${entry}.away`);
    try {
      assert.match((await cli.ok("read", "--app", "fixture-gtk3")).text, /Press/);
      assert.notEqual((await outside.raw("completions", "bash")).exit, 0);
    } finally {
      renameSync(`${entry}.away`, entry);
    }
  });
}

Deno.test("the npm package", async (t) => {
  await using workshop = new Sandbox();
  const source = copyOfCheckout(workshop.path("source"));
  const tarball = workshop.path(`agent-desktop-${VERSION}.tgz`);

  await t.step("in a fresh clone, npm start drives a calculator", () => {
    assert.match(run(source, "npm", "start"), /textfield = "42".*The calculator says 6 × 7 = 42/s);
  });

  run(source, "npm", "pack", ...QUIETLY, "--pack-destination", workshop.dir);

  await t.step("installs with npm, without scripts, and drives an app", async (t) => {
    await using sandbox = new Sandbox();
    const project = emptyProject(sandbox);
    const installed = join(project, "node_modules", "agent-desktop");
    run(project, "npm", "install", "--ignore-scripts", ...QUIETLY, tarball);
    assert.ok(existsSync(join(installed, "skills", "desktop", "SKILL.md")));
    const outside = commandOf(sandbox, project);
    const driven = await drivesAnApp(sandbox, outside);
    await checkLauncher(t, project, outside, driven);

    await t.step("fetches nothing, and writes nothing in a project that it is run from", async () => {
      writeFileSync(join(project, "deno.json"), "not even JSON");
      const before = readdirSync(project);
      await outside.with({ cwd: project, env: { DISPLAY: "no-daemon" } }).ok("skills", "get", "desktop");
      assert.deepEqual(readdirSync(project), before);
      assert.deepEqual(globSync("{npm,remote}/*", { cwd: outside.options.env.DENO_DIR }), []);
    });

    await t.step("has a typed library that Node can run", async () => {
      cpSync(join(import.meta.dirname, "consumer.mts"), join(project, "consumer.mts"));
      run(project, "node", tsc(), "--strict", "--module", "nodenext", "--target", "es2022", "consumer.mts");
      const { exit, stderr } = await sandbox.spawn(["node", join(project, "consumer.mjs")], outside.options).finish();
      assert.equal(exit, 0, stderr);
      await driven.state.becomes({ presses: 2 });
    });

    await t.step("a newer build leaves the older daemon alone, and takes over its desktop and refs", async () => {
      const { cli, state } = driven;
      const older = await cli.ok("daemon", "status");
      const { match } = await cli.ok("find", "--app", "fixture-gtk3", "--name", "Agree", "--first");
      const manifest = join(source, "deno.json");
      writeFileSync(manifest, readFileSync(manifest, "utf8").replace(`"version": "${VERSION}"`, '"version": "99.0.0"'));
      run(source, Deno.execPath(), "task", "build");
      await outside.ok("daemon", "stop");
      await using oldServer = new Program(outside.argv("mcp"), { ...outside.options, keepStdin: true });
      const ask = (id, method, params) => {
        oldServer.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
        return until(method, () => oldServer.stdout.split("\n").find((line) => line.includes(`"id":${id}`)));
      };
      const clientInfo = { name: "test", version: "1" };
      await ask(1, "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
      sandbox.defer(() => existsSync(`/proc/${older.pid}`) && Deno.kill(older.pid));
      rmSync(join(installed, "dist"), { recursive: true });
      cpSync(join(source, "dist"), join(installed, "dist"), { recursive: true });

      await cli.ok("check", match.ref_id, "--timeout-ms", 30_000);
      await state.becomes({ agree: true });
      assert.equal((await cli.ok("status")).version, "99.0.0");
      assert.notEqual((await cli.ok("daemon", "status")).pid, older.pid);
      assert.match(await ask(2, "tools/call", { name: "desktop_status", arguments: {} }), /upgraded.*Restart it/);
    });
  });

  await t.step("installs with Bun, and drives an app without Node", async (t) => {
    await using sandbox = new Sandbox();
    const project = emptyProject(sandbox);
    run(project, bun(), "add", "--registry", run(project, "npm", "config", "get", "registry"), tarball);
    const outside = commandOf(sandbox, project, [bun()]);
    await checkLauncher(t, project, outside, await drivesAnApp(sandbox, outside));
  });

  await t.step("installs globally, with scripts", async () => {
    await using sandbox = new Sandbox();
    run(sandbox.dir, "npm", "install", "--global", "--prefix", sandbox.path("global"), ...QUIETLY, tarball);
    assert.equal(
      await sandbox.output(sandbox.path("global", "bin", "agent-desktop"), "-V"),
      `agent-desktop ${VERSION}`,
    );
  });

  await t.step("installs with npm from a git URL, and drives an app", async () => {
    await using sandbox = new Sandbox();
    const project = emptyProject(sandbox);
    run(project, "npm", "install", ...QUIETLY, `git+file://${source}`);
    await drivesAnApp(sandbox, commandOf(sandbox, project));
  });
});
