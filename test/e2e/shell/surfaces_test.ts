import assert from "node:assert/strict";
import { eventually, startDesktop } from "../../support/mod.ts";

Deno.test("panels, the desktop and the tray", async (test) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;

  await test.step("what is absent is said to be", async () => {
    await cli.fails("WINDOW_NOT_FOUND", "snapshot", "--surface", "system-tray");
    await cli.fails("WINDOW_NOT_FOUND", "open-system-surface", "--surface", "taskbar");
    const { details } = await cli.fails("INVALID_ARGS", "open-system-surface", "--surface", "spotlight");
    assert.ok(details.supported_surfaces.includes("taskbar"));
  });

  desktop.spawn(["xfce4-panel", "--disable-wm-check"], { env: { XFCE_PANEL_MIGRATE_DEFAULT: "1" } });
  desktop.spawn(["xfdesktop", "--disable-wm-check"]);
  await desktop.output("gdbus", "wait", "--session", "--timeout", 90, "org.kde.StatusNotifierWatcher");
  const app = desktop.spawn(["/usr/bin/python3", "-B", `${import.meta.dirname}/tray_app.py`]);

  await test.step("each is the window that the window manager has in that role", async () => {
    for (const [surface, type] of [["taskbar", "DOCK"], ["dock", "DOCK"], ["desktop", "DESKTOP"]] as const) {
      const { window, disposition } = await eventually(() => cli.ok("open-system-surface", "--surface", surface));
      assert.equal(disposition.delivery, "not_delivered");
      const property = await desktop.output("xprop", "-id", window.id.slice("w-".length), "_NET_WM_WINDOW_TYPE");
      assert.ok(property.includes(`_NET_WM_WINDOW_TYPE_${type}`), property);
    }
    await eventually(async () => {
      assert.ok((await cli.ok("find", "--surface", "taskbar", "--role", "button", "--count")).count > 0);
    });
  });

  await test.step("a tray icon's menu is used without opening it", async () => {
    const ref = (name: string): Promise<string> =>
      eventually(async () =>
        (await cli.ok("find", "--surface", "system_tray", "--name", name, "--first")).match.ref_id
      );
    const sync = await ref("Sync now");
    await cli.ok("click", sync);
    assert.equal((await cli.ok("check", await ref("Muted"))).disposition.delivery, "delivered_verified");
    await cli.fails("TIMEOUT", "click", await ref("Sign out"), "--timeout-ms", 0);
    await cli.ok("click", "button:Cloud >> menuitem:About");
    await eventually(() => assert.equal(app.stdout, "sync\nmuted True\nabout\n"));

    app.kill();
    await eventually(() => cli.fails("STALE_REF", "get", sync));
  });

  await test.step("a tray icon is clicked", async () => {
    const player = desktop.spawn(["/usr/bin/python3", "-B", `${import.meta.dirname}/tray_icon.py`]);
    await eventually(async () =>
      assert.match((await cli.ok("snapshot", "--surface", "system-tray")).tree.children[0].name, /Player/)
    );
    await cli.ok("click", "button:Player");
    await eventually(() => assert.equal(player.stdout, "activated\n"));
  });
});
