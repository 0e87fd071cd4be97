import assert from "node:assert/strict";
import * as fc from "fast-check";
import { flatten } from "../../platform/node.ts";
import { node, SEEDED, windowOf } from "../../test/unit/nodes.ts";
import { identityOf } from "../refs/numbering.ts";
import { diffLines } from "./diff.ts";
import { assignLabels, labelSearches } from "./labels.ts";
import { formatLines, listTree } from "./listing.ts";
import { cutAtDepth, printedBranches, printOutline } from "./outline.ts";
import { deservesRef, isInteractive, isShown } from "./query.ts";
import { parseSelector, select } from "./selector.ts";

const { branch } = fc.letrec((tie) => ({
  branch: fc.record({
    role: fc.constantFrom(
      ...["group", "group", "toolbar", "scrollarea", "list", "row", "paragraph", "separator"],
      ...["statictext", "statictext", "button", "link", "checkbox"],
    ),
    name: fc.constantFrom("", "", "Alpha", "Beta", "Gamma"),
    states: fc.oneof({ weight: 5, arbitrary: fc.constant([]) }, {
      weight: 1,
      arbitrary: fc.subarray(["hidden", "offscreen"]),
    }),
    children: fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie("branch"), { maxLength: 4 })),
  }),
}));

const build = ({ role, name, states, children }) => node(role, name, { states }, ...children.map(build));
const anyNesting = fc.array(branch, { maxLength: 4 }).map((branches) => windowOf(...branches.map(build)));

function outline(tree, { maxDepth = 50, interactiveOnly = false, compact = false } = {}) {
  const root = cutAtDepth(tree.root, { maxDepth, interactiveOnly, skeleton: false });
  const printed = new Set(printedBranches(root, interactiveOnly));
  return printedNodes(
    printOutline(root, { printed, compact, includeBounds: false, refOf: ({ handle }) => handle.key }),
  );
}

const printedNodes = (printed) => [printed, ...(printed.children ?? []).flatMap(printedNodes)];
const refsIn = (printed) => printed.flatMap(({ ref_id }) => ref_id ?? []);

Deno.test("however a window nests, read lists each shown control once and in order, and loses no text", () =>
  fc.assert(
    fc.property(anyNesting, (tree) => {
      const shown = tree.nodes.filter((each) => [each, ...tree.ancestorsOf(each)].every(isShown));
      const { lines, nodes } = listTree(tree);
      assert.deepEqual(lines.map(({ key }) => key), nodes.map(({ handle }) => handle.key));
      const controls = nodes.filter((each, index) => isInteractive(each) && lines[index].numbered);
      assert.deepEqual(controls, shown.filter(isInteractive));
      assert.ok(nodes.every((each) => shown.includes(each)));
      const text = formatLines(lines);
      for (const { name } of shown.filter(({ role }) => role === "statictext")) assert.ok(text.includes(name), text);
    }),
    SEEDED,
  ));

Deno.test("-i and --compact lose no ref, and leave no more nodes than before", () =>
  fc.assert(
    fc.property(anyNesting, fc.boolean(), fc.boolean(), (tree, interactiveOnly, compact) => {
      const printed = outline(tree, { interactiveOnly, compact });
      assert.deepEqual(refsIn(printed), tree.nodes.filter(deservesRef).map(({ handle }) => handle.key));
      assert.ok(printed.length <= tree.nodes.length);
      if (interactiveOnly) assert.ok(printed.slice(1).every((each) => each.ref_id || each.children));
    }),
    SEEDED,
  ));

Deno.test("a depth limit marks every node that it cuts", () =>
  fc.assert(
    fc.property(anyNesting, fc.integer({ min: 0, max: 3 }), (tree, maxDepth) => {
      const printed = outline(tree, { maxDepth });
      const children = printed.reduce((sum, each) => sum + (each.children_count ?? each.children?.length ?? 0), 0);
      const branches = printedBranches(
        cutAtDepth(tree.root, { maxDepth, interactiveOnly: false, skeleton: false }),
        false,
      );
      assert.equal(children, branches.reduce((sum, { node }) => sum + node.children.length, 0));
      assert.ok(printed.every((each) => !(each.children && each.children_count)));
    }),
    SEEDED,
  ));

const SHAPES = {
  "a table": (at) =>
    node("row", "", {}, node("cell", `Order ${at}`, {}, node("link", `Order ${at}`)), node("button", "Ship")),
  "a flat form": (at) => [node("statictext", `Field ${at}`), node("textfield")],
  "nameless buttons": () => node("button"),
  "prose": (at) => node("paragraph", "", {}, node("statictext", `Text ${at}`), node("statictext", "more")),
};

/** Work is counted as looks at a node's fields or at one of its children, which no load on the machine changes. */
function workFor(shape, count) {
  let looks = 0;
  const counted = { get: (target, key) => (looks++, target[key]) };
  const watch = (each) => new Proxy({ ...each, children: new Proxy(each.children.map(watch), counted) }, counted);
  const entries = Array.from({ length: count }, (_, at) => shape(at)).flat();
  const tree = windowOf(watch(node("list", "All", {}, ...entries)));
  assignLabels(tree, labelSearches(tree));
  const { lines } = listTree(tree);
  diffLines(lines, lines.toReversed());
  outline(tree, { interactiveOnly: true, compact: true });
  for (const each of flatten(tree.root)) identityOf(tree, each);
  select(tree, parseSelector("row:Order >> button:Ship"));
  return looks;
}

for (const [name, shape] of Object.entries(SHAPES)) {
  Deno.test(`ten times as much of ${name} is no more than ten times the work`, () => {
    const [small, large] = [workFor(shape, 250), workFor(shape, 2500)];
    assert.ok(large <= small * 10.5, `${small}, then ${large}`);
  });
}
