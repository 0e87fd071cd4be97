import { decode } from "fast-png";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { eventually } from "../support/wait.ts";
import type { Checks, Subject } from "./subject.ts";

export const screen = {
  async "screenshot"(subject) {
    const { data, width, height } = await subject.call("screenshot");
    const picture = decode(Buffer.from(data, "base64"));
    assert.deepEqual([picture.width, picture.height], [width, height]);
    assert.ok(width >= 200 && height >= 100);
    assert.ok(new Set(picture.data).size > 2, "The picture is blank");
  },

  async "list-displays"({ cli }) {
    const [first] = await cli.ok("list-displays");
    assert.ok(first.is_primary && first.bounds.width > 0 && first.scale > 0, JSON.stringify(first));
  },

  async "clipboard"({ cli, stage }) {
    const text = "Copied é你好😀";
    await cli.ok("clipboard-set", text);
    assert.equal((await cli.ok("clipboard-get")).text, text);
    if (stage.clipboardText) assert.equal(await stage.clipboardText(), text);
    await cli.ok("clipboard-clear");
    assert.equal((await cli.ok("clipboard-get")).found, false);
  },

  async "real input is refused"({ cli }) {
    const error = await cli.fails("POLICY_DENIED", "mouse-click", "--xy", "10,10");
    assert.equal(error.disposition.delivery, "not_delivered");
  },
} satisfies Checks;

async function padPoint(subject: Subject, across: number): Promise<[number, number]> {
  const { x, y, width, height } = await subject.padBounds();
  return [Math.round(x + width * across), Math.round(y + height / 2)];
}

/** These run last, with `--headed`. */
export const headed = {
  async "focus-window"(subject) {
    await subject.call("focus-window");
    assert.equal((await subject.window()).is_focused, true);
  },

  async "headed click"(subject) {
    const presses = subject.state.presses + 1;
    await subject.call("click", "button:Press");
    await subject.becomes({ presses });
  },

  async "headed keys"(subject) {
    const name = await subject.ref("textfield", "Name");
    await subject.cli.ok("clear", name);
    await subject.cli.ok("focus", name);
    for (const key of ["a", "B", "c", "backspace"]) await subject.call("press", key);
    await subject.becomes({ name: "aB" });
  },

  async "mouse-click"(subject) {
    const xy = `--xy=${await padPoint(subject, 0.5)}`;
    await subject.padSees("click", "mouse-click", xy);
    await subject.padSees("right-click", "mouse-click", xy, "--button", "right");
    await subject.padSees("double-click", "mouse-click", `--xy=${await padPoint(subject, 0.2)}`, "--count", 2);
  },

  async "mouse-move"(subject) {
    await subject.padSees("move", "mouse-move", `--xy=${await padPoint(subject, 0.7)}`);
  },

  async "mouse-wheel"(subject) {
    const [x, y] = await padPoint(subject, 0.4);
    await subject.padSees("wheel", "mouse-wheel", `--x=${x}`, `--y=${y}`);
  },

  async "drag"(subject) {
    const [from, to] = [await padPoint(subject, 0.1), await padPoint(subject, 0.9)];
    await subject.padSees("drag", "drag", `--from-xy=${from}`, `--to-xy=${to}`);
  },

  async "move-window"(subject) {
    const before = await subject.padBounds();
    const { x, y } = (await subject.window()).bounds;
    await subject.call("move-window", `--x=${x + 40}`, `--y=${y + 30}`);
    await eventually(async () => {
      const after = await subject.padBounds();
      assert.ok(Math.hypot(after.x - before.x - 40, after.y - before.y - 30) <= 12, JSON.stringify({ before, after }));
    });
  },

  async "resize-window"(subject) {
    const { width, height } = (await subject.window()).bounds;
    await subject.call("resize-window", "--width", width + 50, "--height", height + 40);
    const { bounds } = await subject.window();
    assert.ok(Math.hypot(bounds.width - width - 50, bounds.height - height - 40) <= 12, JSON.stringify(bounds));
  },

  async "minimize and restore"(subject) {
    await subject.call("minimize");
    assert.equal((await subject.window()).minimized, true);
    await subject.call("restore");
    await eventually(async () => assert.ok(!(await subject.window()).minimized));
  },

  async "close-app"(subject) {
    const { cli, stage } = subject;
    const press = await subject.ref("button", "Press");
    await cli.ok("close-app", stage.app);
    await cli.fails("APP_NOT_FOUND", "list-windows", "--app", stage.app);
    await cli.fails("STALE_REF", "click", press);
  },
} satisfies Checks;
