import assert from "node:assert/strict";
import { descriptorsOf } from "../../apps/stress/rig.ts";
import { eventually, REPOSITORY, startDesktop, StateFile } from "../../support/mod.ts";
import { mayMount, UNSHARE } from "../../support/mounts.ts";
import { scopeOf, UNHURRIED } from "../../support/trees.ts";

Deno.test("a GTK 3 dialog that runs inside our click", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { cli } = desktop;
  const click = (name, ...more) => cli.ok("click", `button:${name}`, ...more, ...app.scope, ...UNHURRIED);
  const open = () => click("Open dialog", "--expect", "window=Question");

  await t.step("takes our keys", async () => {
    await open();
    await cli.ok("type", "textfield:Answer", "42", "--interval-ms", 1, ...UNHURRIED);
    await click("OK");
    await app.becomes({ answer: "42", dialog_open: false });
  });

  await t.step("takes the person's keys after the daemon has gone", async () => {
    await open();
    await cli.ok("daemon", "stop");
    await desktop.xdotool("search", "--name", "^Question$", "windowactivate", "--sync");
    await desktop.xdotool("key", "7", "Escape");
    await app.becomes({ dialog_open: false });
  });

  await t.step("leaves the app no descriptors", async () => {
    const round = () => open().then(() => click("OK"));
    await round();
    const before = descriptorsOf(app.pid);
    for (let count = 0; count < 5; count++) await round();
    await eventually(() => assert.ok(descriptorsOf(app.pid) <= before + 2));
  });
});

// A user namespace would give the app another uid, which the buses refuse.
Deno.test("a sandboxed app's dialog takes keys too", { ignore: !mayMount || Deno.uid() !== 0 }, async () => {
  await using desktop = await startDesktop();
  const app = new StateFile(desktop.path("state.json"));
  const sandboxed = 'mkdir own && mount -t tmpfs -o size=1m tmpfs own && XDG_RUNTIME_DIR=$PWD/own exec "$@"';
  const fixture = ["/usr/bin/python3", "-B", `${REPOSITORY}/test/fixtures/gtk3.py`, app.statePath];
  desktop.spawn([...UNSHARE, "sh", "-c", sandboxed, "sh", ...fixture]);
  const scope = await scopeOf(desktop, /^Fixture$/);
  await eventually(() => desktop.cli.ok("read", ...scope));
  await desktop.cli.ok("click", "button:Open dialog", "--expect", "window=Question", ...scope, ...UNHURRIED);
  await desktop.cli.ok("type", "textfield:Answer", "42", "--interval-ms", 1, ...UNHURRIED);
  await desktop.cli.ok("click", "button:OK", ...UNHURRIED);
  await app.becomes({ answer: "42", dialog_open: false });
});
