import assert from "node:assert/strict";
import { startDesktop } from "../support/mod.ts";
import { nodesOf, UNHURRIED } from "../support/trees.ts";

const refsOf = (tree) => nodesOf(tree).flatMap(({ ref_id }) => ref_id ?? []);
const numberOf = (ref) => Number(ref.split(":e")[1]);
const named = (tree, wanted) => nodesOf(tree).find(({ name, ref_id }) => name === wanted && ref_id);

Deno.test("snapshot, find, get and is", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const cli = desktop.cli.with({ env: { AGENT_DESKTOP_SESSION: "observe" } });
  const call = (...args) => cli.ok(...args, ...app.scope, ...UNHURRIED);
  const first = await call("snapshot");

  await t.step("a window's first snapshot counts from e1 in pre-order, and the next keeps the numbers", async () => {
    const numbers = refsOf(first.tree).map(numberOf);
    assert.deepEqual(numbers, numbers.map((_, index) => index + 1));
    await call("click", "button:Insert above");
    await app.becomes({ inserted: 1 });
    const { tree } = await call("snapshot");
    assert.equal(numberOf(named(tree, "Second").ref_id), numberOf(named(first.tree, "Second").ref_id));
    assert.ok(numberOf(named(tree, "New 1").ref_id) > numbers.length);
  });

  await t.step("--max-depth marks what it cuts, and --skeleton gives a ref to drill into", async () => {
    const { tree, complete } = await call("snapshot", "--max-depth", 0);
    assert.deepEqual([complete, tree.children, tree.children_count > 0], [true, undefined, true]);
    const skeleton = await call("snapshot", "--skeleton", "--max-depth", 1);
    const people = named(skeleton.tree, "People");
    assert.ok(people.children_count && !people.children);
    const drilled = await call("snapshot", "--root", people.ref_id);
    assert.deepEqual([drilled.snapshot_id, drilled.tree.ref_id], [skeleton.snapshot_id, people.ref_id]);
    assert.equal(drilled.ref_count, skeleton.ref_count + refsOf(drilled.tree).length - 1);
  });

  await t.step("--root drops the earlier refs below it, gone or not, and keeps all others", async () => {
    const whole = await call("snapshot");
    const people = named(whole.tree, "People");
    await call("click", "row:Bob >> button:Delete");
    await app.becomes({ rows: ["Alice", "Carol"] });
    const shallow = await call("snapshot", "--root", people.ref_id, "--max-depth", 0);
    assert.equal(shallow.ref_count, whole.ref_count - refsOf(people).length + 1);
    await cli.fails("STALE_REF", "get", named(people, "Delete").ref_id);
    assert.equal((await cli.ok("get", named(whole.tree, "Press").ref_id)).value, "Press");
  });

  await t.step("find combines its filters, and says which roles there are when one finds nothing", async () => {
    const twins = await call("find", "--role", "BUTTON", "--name", " TWIN ", "--exact", "--limit", 1);
    assert.deepEqual([twins.matches.length, twins.total_matches, twins.truncated], [1, 2, true]);
    assert.equal((await call("find", "--role", "radio", "--state", "checked=0", "--last")).match.name, "Large");
    assert.equal((await call("find", "--role", "row", "--text", "carol", "--count")).count, 1);
    const { match: label, snapshot_id } = await call("find", "--name", "Idle", "--nth", 0);
    assert.deepEqual([label.ref_id, label.path[0], snapshot_id], [null, "window:Fixture", undefined]);
    assert.ok(label.bounds.width > 0);
    const miss = await call("find", "--role", "dockitem");
    assert.deepEqual([miss.roles_present.includes("slider"), miss.window.title], [true, "Fixture"]);
  });

  await t.step("get and is tell what is absent from what is false", async () => {
    const ask = (command, name, property) => cli.ok(command, named(first.tree, name).ref_id, "--property", property);
    assert.equal((await ask("get", "Fruit", "text")).value, "Apple");
    assert.equal((await ask("get", "Press", "value")).value, null);
    const answers = [["Press", "checked"], ["Agree", "checked"], ["Far", "visible"], ["Press", "enabled"]];
    const results = await Promise.all(answers.map((question) => ask("is", ...question)));
    assert.deepEqual(
      results.map(({ result, applicable }) => [result, applicable]),
      [[false, false], [false, true], [false, true], [true, true]],
    );
  });

  await t.step("bad input is refused", async () => {
    const root = named(first.tree, "People").ref_id;
    const cases = [
      ["INVALID_ARGS", "get", "@e3"],
      ["INVALID_ARGS", "get", `@${first.snapshot_id}:e0`],
      ["STALE_REF", "get", `@${first.snapshot_id}:e9999`],
      ["SNAPSHOT_NOT_FOUND", "get", "@snosuch:e1"],
      ["SNAPSHOT_NOT_FOUND", "get", root, "--session", "another"],
      ["INVALID_ARGS", "snapshot", "--max-depth", 51],
      ["INVALID_ARGS", "snapshot", "--root", root, "--surface", "menu"],
      ["INVALID_ARGS", "snapshot", "--root", root, "--wait-for", "button"],
      ["INVALID_ARGS", "find", "--role", "nonesuch"],
      ["INVALID_ARGS", "find", "--state", "enabled"],
      ["INVALID_ARGS", "read", named(first.tree, "Press").ref_id, "--range", "A1"],
    ];
    for (const [code, ...args] of cases) await cli.fails(code, ...args);
  });

  await t.step("a ref outlives the daemon, and still tells twins apart", async () => {
    await cli.ok("daemon", "stop");
    await cli.ok("click", nodesOf(first.tree).findLast(({ name }) => name === "Twin").ref_id, ...UNHURRIED);
    await app.becomes({ twins: [0, 1] });
  });
});
