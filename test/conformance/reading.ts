import assert from "node:assert/strict";
import type { Json } from "../support/cli.ts";
import { type Checks, nodesOf, refIn } from "./subject.ts";

const CONTROLS = [
  ["button", "Press"],
  ["button", "Open dialog"],
  ["textfield", "Name"],
  ["textfield", "Password"],
  ["textfield", "Notes"],
  ["checkbox", "Agree"],
  ["slider", "Volume"],
  ["combobox", "Fruit"],
] as const;

export const reading = {
  async "list-apps"({ cli, stage }) {
    const { apps } = await cli.ok("list-apps");
    const [window] = await cli.ok("list-windows", "--app", stage.app);
    assert.ok(apps.some(({ pid }: Json) => pid === window.pid), JSON.stringify(apps));
    await cli.fails("APP_NOT_FOUND", "list-windows", "--app", "no-such-app");
  },

  async "list-windows"(subject) {
    const window = await subject.window();
    assert.match(window.id, /^w-/);
    assert.deepEqual([window.title, window.accessible], ["Fixture", true]);
    assert.equal(typeof window.is_focused, "boolean");
  },

  async "read"({ cli, stage }) {
    const view = await cli.ok("read", "--app", stage.app);
    for (const [role, name] of CONTROLS) refIn(view, role, name);
    assert.match(view.text, /"Idle"/);
    assert.doesNotMatch(view.text, /"Mark"/, "A closed menu's items are not on screen");
  },

  async "snapshot"(subject) {
    const { tree, snapshot_id, ref_count, complete, window } = await subject.call("snapshot", "--max-depth", 30);
    assert.deepEqual([complete, window.title], [true, "Fixture"]);
    const nodes = nodesOf(tree);
    const refs = nodes.flatMap((node) => node.ref_id ?? []);
    assert.equal(new Set(refs).size, ref_count);
    assert.ok(refs.every((ref) => ref.startsWith(`@${snapshot_id}:e`)));
    for (const [role, name] of CONTROLS) {
      assert.ok(nodes.some((node) => node.role === role && node.name === name && node.ref_id), `${role} "${name}"`);
    }
    const isLabel = (node: Json): boolean => node.role === "statictext" && (node.name ?? node.value) === "Idle";
    assert.ok(nodes.some(isLabel));
    const interactive = nodesOf((await subject.call("snapshot", "-i", "--max-depth", 30)).tree);
    assert.ok(!interactive.some(isLabel) && interactive.some((node) => node.name === "Press"));
  },

  async "find"(subject) {
    assert.equal((await subject.call("find", "--role", "button", "--name", "twin", "--count")).count, 2);
    const { matches } = await subject.call("find", "--role", "textbox", "--state", "secure");
    assert.ok(matches.some(({ name }: Json) => name === "Password"), JSON.stringify(matches));
    assert.equal((await subject.call("find", "--name", "No such control", "--first")).match, null);
  },

  async "get and is"(subject) {
    const { cli } = subject;
    const agree = await subject.ref("checkbox", "Agree");
    assert.equal((await cli.ok("get", agree, "--property", "title")).value, "Agree");
    assert.equal((await cli.ok("get", agree, "--property", "role")).value, "checkbox");
    const checked = await cli.ok("is", agree, "--property", "checked");
    assert.deepEqual([checked.result, checked.applicable], [subject.state.agree, true]);
    assert.equal((await cli.ok("is", agree)).result, true);
  },

  async "bounds"(subject) {
    const [pad, { bounds }] = [await subject.padBounds(), await subject.window()];
    assert.ok(Math.abs(pad.width / pad.height - 2) < 0.1, JSON.stringify(pad));
    assert.ok(pad.x >= bounds.x && pad.x + pad.width <= bounds.x + bounds.width, JSON.stringify({ pad, bounds }));
    assert.ok(pad.y >= bounds.y && pad.y + pad.height <= bounds.y + bounds.height, JSON.stringify({ pad, bounds }));
  },
} satisfies Checks;
