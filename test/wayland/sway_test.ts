import assert from "node:assert/strict";
import { conformance } from "../conformance/mod.ts";
import { eventually, startFixture } from "../support/mod.ts";
import { abilities, reportsRoutes } from "./abilities.ts";
import { startSession } from "./compositors.ts";
import { stageOn } from "./rig.ts";
import { clickDot, rightClickTiny, sceneOf, typesKeys } from "./scene.ts";

const ROUTES = ["wlr-virtual-input", "wlr-screencopy", "data-control"];

conformance({ name: "sway", start: () => stageOn("sway", "gtk3") });
abilities("sway", [...ROUTES, "sway-ipc"], { "covered window screenshot": "window_covered" });

Deno.test("more: sway", async (test) => {
  await using session = await startSession("sway", { xwayland: true });
  const { cli, env: { SWAYSOCK } } = session;
  const sway = (command: string) => session.output("swaymsg", "--socket", SWAYSOCK!, command);

  await test.step("mako's notifications are listed and acted on, also from before the daemon", async () => {
    session.spawn(["mako"]);
    await session.name("org.freedesktop.Notifications");
    const mail = session.spawn([
      "notify-send",
      "-a",
      "Mail",
      "-A",
      "yes=Accept",
      "-A",
      "no=Decline",
      "Invite",
      "<b>Tea</b>",
    ]);
    await eventually(async () => assert.match(await session.output("makoctl", "list"), /Invite/));
    const chat = session.spawn(["notify-send", "--wait", "-a", "Chat", "Ann"]);
    await eventually(async () => assert.match(await session.output("makoctl", "list"), /Ann/));
    const invite = { index: 2, app_name: "Mail", title: "Invite", body: "Tea", actions: ["Accept", "Decline"] };
    const notifications = [{ index: 1, app_name: "Chat", title: "Ann" }, invite];
    assert.deepEqual(await cli.ok("list-notifications"), { count: 2, notifications, complete: true });
    await cli.ok("notification-action", 2, "Decline", "--expected-app", "Mail");
    assert.equal((await mail.finish()).stdout, "no\n");
    await cli.ok("dismiss-all-notifications");
    await chat.finish();
  });

  await test.step("an XWayland app gets keys outside the layout", async () => {
    await using app = await startFixture(session, "gtk3", { env: { GDK_BACKEND: "x11" } });
    await typesKeys(sceneOf(session, app), "Zoë 你好");
  });

  await test.step("Qt at a fractional scale", async () => {
    await sway("output * mode 1920x1200 scale 1.5");
    await using app = await startFixture(session, "qt6");
    await rightClickTiny(sceneOf(session, app));
    await clickDot(sceneOf(session, app), ...app.scope);
  });

  const scene = sceneOf(session, await startFixture(session, "gtk3"));
  await test.step("a turned or mirrored display is captured upright", async () => {
    for (const transform of ["90", "180", "flipped", "flipped-270"]) {
      await sway(`output * mode 1100x1000 scale 1 transform ${transform}; move position center`);
      await clickDot(scene);
    }
  });

  await test.step("a window on a second display is hit", async () => {
    await sway("create_output; move container to output HEADLESS-2");
    assert.equal((await cli.ok("list-displays")).length, 2);
    await rightClickTiny(scene);
    await clickDot(scene, "--screen", "1");
  });

  await test.step("a tiled window is not moved", async () => {
    await sway(`[pid=${scene.app.pid}] floating disable`);
    const error = await cli.fails("ACTION_NOT_SUPPORTED", "move-window", "--x", 5, "--y", 5, ...scene.app.scope);
    assert.equal(error.details.kind, "tiled_window");
  });

  await test.step("with only the foreign toplevel list, windows are focused and closed but not pointed at", async () => {
    await cli.ok("daemon", "stop");
    session.export({ SWAYSOCK: "" });
    const { headed } = session;
    await reportsRoutes(session, [...ROUTES, "wlr-foreign-toplevel"]);
    await startFixture(session, "gtk3", { title: "Other", name: "other" });
    await headed.ok("focus-window", "--app", scene.app.app);
    await sway(`[pid=${scene.app.pid} con_id=__focused__] nop`);
    await headed.fails("ACTION_NOT_SUPPORTED", "right-click", "*:Tiny", "--app", scene.app.app);
    await headed.ok("close-window", "--app", scene.app.app);
    await scene.app.program.exited;
  });
});
