import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { type Desktop, eventually, type Json, type Program, startDesktop } from "../../support/mod.ts";

async function startServer(desktop: Desktop, command: string[]): Promise<void> {
  desktop.spawn(command);
  await desktop.output("gdbus", "wait", "--session", "--timeout", 90, "org.freedesktop.Notifications");
}

/** The sender runs until its notification is closed, and prints the action that was chosen. */
async function send(desktop: Desktop, app: string, title: string, ...rest: string[]): Promise<Program> {
  await desktop.cli.ok("list-notifications");
  const sender = desktop.spawn(["notify-send", "--wait", "--expire-time=0", `--app-name=${app}`, title, ...rest]);
  await eventually(async () =>
    assert.equal((await desktop.cli.ok("list-notifications")).notifications[0].title, title)
  );
  return sender;
}

async function listsAndDismisses(desktop: Desktop): Promise<void> {
  const { cli } = desktop;
  const mail = await send(desktop, "Mail", "Invoice", "<b>Due</b> today &amp; 你好");
  const chats = [await send(desktop, "Chat", "Ann"), await send(desktop, "Chat", "Bob")];
  const { notifications } = await cli.ok("list-notifications", "--text", "due TODAY");
  assert.deepEqual(notifications, [{ index: 3, app_name: "Mail", title: "Invoice", body: "Due today & 你好" }]);
  const limited = await cli.ok("list-notifications", "--app", "chat", "--limit", 1);
  assert.deepEqual(limited.notifications.map(({ title }: Json) => title), ["Bob"]);

  await cli.fails("INVALID_ARGS", "dismiss-notification", 1);
  await cli.fails("NOTIFICATION_NOT_FOUND", "dismiss-notification", 1, "--expected-app", "Mail");
  await cli.fails("NOTIFICATION_NOT_FOUND", "dismiss-notification", 4, "--expected-app", "Mail");
  assert.equal((await cli.ok("dismiss-all-notifications", "--app", "Chat")).dismissed_count, 2);
  await Promise.all(chats.map((sender) => sender.finish()));
  assert.ok(mail.running);

  const { dismissed, disposition } = await cli.ok("dismiss-notification", 1, "--expected-title", "Invoice");
  assert.deepEqual([dismissed.app_name, disposition.delivery], ["Mail", "delivered_verified"]);
  await mail.finish();
  assert.equal((await cli.ok("dismiss-all-notifications")).disposition.delivery, "not_delivered");
}

Deno.test("notifications with dunst", async (test) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  await startServer(desktop, ["dunst"]);

  await test.step("list and dismiss", () => listsAndDismisses(desktop));

  await test.step("an action runs only where dunst is sure to run that one", async () => {
    const mail = await send(desktop, "Mail", "Invite", "-A", "default=Open", "-A", "no=Decline");
    await cli.fails("ACTION_NOT_SUPPORTED", "notification-action", 1, "Decline", "--expected-app", "Mail");
    await cli.fails("ACTION_NOT_SUPPORTED", "notification-action", 1, "Snooze", "--expected-app", "Mail");
    await send(desktop, "Chat", "Ann", "-A", "default=Open");
    await cli.fails("ACTION_NOT_SUPPORTED", "notification-action", 2, "Open", "--expected-app", "Mail");
    await cli.ok("dismiss-all-notifications", "--app", "Chat");
    await cli.ok("notification-action", 1, "open", "--expected-app", "Mail");
    assert.equal((await mail.finish()).stdout, "default\n");
    await cli.ok("dismiss-all-notifications");
  });

  await test.step("wait hears a new one", async () => {
    const waiting = cli.spawn("wait", "--notification", "--text", "built");
    await eventually(async () => {
      await desktop.output("notify-send", "Built");
      assert.ok(!waiting.running);
    });
    assert.equal(JSON.parse((await waiting.finish()).stdout).data.notification.title, "Built");
    await cli.ok("dismiss-all-notifications");
  });

  await test.step("the list says when it has missed one, and nothing is stored", async () => {
    await send(desktop, "Bank", "marker-4711");
    assert.equal((await cli.ok("list-notifications")).complete, true);
    await cli.ok("daemon", "stop");
    assert.deepEqual(await cli.ok("list-notifications"), { count: 0, notifications: [], complete: false });
    const found = await desktop.spawn(["grep", "-rlD", "skip", "marker-4711", desktop.dir]).finish();
    assert.deepEqual([found.exit, found.stdout], [1, ""]);
  });
});

Deno.test("notifications with xfce4-notifyd", async (test) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  await startServer(desktop, globSync("/usr/lib/*/xfce4/notifyd/xfce4-notifyd"));

  await test.step("list and dismiss", () => listsAndDismisses(desktop));

  await test.step("any button is pressed, also of one from before the daemon", async () => {
    const mail = await send(desktop, "Mail", "Invite", "-A", "yes=Accept", "-A", "no=Decline");
    const chat = await send(desktop, "Chat", "Call", "-A", "yes=Accept", "-A", "no=Decline");
    await eventually(() => cli.ok("notification-action", 2, "Decline", "--expected-app", "Mail"));
    assert.equal((await mail.finish()).stdout, "no\n");
    await cli.ok("daemon", "stop");
    await eventually(() => cli.ok("notification-action", 1, "Accept", "--expected-title", "Call"));
    assert.equal((await chat.finish()).stdout, "yes\n");
  });
});
