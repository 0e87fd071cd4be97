import assert from "node:assert/strict";
import { startDesktop } from "../../support/mod.ts";
import { libraryOn } from "../guards/support.ts";

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const numberOf = (ref) => Number(ref.split(":e")[1]);

Deno.test("refs, selectors and scope", async (t) => {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const { cli } = desktop;
  const snapshot = async (...flags) => nodesOf((await cli.ok("snapshot", ...app.scope, ...flags)).tree);

  await t.step("numbers start in pre-order, and then stay with their elements", async () => {
    const first = (await snapshot("--session", "fresh")).filter(({ ref_id }) => ref_id);
    assert.deepEqual(first.map(({ ref_id }) => numberOf(ref_id)), first.map((_, index) => index + 1));
    const second = first.find(({ name }) => name === "Second").ref_id;
    await cli.ok("click", "button:Insert above", ...app.scope);
    const later = await snapshot("--session", "fresh");
    assert.equal(numberOf(later.find(({ name }) => name === "Second").ref_id), numberOf(second));
    assert.ok(numberOf(later.find(({ name }) => name === "New 1").ref_id) > first.length);
    await cli.fails("SNAPSHOT_NOT_FOUND", "click", second);
    await cli.ok("click", second, "--session", "fresh");
    await app.becomes({ picked: ["Second"] });
  });

  await t.step("snapshot's options", async () => {
    const [whole, interactive, compact] = [await snapshot(), await snapshot("-i"), await snapshot("--compact")];
    assert.ok(whole.some(({ name }) => name === "Idle") && !interactive.some(({ name }) => name === "Idle"));
    assert.ok(compact.length < whole.length);
    const [root, ...rest] = await snapshot("--max-depth", 0);
    assert.ok(root.children_count > 0 && rest.length === 0);
    const { snapshot_id, tree } = await cli.ok("snapshot", ...app.scope, "--max-depth", 1);
    const people = nodesOf(tree).find(({ name }) => name === "People");
    assert.deepEqual([people.children_count, people.children], [3, undefined]);
    const drilled = await cli.ok("snapshot", "--root", people.ref_id);
    assert.deepEqual([drilled.snapshot_id, drilled.tree.ref_id], [snapshot_id, people.ref_id]);
    assert.equal(nodesOf(drilled.tree).filter(({ name }) => name === "Delete").length, 3);
    assert.ok((await snapshot("--surface", "menubar")).some(({ name }) => name === "Mark"));
    assert.equal(
      (await cli.fails("ELEMENT_NOT_FOUND", "snapshot", ...app.scope, "--surface", "sheet")).details.kind,
      "surface_absent",
    );
  });

  await t.step("list-surfaces gives the window that xdotool finds", async () => {
    const window = await desktop.xdotool("search", "--onlyvisible", "--pid", app.pid);
    const { pid, surfaces } = await cli.ok("list-surfaces", "--app", app.app);
    assert.deepEqual([pid, surfaces], [app.pid, [{ id: `w-${window}`, type: "window", title: "Fixture" }]]);
  });

  await t.step("a ref outlives the daemon, twins included", async () => {
    const twin = await app.ref("button", "Twin", 1);
    await cli.ok("daemon", "stop");
    await cli.ok("click", twin);
    await app.becomes({ twins: [0, 1] });
  });

  await t.step("a selector that matches several lists them, and a chain picks one", async () => {
    const { details } = await cli.fails("AMBIGUOUS_TARGET", "click", "button:Delete", ...app.scope);
    assert.deepEqual(details.candidates.map(({ row }) => row), ["Alice", "Bob", "Carol"]);
    await cli.ok("click", "row:Bob >> button:Delete", ...app.scope);
    await cli.fails("STALE_REF", "click", details.candidates[1].ref_id);
    await cli.ok("click", details.candidates[2].ref_id);
    await app.becomes({ rows: ["Alice"] });
  });

  await t.step("a change with no scope goes to this agent's last window, and never to the focused one", async () => {
    await cli.fails("POLICY_DENIED", "click", "button:Press", "--agent-id", "new");
    await cli.ok("read", ...app.scope, "--agent-id", "new");
    await cli.ok("click", "button:Press", "--agent-id", "new");
    await app.becomes({ presses: 1 });
  });

  await t.step("--if-unchanged, and read --changes", async () => {
    const press = await app.ref("button", "Press");
    await cli.ok("read", ...app.scope, "--agent-id", "watcher");
    await cli.ok("click", press, "--if-unchanged");
    assert.equal((await cli.fails("STALE_REF", "click", press, "--if-unchanged")).details.kind, "window_changed");
    app.has({ presses: 2 });
    assert.match((await cli.ok("read", "--changes", "--agent-id", "watcher")).text, /\n~ text "Pressed 2"$/);
  });

  await t.step("element-at finds what xdotool clicks", async () => {
    const { value: { x, y } } = await cli.ok("get", "button:Play", "--property", "bounds", ...app.scope);
    assert.equal((await cli.ok("element-at", "--xy", `${x + 8},${y + 8}`)).name, "Play");
    await desktop.xdotool("mousemove", x + 8, y + 8, "click", 1);
    await app.becomes({ playing: true });
  });

  await t.step("past 128 snapshots the oldest are pruned", async () => {
    using library = libraryOn(desktop, { session: "many" });
    const refs = [];
    while (refs.length < 129) {
      refs.push(
        (await library.read({ window_id: app.windowId, ref_id: refs.at(-1) ?? "button:Press" })).snapshot_id.replace(
          /.+/,
          (id) => `@${id}:e1`,
        ),
      );
    }
    await assert.rejects(library.get({ ref_id: refs[0] }), { code: "SNAPSHOT_NOT_FOUND" });
    assert.equal((await library.get({ ref_id: refs[40] })).value, "Press");
  });
});
