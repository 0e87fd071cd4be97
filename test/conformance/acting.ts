import assert from "node:assert/strict";
import type { Json } from "../support/cli.ts";
import { type Checks, refIn } from "./subject.ts";

const deliveryOf = (result: Json): string => result.disposition.delivery;

export const acting = {
  async "click"(subject) {
    const presses = subject.state.presses + 1;
    const result = await subject.cli.ok("click", await subject.ref("button", "Press"));
    assert.match(deliveryOf(result), /^delivered_/);
    await subject.becomes({ presses });
  },

  async "twins"(subject) {
    const [first, second] = subject.state.twins;
    const refs = [await subject.ref("button", "Twin", 0), await subject.ref("button", "Twin", 1)];
    await subject.cli.ok("click", refs[1]!);
    await subject.becomes({ twins: [first, second + 1] });
    await subject.cli.fails("AMBIGUOUS_TARGET", "click", "button:Twin", ...subject.scope);
    await subject.cli.ok("click", refs[0]!);
    await subject.becomes({ twins: [first + 1, second + 1] });
  },

  async "renamed ref"(subject) {
    const play = await subject.ref("button", "Play");
    await subject.cli.ok("click", play, "--wait-for", "button:Pause");
    const error = await subject.cli.fails("STALE_REF", "click", play);
    assert.equal(deliveryOf(error), "not_delivered");
    subject.has({ playing: true });
  },

  async "removed ref"(subject) {
    const [remove, press] = [await subject.ref("button", "Remove me"), await subject.ref("button", "Press")];
    await subject.cli.ok("click", remove, "--wait-for-gone", "button:Remove me");
    await subject.becomes({ removed: true });
    await subject.cli.fails("STALE_REF", "click", remove);
    const numberOf = (ref: string): string | undefined => ref.split(":")[1];
    assert.equal(numberOf(await subject.ref("button", "Press")), numberOf(press), "The others keep their numbers");
  },

  async "set-value and clear"(subject) {
    const name = await subject.ref("textfield", "Name");
    assert.equal(deliveryOf(await subject.cli.ok("set-value", name, "Zoë 你好")), "delivered_verified");
    await subject.becomes({ name: "Zoë 你好" });
    assert.equal((await subject.cli.ok("get", name)).value, "Zoë 你好");
    assert.equal(deliveryOf(await subject.cli.ok("clear", name)), "delivered_verified");
    await subject.becomes({ name: "" });
  },

  async "type"(subject) {
    const notes = await subject.ref("textfield", "Notes");
    await subject.cli.ok("type", notes, "é你好😀");
    await subject.becomes({ notes: "é你好😀" });
    await subject.cli.ok("type", notes, " and more");
    await subject.becomes({ notes: "é你好😀 and more" });
  },

  async "check, uncheck and toggle"(subject) {
    const { cli } = subject;
    const agree = await subject.ref("checkbox", "Agree");
    const checked = await cli.ok("check", agree);
    // Where no click can be addressed to it, a Qt box is only flipped, and the reply says so.
    assert.equal(deliveryOf(checked), checked.details.warning ? "delivered_unverified" : "delivered_verified");
    await subject.becomes({ agree: true });
    assert.equal(deliveryOf(await cli.ok("check", agree)), "not_delivered");
    await cli.ok("uncheck", agree);
    await subject.becomes({ agree: false });
    await cli.ok("toggle", agree);
    await subject.becomes({ agree: true });
  },

  async "slider"(subject) {
    await subject.call("set-value", "slider:Volume", 42);
    await subject.becomes({ volume: 42 });
  },

  async "select"(subject) {
    const fruit = await subject.ref("combobox", "Fruit");
    await subject.cli.ok("select", fruit, "Cherry");
    await subject.becomes({ fruit: "Cherry" });
    await subject.cli.fails("ELEMENT_NOT_FOUND", "select", fruit, "Durian");
    subject.has({ fruit: "Cherry" });
  },

  async "menu"(subject) {
    const marks = subject.state.marks + 1;
    await subject.call("menu", "File > Mark");
    await subject.becomes({ marks });
  },

  async "shortcut"(subject) {
    const marks = subject.state.marks + 1;
    await subject.call("press", "ctrl+m");
    await subject.becomes({ marks });
  },

  async "secrets"(subject) {
    const { cli, scope } = subject;
    const secret = "hunter2-marker";
    const password = await subject.ref("textfield", "Password");
    const replies = [await cli.run("set-value", password, secret)];
    await subject.becomes({ password: secret });
    replies.push(await cli.run("read", "--all", ...scope), await cli.run("snapshot", "--max-depth", 30, ...scope));
    replies.push(await cli.run("get", password, "--property", "value"), await cli.run("read", password));
    for (const { stdout, stderr } of replies) assert.ok(!(stdout + stderr).includes(secret), stdout);
    assert.equal((await subject.call("find", "--text", secret, "--count")).count, 0);
  },

  async "changes"(subject) {
    const presses = subject.state.presses + 1;
    const { changes } = await subject.call("click", "button:Press", "--expect", `text=Pressed ${presses}`);
    assert.match(changes.text, new RegExp(`^[+~].*Pressed ${presses}`, "m"));
    assert.doesNotMatch(changes.text, /Twin/);
    subject.has({ presses });
  },

  async "expect"(subject) {
    const presses = subject.state.presses + 1;
    const condition = `text=Pressed ${presses}`;
    assert.equal(deliveryOf(await subject.call("click", "button:Press", "--expect", condition)), "delivered_verified");
    assert.equal(deliveryOf(await subject.call("click", "button:Press", "--unless", condition)), "not_delivered");
    subject.has({ presses });
  },

  async "wait"(subject) {
    const { cli, stage } = subject;
    const text = `Pressed ${subject.state.presses + 1}`;
    const expired = await cli.fails("TIMEOUT", "wait", "--text", text, "--app", stage.app, "--timeout", 200);
    assert.equal(expired.details.kind, "wait_timeout");
    const waiting = cli.ok("wait", "--text", text, "--app", stage.app);
    const [{ found }] = await Promise.all([waiting, subject.call("click", "button:Press")]);
    assert.equal(found, true);
  },

  async "batch"(subject) {
    const target = { window_id: subject.scope[1], ref_id: "textfield:Name" };
    const { results } = await subject.cli.ok(
      "batch",
      JSON.stringify([
        { command: "set-value", args: { ...target, value: "Batched" } },
        { command: "get", args: { ...target, property: "value" } },
      ]),
    );
    assert.equal(results[1].data?.value, "Batched", JSON.stringify(results));
    await subject.becomes({ name: "Batched" });
  },

  async "dialog"(subject) {
    const { cli, stage } = subject;
    await subject.call("click", "button:Open dialog");
    const { window } = await cli.ok("wait", "--window", "Question", "--app", stage.app);
    const view = await cli.ok("read", "--window-id", window.id);
    await cli.ok("set-value", refIn(view, "textfield", "Answer"), "forty-two");
    await cli.ok("click", refIn(view, "button", "OK"));
    await subject.becomes({ answer: "forty-two" });
  },
} satisfies Checks;
