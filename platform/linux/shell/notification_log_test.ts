import assert from "node:assert/strict";
import type { Message } from "../dbus/mod.ts";
import { NotificationLog, plainBody } from "./notification_log.ts";

function notify(log: NotificationLog, sender: string, title: string, id?: number) {
  const args = ["App", 0, "", title, "", ["default", "", "no", "Decline"], new Map(), -1];
  log.hear({ type: "call", signature: "susssasa{sv}i", sender, serial: 9, args } as Message);
  if (id) log.hear({ type: "return", signature: "u", destination: sender, replySerial: 9, args: [id] } as Message);
}

const titles = (log: NotificationLog) => log.notifications.map(({ title }) => title);

Deno.test("a notification counts once the server has answered its own sender", () => {
  const log = new NotificationLog();
  notify(log, ":1.1", "Unanswered");
  notify(log, ":1.2", "Shown", 4);
  assert.deepEqual(titles(log), ["Shown"]);
  assert.deepEqual(log.notifications[0]!.actions.map(({ label }) => label), ["default", "Decline"]);
});

Deno.test("a replacement is new, and closing or a new server forgets", () => {
  const log = new NotificationLog();
  notify(log, ":1.1", "10%", 1);
  const { revision } = log.notifications[0]!;
  notify(log, ":1.2", "Other", 2);
  notify(log, ":1.1", "90%", 1);
  assert.deepEqual(titles(log), ["90%", "Other"]);
  assert.notEqual(log.notifications[0]!.revision, revision);
  log.hear({ type: "signal", member: "NotificationClosed", args: [1, 2] } as Message);
  assert.deepEqual(titles(log), ["Other"]);
  log.hear({ type: "signal", member: "NameOwnerChanged", args: [""] } as Message);
  assert.deepEqual(titles(log), []);
});

Deno.test("only the specification's tags are markup", () => {
  assert.equal(plainBody('<a href="x">Ann</a> <ann@example.org> 1 < 2 &amp;lt;'), "Ann <ann@example.org> 1 < 2 &lt;");
});
