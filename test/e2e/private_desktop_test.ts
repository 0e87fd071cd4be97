import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readProcess } from "../../platform/linux/process.ts";
import { Sandbox, startDesktop, until } from "../support/mod.ts";

const isAlive = (pid) => (readProcess(pid)?.state ?? "exited") !== "exited";

function sandboxWithDesktop(name) {
  const sandbox = new Sandbox();
  sandbox.defer(() => sandbox.cli.raw("desktop", "stop", name));
  return sandbox;
}

Deno.test("a private desktop", async (t) => {
  await using desktop = await startDesktop({ args: ["--size", "800x600"] });
  const { outside: cli, name } = desktop;
  const exec = (...args) => cli.ok("desktop", "exec", name, ...args);
  const shell = (script) => exec("--", "sh", "-c", script);

  await t.step("has the size asked for, and shuts out a client without its cookie", async () => {
    assert.equal((await shell("xdotool getdisplaygeometry")).stdout, "800 600\n");
    assert.notEqual((await shell("XAUTHORITY=/dev/null xdotool getdisplaygeometry")).exit_code, 0);
  });

  await t.step("runs a command in its own environment, and gives its output and status", async () => {
    const script = 'echo "$HOME|$WAYLAND_DISPLAY|$AGENT_DESKTOP_DESKTOP|$WORD|$PWD"; echo oops >&2; exit 3';
    const onWayland = cli.with({ env: { WAYLAND_DISPLAY: "wayland-9" } });
    desktop.defer(() => onWayland.raw("daemon", "stop"));
    const result = await onWayland
      .ok("desktop", "exec", name, "--env", "WORD=a=b", "--cwd", "home", "--", "sh", "-c", script);
    assert.equal(result.stdout, `${desktop.stateRoot}/desktops/${name}/home||${name}|a=b|${desktop.home}\n`);
    assert.deepEqual([result.stderr, result.exit_code], ["oops\n", 3]);
  });

  await t.step("refuses bad input, and kills a command that takes too long", async () => {
    await cli.fails("APP_NOT_FOUND", "desktop", "exec", name, "--", "no-such-program");
    await cli.fails("INVALID_ARGS", "desktop", "exec", name, "--cwd", "/no/such", "--", "true");
    await cli.fails("INVALID_ARGS", "desktop", "exec", "other", "--", "true");
    await cli.fails("INVALID_ARGS", "desktop", "start", "../up");
    await cli.fails("INVALID_ARGS", "desktop", "start", "other", "--size", "0x600");
    await cli.fails("INVALID_ARGS", "desktop", "start", name, "--attended");
    const error = await cli.fails("TIMEOUT", "desktop", "exec", name, "--timeout-ms", 1500, "--", "sleep", 600);
    assert.equal(error.disposition.retry, "unsafe");
  });

  await t.step("outlives the daemon", async () => {
    await cli.ok("daemon", "stop");
    const { desktops } = await cli.ok("desktop", "list");
    assert.deepEqual(desktops.map((it) => [it.name, it.display]), [[name, desktop.env.DISPLAY]]);
    assert.equal((await shell("xdotool getmouselocation")).exit_code, 0);
  });

  await t.step("launches an app by its entry's name, and closes it", async () => {
    const { pid } = await desktop.cli.ok("launch", "Galculator");
    assert.ok(await desktop.xdotool("search", "--pid", pid));
    assert.equal((await desktop.cli.ok("launch", "galculator.desktop")).pid, pid);
    await desktop.cli.ok("close-app", "galculator");
    assert.ok(!isAlive(pid));
    await desktop.cli.fails("APP_NOT_FOUND", "launch", "no-such-app");
  });

  await t.step("ends everything on it when stopped, and keeps its home until purged", async () => {
    const bystander = desktop.spawn(["env", "-i", "sleep", "600"], { env: { AGENT_DESKTOP_DESKTOP_DIR: "elsewhere" } });
    const pids = [
      (await desktop.cli.ok("launch", "galculator")).pid,
      (await exec("--detach", "--", "env", "-i", "sleep", 600)).pid,
      Number((await shell("trap '' TERM; echo saved > ~/note; setsid sleep 600 & echo $!")).stdout),
    ];
    assert.ok(pids.every(isAlive));
    assert.equal((await cli.ok("desktop", "stop", name)).stopped, true);
    assert.deepEqual(pids.filter(isAlive), []);
    assert.ok(bystander.running);
    assert.ok(!existsSync(desktop.env.XDG_RUNTIME_DIR));
    assert.equal(readFileSync(`${desktop.env.HOME}/note`, "utf8"), "saved\n");
    await desktop.cli.fails("INVALID_ARGS", "list-windows");
    assert.equal((await cli.ok("desktop", "stop", name, "--purge")).stopped, false);
    assert.ok(!existsSync(desktop.env.HOME));
  });
});

Deno.test("starts that race share one desktop, and a killed supervisor's remains are cleared", async () => {
  await using sandbox = sandboxWithDesktop("a");
  // Each display has its own daemon, so these race as separate processes.
  const callers = ["", "unused"].map((DISPLAY) => sandbox.cli.with({ env: { DISPLAY } }));
  for (const caller of callers) sandbox.defer(() => caller.raw("daemon", "stop"));
  const starts = await Promise.all(callers.map((cli) => cli.ok("desktop", "start", "a", "--window-manager", "none")));
  assert.deepEqual(starts.map(({ started }) => started).sort(), [false, true]);
  assert.equal(starts[0].display, starts[1].display);

  const { pid } = await callers[0].ok("desktop", "exec", "a", "--detach", "--", "sleep", 600);
  Deno.kill(starts[0].pid, "SIGKILL");
  await until("the supervisor's end", () => !isAlive(starts[0].pid));
  const again = await callers[0].ok("desktop", "start", "a", "--share-home");
  assert.ok(again.started && !isAlive(pid) && !existsSync(starts[0].env.XDG_RUNTIME_DIR));
  assert.equal((await callers[0].ok("desktop", "exec", "a", "--", "printenv", "HOME")).stdout, `${sandbox.home}\n`);

  rmSync(`${sandbox.stateRoot}/desktops`, { recursive: true });
  await until("the desktop to end with its record", () => !isAlive(again.pid));
  assert.ok(!existsSync(again.env.XDG_RUNTIME_DIR));
});

Deno.test("a start that fails says why, and leaves nothing running", async () => {
  await using sandbox = sandboxWithDesktop("a");
  await sandbox.cli.ok("desktop", "list");
  const bare = sandbox.cli.with({ env: { PATH: sandbox.path("bin"), XDG_DATA_DIRS: sandbox.path("share") } });
  const missing = await bare.fails("PLATFORM_NOT_SUPPORTED", "desktop", "start", "a");
  assert.equal(missing.suggestion, "sudo apt-get install xvfb dbus at-spi2-core openbox");

  const manager = sandbox.path("manager");
  writeFileSync(manager, '#!/bin/sh\necho "$XDG_RUNTIME_DIR" >&2\nexit 1\n', { mode: 0o755 });
  const broken = await sandbox.cli.fails("ACTION_FAILED", "desktop", "start", "a", "--window-manager", manager);
  assert.match(broken.platform_detail, /^\/tmp\/agent-desktop-/);
  assert.ok(!existsSync(broken.platform_detail));
  assert.deepEqual((await sandbox.cli.ok("desktop", "list")).desktops, []);
});
