import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Deadline } from "../platform/deadline.ts";
import { elementGone } from "../platform/errors.ts";
import { flatten } from "../platform/node.ts";
import { anyWindow, SEEDED } from "../test/unit/nodes.ts";
import { resolveRef } from "./element.ts";
import { Namespace, newSnapshot, Snapshots } from "./refs/snapshots.ts";
import { observe } from "./tree/view.ts";

/** A call into an app whose window is `app.tree`, and which hands out the same few addresses again and again. */
function stage() {
  const app = {};
  const provider = {
    read(_window, { root, extent }) {
      const found = root ? app.tree.byKey(root.key) : app.tree.root;
      if (!found) return Promise.reject(elementGone("it was removed"));
      return Promise.resolve({ root: extent === "node" ? { ...found, children: [] } : found, complete: true });
    },
    fill: () => Promise.resolve(),
  };
  const window = { id: "w-1", pid: 1, processInstance: "1", provider };
  const namespace = new Namespace("", { list: () => [], write() {}, remove() {}, digest: () => "" });
  const call = {
    deadline: Deadline.after(60_000),
    globals: {},
    origin: {},
    require() {},
    trace() {},
    platform: { apps: { processState: () => "running" }, windows: { list: () => Promise.resolve([window]) } },
    engine: {
      stateRoot: { open() {} },
      service: (kind) => kind === Snapshots ? { of: () => namespace } : { mark() {}, notice() {} },
    },
  };
  return { app, window, call, [Symbol.dispose]: () => namespace.close() };
}

/** What a person would say that it is: its address, role and name, and then whose row it is in, if any. */
function meaningOf(tree, key) {
  const node = tree.byKey(key);
  const parent = tree.parentOf(node);
  return [key, node.role, node.name, ...parent.role === "row" ? [parent.children[0].name] : []];
}

Deno.test("whatever the window becomes, a ref reaches the element that it was issued for or is STALE_REF", async () => {
  const outcomes = { reached: 0, stale: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(anyWindow, { minLength: 2, maxLength: 6 }), async (moments) => {
      using rig = stage();
      const { app, window, call } = rig;
      const issued = [];
      for (const tree of moments) {
        app.tree = tree;
        const snapshot = newSnapshot(call, window);
        const controls = flatten(tree.root).filter(({ role }) => role === "button" || role === "checkbox");
        for (const [{ handle }, number] of snapshot.add(await observe(call, window, { extent: "all" }), controls)) {
          issued.push({ ref: snapshot.ref(number), meaning: meaningOf(tree, handle.key), tree });
        }
        for (const { ref, meaning, tree: origin } of issued) {
          const outcome = await resolveRef(call, ref).catch((error) => error);
          if (outcome.node) {
            assert.deepEqual(meaningOf(tree, outcome.node.handle.key).slice(0, meaning.length), meaning);
          } else assert.ok(outcome.code === "STALE_REF" && origin !== tree, `${ref}: ${outcome.stack}`);
          if (origin !== tree) outcomes[outcome.node ? "reached" : "stale"]++;
        }
      }
    }),
    SEEDED,
  );
  assert.ok(outcomes.reached > 0 && outcomes.stale > 0, JSON.stringify(outcomes));
});
