import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eventually, REPOSITORY, startDesktop, StateFile } from "../../support/mod.ts";
import { UNHURRIED } from "../../support/trees.ts";
import { whileTyping } from "../../support/typing.ts";

const PATIENT = ["--timeout", 60_000];
const fixture = (script) => `/usr/bin/python3 -B ${join(REPOSITORY, "test", "fixtures", script)}`;

/** Installs an app whose every copy writes the state file `<pid>.json`, and records the arguments that it was given. */
function install(desktop, id, name, command, more = "") {
  const program = desktop.path(id);
  const script =
    `#!/bin/sh\nprintf %s "$*" > ${desktop.dir}/$$.args\nexec ${command} ${desktop.dir}/$$.json --name ${id}\n`;
  Deno.writeTextFileSync(program, script, { mode: 0o755 });
  const folder = join(desktop.env.XDG_DATA_HOME, "applications");
  Deno.mkdirSync(folder, { recursive: true });
  const entry = `[Desktop Entry]\nType=Application\nName=${name}\nExec=${program} %F\n${more}`;
  Deno.writeTextFileSync(join(folder, `org.example.${id}.desktop`), entry);
  return program;
}

const stateOf = (desktop, { pid }) => new StateFile(desktop.path(`${pid}.json`));

/** The X server's word on which process a window belongs to. */
const ownerOf = async (desktop, { window }) => Number(await desktop.xdotool("getwindowpid", window.id.slice(2)));

const isRunning = (pid) => existsSync(`/proc/${pid}/cwd`);

async function pressIn(desktop, launched) {
  await desktop.cli.ok("click", "button:Press", "--window-id", launched.window.id, ...UNHURRIED);
  await stateOf(desktop, launched).becomes({ presses: 1 });
}

Deno.test("launching, opening and closing apps beside a person", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  // As on a desktop whose owner has turned accessibility off.
  const cli = desktop.cli.with({ env: { NO_AT_BRIDGE: "1", GTK_A11Y: "none" } });
  install(desktop, "jotter", "Pocket Jotter", fixture("gtk3.py"), "MimeType=text/plain;\n");
  install(desktop, "sketcher", "Sketcher", fixture("gtk4.py"));
  const qtProgram = install(desktop, "planner", "Planner", `${fixture("qt.py")} --qt 5`);
  const person = await desktop.person();
  const launch = (...args) => whileTyping(desktop, person, () => cli.ok("launch", ...args, ...PATIENT));
  const launched = {};

  for (
    const [toolkit, how, app] of [
      ["GTK 3", "name", "pocket jotter"],
      ["GTK 4", "desktop id", "org.example.sketcher.desktop"],
      ["Qt", "path", qtProgram],
    ]
  ) {
    await t.step(`launch by ${how}: a ${toolkit} app has a tree, and gets none of the person's keys`, async () => {
      const started = launched[toolkit] = await launch(app);
      assert.equal(started.attached, false);
      assert.equal(await ownerOf(desktop, started), started.pid);
      await pressIn(desktop, started);
      stateOf(desktop, started).has({ keys: [] });
    });
  }
  const first = launched["GTK 3"];

  await t.step("keys that an agent sends with the real keyboard just after a launch reach the new app", async () => {
    const started = await cli.ok("launch", "sketcher", "--new-window", ...PATIENT);
    await person.undisturbed(() => cli.ok("press", "f5", "--borrow-focus", ...UNHURRIED), { borrowed: true });
    await stateOf(desktop, started).becomes({ keys: ["f5"] });
    await cli.ok("close-window", "--window-id", started.window.id);
    await eventually(() => assert.ok(!isRunning(started.pid)));
  });

  await t.step("launch attaches to a running copy, and says so", async () => {
    const copies = () => [...Deno.readDirSync(desktop.dir)].filter(({ name }) => name.endsWith(".args")).length;
    const again = await cli.ok("launch", "jotter");
    assert.deepEqual([again.attached, again.window.id], [true, first.window.id]);
    assert.equal(again.disposition.delivery, "not_delivered");
    assert.match((await cli.raw("launch", "jotter", "--output", "text")).stdout, /already open/);
    assert.equal(copies(), 4);
  });

  await t.step("--new-window and --no-attach start another, and close-app will not guess between copies", async () => {
    for (const flag of ["--new-window", "--no-attach"]) {
      const other = await cli.ok("launch", "jotter", flag, ...PATIENT);
      assert.equal(other.attached, false);
      assert.notEqual(await ownerOf(desktop, other), first.pid);
      await cli.fails("AMBIGUOUS_TARGET", "close-app", "jotter");
      assert.ok(isRunning(first.pid) && isRunning(other.pid));
      await cli.ok("close-window", "--window-id", other.window.id);
      await eventually(() => assert.ok(!isRunning(other.pid)));
    }
  });

  await t.step("close-app returns once the app has quit, and only --force ends a suspended one", async () => {
    await cli.ok("close-app", "Pocket Jotter", "--timeout-ms", 60_000);
    assert.ok(!isRunning(first.pid));
    const { pid } = launched["GTK 4"];
    Deno.kill(pid, "SIGSTOP");
    await eventually(() => assert.match(Deno.readTextFileSync(`/proc/${pid}/status`), /State:\tT/));
    await cli.fails("APP_UNRESPONSIVE", "close-app", "sketcher");
    assert.ok(isRunning(pid));
    await cli.ok("close-app", "sketcher", "--force");
    assert.ok(!isRunning(pid));
    await cli.fails("APP_NOT_FOUND", "close-app", "sketcher");
  });

  await t.step("open gives a file to its default app, under its own name", async () => {
    const defaults = "[Default Applications]\ntext/plain=org.example.jotter.desktop\n";
    Deno.mkdirSync(desktop.env.XDG_CONFIG_HOME, { recursive: true });
    Deno.writeTextFileSync(join(desktop.env.XDG_CONFIG_HOME, "mimeapps.list"), defaults);
    const file = desktop.path("-a $(note).txt");
    Deno.writeTextFileSync(file, "Buy milk\n");
    const opened = await whileTyping(desktop, person, () => cli.ok("open", file, "--timeout-ms", 60_000));
    assert.equal(Deno.readTextFileSync(desktop.path(`${await ownerOf(desktop, opened)}.args`)), file);
  });

  await t.step("what cannot be started or opened is a clear error", async () => {
    const { suggestion } = await cli.fails("APP_NOT_FOUND", "launch", "plann");
    assert.equal(suggestion, "agent-desktop launch org.example.planner");
    assert.equal((await cli.fails("APP_UNRESPONSIVE", "launch", "/bin/false")).details.exit_status, 1);
    await cli.fails("INVALID_ARGS", "launch", "jotter", "--cwd", "no such folder");
    await cli.fails("INVALID_ARGS", "open", "no such file.txt");
    await cli.fails("APP_NOT_FOUND", "open", "no-such-scheme:thing");
  });
});

Deno.test("with no window manager, an app can be launched, read, used and closed", async () => {
  await using desktop = await startDesktop({ args: ["--window-manager", "none"] });
  const { cli } = desktop;
  assert.match(await desktop.output("xprop", "-root", "_NET_SUPPORTING_WM_CHECK"), /not found|no such atom/);
  install(desktop, "jotter", "Pocket Jotter", fixture("gtk3.py"));
  const started = await cli.ok("launch", "jotter", ...PATIENT);
  assert.match((await cli.ok("read", "--app", "jotter", ...UNHURRIED)).text, /checkbox "Agree"/);
  await pressIn(desktop, started);
  await cli.ok("close-app", "jotter", "--timeout-ms", 60_000);
  assert.ok(!isRunning(started.pid));
});
