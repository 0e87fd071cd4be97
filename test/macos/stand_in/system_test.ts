import { encode } from "fast-png";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import type { Json } from "../../support/cli.ts";
import { banner, extra } from "./model/apps.ts";
import { StandIn } from "./stage.ts";

Deno.test("apps, displays and the shell on the stand-in", async (test) => {
  await using standIn = await StandIn.start();
  const { cli, mac, sandbox } = standIn;

  await test.step("an app is launched by bundle id or name without being activated", () =>
    standIn.undisturbed(async () => {
      assert.equal((await cli.ok("launch", "com.example.gallery")).pid, mac.app("Gallery").pid);
      assert.equal((await cli.ok("launch", "Gallery")).disposition.delivery, "not_delivered");
      assert.equal((await cli.ok("launch", "Fixture")).window.title, "Fixture");
      await cli.fails("APP_NOT_FOUND", "launch", "No such app");
      await cli.fails("INVALID_ARGS", "close-app", "Dock");
    }));

  const spare = (await cli.ok("list-windows")).find(({ title }: Json) => title === "Spare").id;

  await test.step("points and pixels are kept apart on each display", async () => {
    const displays = await cli.ok("list-displays");
    assert.deepEqual(displays.map(({ bounds, scale }: Json) => [bounds.width, scale]), [[1440, 2], [800, 1]]);
    const retina = await cli.ok("screenshot", sandbox.path("a.png"), "--app", "Fixture");
    assert.deepEqual([retina.width, retina.height, retina.scale_factor], [840, 1200, 2]);
    const plain = await cli.ok("screenshot", sandbox.path("b.png"), "--screen", 1);
    assert.deepEqual([plain.width, plain.height, plain.scale_factor], [800, 600, 1]);
  });

  await test.step("a window is maximized on its own display, restored and closed", async () => {
    const view = mac.stack.find((window) => window.get("AXTitle") === "Spare")!;
    await cli.ok("maximize", "--window-id", spare);
    assert.deepEqual(view.frame, [1440, 25, 800, 575]);
    await cli.ok("restore", "--window-id", spare);
    assert.deepEqual(view.frame, [1500, 100, 300, 200]);
    await cli.ok("close-window", "--window-id", spare);
    assert.ok(!mac.stack.includes(view));
  });

  await test.step("the pasteboard carries files and images, and keeps a concealed secret", async () => {
    const [file, png] = [sandbox.path("a b#é.png"), encode({ width: 3, height: 2, data: new Uint8Array(24) })];
    Deno.writeFileSync(file, png);
    await cli.ok("clipboard-set", "--file-url", file);
    assert.match(String(mac.pasteboard.items.get(1)!["public.file-url"]), /^file:.*a%20b%23%C3%A9\.png$/);
    assert.equal((await cli.ok("clipboard-get", "--format", "auto")).file_urls.length, 1);
    mac.pasteboard.items = new Map([[77, { "public.tiff": Buffer.concat([Buffer.from("MM\0*"), png]) }]]);
    assert.equal((await cli.ok("clipboard-get", "--format", "image", "--out", sandbox.path("c.png"))).width, 3);
    const secret = Buffer.from("hunter2");
    mac.pasteboard.items = new Map([[1, {
      "public.utf8-plain-text": secret,
      "org.nspasteboard.ConcealedType": secret,
    }]]);
    await cli.fails("POLICY_DENIED", "clipboard-get");
  });

  await test.step("the Dock and every app's menu bar extras can be read and pressed", async () => {
    assert.ok((await cli.ok("find", "--role", "dockitem", "--first", "--surface", "dock")).match.ref_id);
    let pressed = 0;
    extra(mac.app("Gallery"), { AXDescription: "Sync" }, () => pressed++);
    const { matches } = await cli.ok("find", "--role", "menuitem", "--surface", "menu-bar-extras");
    assert.deepEqual(matches.map(({ name }: Json) => name), ["Clock", "Sync"]);
    await cli.ok("click", matches[1].ref_id, "--headed");
    assert.equal(pressed, 1);
  });

  await test.step("notifications are listed, answered and dismissed", async () => {
    const centre = mac.app("NotificationCenter");
    const [mail, chat] = [banner(centre, "Mail", "Hello, you", "Lunch?"), banner(centre, "Chat", "Ping", "Pong")];
    const { notifications } = await cli.ok("list-notifications");
    assert.deepEqual(notifications[0], {
      index: 1,
      app_name: "Mail",
      title: "Hello, you",
      body: "Lunch?",
      actions: ["Reply"],
    });
    await cli.fails("ACTION_NOT_SUPPORTED", "notification-action", 1, "Snooze", "--expected-app", "Mail", "--headed");
    await cli.ok("dismiss-notification", 2, "--expected-title", "Ping", "--headed");
    assert.deepEqual([mail, chat], [[], ["Close"]]);
    await cli.ok("notification-action", 1, "Reply", "--expected-app", "Mail", "--headed");
    assert.deepEqual(mail, ["Reply"]);
    await cli.ok("open-system-surface", "--surface", "notification-center", "--headed");
    assert.ok((await cli.ok("find", "--name", "Edit Widgets", "--first", "--surface", "notification-center")).match);
  });

  await test.step("each app that calls has a daemon of its own", async () => {
    const editor = cli.with({ env: { STAND_IN_PARENT: "Gallery" } });
    const [ours, theirs] = [await cli.ok("daemon", "status"), await editor.ok("daemon", "status")];
    await editor.ok("daemon", "stop");
    assert.notEqual(ours.pid, theirs.pid);
  });

  await test.step("a missing grant is PERM_DENIED, and names the app that needs it", async () => {
    const { match } = await cli.ok("find", "--name", "Press", "--first", "--app", "Fixture");
    Object.assign(mac.grants, { accessibility: false, screen_recording: false });
    const refused = [["read", "--app", "Fixture"], ["snapshot"], ["click", match.ref_id], ["screenshot"]];
    for (const command of [...refused, ["mouse-click", "--xy", "5,5", "--headed"]]) {
      assert.match((await cli.fails("PERM_DENIED", ...command)).suggestion, /"Terminal"/);
    }
    assert.equal((await cli.ok("status")).permissions.accessibility.state, "denied");
    assert.deepEqual(mac.prompts, []);
  });

  await test.step("permissions prompts for what is missing, and opens its settings page", async () => {
    mac.grants.accessibility = true;
    assert.equal((await cli.ok("permissions", "--request")).screen_recording.state, "denied");
    assert.deepEqual(mac.prompts, ["screen_recording"]);
    assert.equal((await cli.ok("permissions", "--guide")).guide, "started");
    assert.match(mac.opened.at(-1)!, /^x-apple\.systempreferences:.*\?Privacy_ScreenCapture$/);
  });
});
