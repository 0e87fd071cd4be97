/** GNOME Shell's own parts, and the real portal, which needs the shell for its dialogs. */
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { eventually, type Json, startFixture } from "../support/mod.ts";
import { startSession } from "./compositors.ts";
import { clickDot, findDot, hits, rightClickTiny, typesKeys } from "./scene.ts";

Deno.test("more: gnome-shell", async (test) => {
  await using session = await startSession("gnome-shell");
  const { cli, headed } = session;
  const listed = (title: string): Promise<Json> =>
    eventually(async () => {
      const [note] = (await cli.ok("list-notifications", "--text", title)).notifications;
      assert.ok(note);
      return note;
    });
  // The shell starts in its overview, and takes input once that is drawn.
  await eventually(() => headed.ok("open-system-surface", "--surface", "quick-settings"));

  await test.step("tray", async () => {
    await cli.ok("snapshot", "--surface", "system-tray");
    const { text } = await cli.ok("read");
    const [, dark] = /button "(Dark \w+)"/.exec(text)!;
    await headed.ok("click", `button:${dark}`);
    await eventually(() => assert.match(Deno.readTextFileSync(session.settings), /color-scheme='prefer-dark'/));
    await headed.ok("press", "escape");
    await eventually(() => cli.fails("WINDOW_NOT_FOUND", "snapshot", "--surface", "quick-settings"));
  });

  await test.step("notifications", async () => {
    // The shell greets root with a warning, which would shift the indexes as it goes.
    await eventually(async () => {
      await headed.run("dismiss-all-notifications");
      assert.equal((await cli.ok("list-notifications")).count, 0);
    });
    await session.output("notify-send", "Earlier", "From before the daemon");
    await cli.ok("daemon", "stop");
    const earlier = await listed("Earlier");
    assert.equal(earlier.body, "From before the daemon");
    await cli.fails("POLICY_DENIED", "dismiss-notification", earlier.index, "--expected-title", "Earlier");
    await headed.ok("dismiss-notification", earlier.index, "--expected-title", "Earlier");

    await session.output("notify-send", "--app-name=Chat", "Later");
    await cli.ok("dismiss-notification", (await listed("Later")).index, "--expected-app", "Chat");
    await headed.ok("dismiss-all-notifications");
    assert.deepEqual(await cli.ok("list-notifications"), { count: 0, notifications: [], complete: true });

    const sender = session.spawn(["notify-send", "--urgency=critical", "-A", "yes=Reply", "-A", "no=Ignore", "Mail"]);
    await headed.ok("notification-action", (await listed("Mail")).index, "Ignore", "--expected-title", "Mail");
    assert.equal((await sender.finish()).stdout, "no\n");
  });

  await test.step("the clock's menu and the overview", async () => {
    await headed.ok("open-system-surface", "--surface", "notification-center");
    assert.equal(
      (await cli.ok("find", "--surface", "action-center", "--name", "Do Not Disturb", "--count")).count > 0,
      true,
    );
    await headed.ok("press", "escape");
    await eventually(() => cli.fails("WINDOW_NOT_FOUND", "snapshot", "--surface", "action-center"));

    const overview = (): Promise<string> =>
      session.output(
        ..."gdbus call --session -d org.gnome.Shell -o /org/gnome/Shell -m org.freedesktop.DBus.Properties.Get".split(
          " ",
        ),
        "org.gnome.Shell",
        "OverviewActive",
      );
    const toggleOverview = async (expected: RegExp): Promise<void> => {
      await headed.ok(
        "click",
        "button:Activities",
        "--window-id",
        (await cli.ok("snapshot", "--surface", "taskbar")).window.id,
      );
      await eventually(async () => assert.match(await overview(), expected));
    };
    await toggleOverview(/false/);
    await cli.fails("POLICY_DENIED", "open-system-surface", "--surface", "start-menu");
    await headed.ok("open-system-surface", "--surface", "start-menu");
    assert.match(await overview(), /true/);
    assert.ok((await cli.ok("find", "--surface", "dock", "--name", "Show App", "--count")).count > 0);
    await toggleOverview(/false/);
  });

  const app = await startFixture(session, "gtk3");

  await test.step("a window behind another is focused and pointed at", async () => {
    await using _first = await startFixture(session, "gtk3", { title: "Second", name: "second" });
    await using last = await startFixture(session, "gtk3", { title: "Third", name: "third" });
    await last.becomes({ active: true });
    await rightClickTiny({ session, app, headed });
  });

  await session.startPortal("gnome");
  // A second daemon plays the agent that must ask. The first plays the person who answers.
  const agent = headed.with({ env: { AGENT_DESKTOP_WAYLAND: "portal", AGENT_DESKTOP_HOME: session.path("agent") } });
  session.defer(() => agent.raw("daemon", "stop"));

  await test.step("portal input", async () => {
    const error = await agent.fails("PERM_DENIED", "mouse-move", "--xy", "5,400");
    assert.deepEqual([error.details.kind, error.disposition.delivery], ["consent_pending", "not_delivered"]);
    const dialog = ["--app", "xdg-desktop-portal-gnome"];
    await eventually(() => cli.ok("check", "*:Allow remote interaction >> checkbox:*", ...dialog));
    await cli.ok("click", "button:*Share", ...dialog);
    await eventually(() => agent.ok("mouse-move", "--xy", "5,400"));
    await app.becomes({ active: true });
    const xy = await findDot(cli);
    await hits(app, "dot", () => agent.ok("mouse-click", `--xy=${xy}`));
    await typesKeys({ session, app, headed: agent }, "Zoë 你");
  });

  await test.step("portal screenshot", async () => {
    await agent.fails("PERM_DENIED", "screenshot", "--timeout-ms", 1000);
    await cli.ok("snapshot", "--surface", "taskbar");
    await headed.ok("click", "button:Allow", "--timeout-ms", 60_000);
    await eventually(() => clickDot({ session, app, headed: agent }));
    assert.deepEqual(globSync("**/*.png", { cwd: session.home }), []);
  });
});
