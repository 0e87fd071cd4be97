/** Patterns and subtree caching, against the double. The fixture supplies only a live window to stand behind it. */
import assert from "node:assert/strict";
import { Deadline } from "../../../platform/deadline.ts";
import { screenPoint } from "../../../platform/geometry.ts";
import { flatten, releaseTree } from "../../../platform/node.ts";
import * as win from "../../../platform/windows/bindings/constants.ts";
import { MAKELPARAM } from "../../../platform/windows/bindings/memory.ts";
import { post } from "../../../platform/windows/messages.ts";
import { eventually, until } from "../../support/wait.ts";
import { act, check, named, openPlatform, read, soon, startFixture } from "./bench.ts";
import { actions, build, double, element, setProperty } from "./double.ts";

/** The client, its condition and its two cache requests. */
const CONNECTION_OBJECTS = 4;
const OPEN_DIALOG_ID = 112;

const lender = openPlatform();
const fixture = await startFixture(lender);

/** Runs `use` on a tree, and then proves that every object went back, without the back end having been closed. */
function withTree(name, children, use, options) {
  check(name, async () => {
    const ids = build(element("Window", "Root", { children }), options);
    await using platform = openPlatform();
    const [window] = await platform.windows.list({ id: fixture.window.id }, soon());
    const held = [];
    const take = async (...args) => {
      const result = await read(window, ...args);
      held.push(result.root);
      return result;
    };
    const run = async (name, intent) => act(window, named((await take()).root, name), intent);
    await use({ window, ids, take, run, held, provider: window.provider, platform });
    held.forEach(releaseTree);
    await eventually(() => assert.equal(double.live_objects(), CONNECTION_OBJECTS));
    await platform.close();
    assert.equal(double.live_objects(), 0);
  });
}

const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const button = (name, more) => element("Button", name, { patterns: ["Invoke"], ...more });
const field = (name, ValueValue, more) =>
  element("Edit", name, { ValueValue, ValueIsReadOnly: false, patterns: ["Value", "Text"], ...more });
const option = (name, more) =>
  element("ListItem", name, { SelectionItemIsSelected: false, patterns: ["SelectionItem"], ...more });
const groups = (count, size) =>
  range(
    count,
    (group) => element("Group", `G${group}`, { children: range(size, (index) => button(`B${group}.${index}`)) }),
  );
const outline = (node) =>
  node.children.length === 0 ? node.name : { [node.name || node.role]: node.children.map(outline) };

withTree("5,000 elements, with every detail, take two calls", groups(50, 99), async ({ window, take, provider }) => {
  const before = double.crossings();
  const { root, complete } = await take();
  await provider.fill(window, flatten(root), ["value", "bounds", "actions", "description", "nativeId"], soon());
  assert.deepEqual([flatten(root).length, complete, double.crossings() - before], [5001, true, 2]);
  assert.equal(flatten(root).at(-1).name, "B49.98");
});

withTree("a provider that refuses subtrees is walked", groups(2, 2), async ({ take }) => {
  assert.deepEqual(outline((await take()).root), { Root: [{ G0: ["B0.0", "B0.1"] }, { G1: ["B1.0", "B1.1"] }] });
}, { refuseSubtree: true });

withTree("a part that fails is cut, and a busy app is asked again", groups(2, 1), async ({ ids, take }) => {
  double.fail_with(ids.G0, win.E_ACCESSDENIED, -1);
  double.fail_with(ids.G1, win.RPC_E_CANTCALLOUT_ININPUTSYNCCALL, 2);
  const { root, complete } = await take();
  assert.deepEqual([outline(root), complete, root.children[0].cut], [{ Root: ["G0", { G1: ["B1.0"] }] }, false, true]);
}, { refuseSubtree: true });

withTree("a page that the cached subtree leaves empty is walked", [
  element("Document", "Page", { FrameworkId: "Chrome", children: groups(1, 1) }),
], async ({ ids, take }) => {
  double.leave_uncached(ids.Page);
  assert.deepEqual(outline((await take()).root), { Root: [{ Page: [{ G0: ["B0.0"] }] }] });
});

withTree("a branch that has scrolled away keeps its children in view", [
  element("TreeItem", "Branch", {
    IsOffscreen: true,
    patterns: ["ScrollItem"],
    children: [
      option("Above", { IsOffscreen: true, patterns: ["ScrollItem"] }),
      option("Shown", { IsOffscreen: false }),
    ],
  }),
], async ({ take }) => {
  const { root } = await take("visible");
  assert.deepEqual([outline(root), root.children[0].omitted], [{ Root: [{ Branch: ["Shown"] }] }, 1]);
});

withTree(
  "an element with no runtime id is still itself when it is read again",
  [button("Old")],
  async ({ ids, take }) => {
    double.drop_runtime_id(ids.Old);
    const [{ handle }] = (await take()).root.children;
    assert.equal((await take("node", { root: handle })).root.handle, handle);
  },
);

withTree("a budget cuts the tree and says where", groups(3, 3), async ({ take }) => {
  const { root, complete } = await take("all", { maxNodes: 4 });
  assert.deepEqual([flatten(root).length, complete, root.cut, named(root, "G0").cut], [4, false, true, true]);
});

withTree(
  "twins keep their own handles from read to read",
  [button("Twin"), button("Twin")],
  async ({ window, take }) => {
    const [first, second] = [(await take()).root.children, (await take()).root.children];
    assert.notEqual(first[0].handle.key, first[1].handle.key);
    assert.equal(first[1].handle, second[1].handle);
    await act(window, first[1], { kind: "click" });
    assert.deepEqual(actions(), ["2 Invoke"]);
  },
);

withTree("roles, states and details", [
  element("CheckBox", "Mixed", { ToggleToggleState: win.ToggleState_Indeterminate, IsEnabled: false }),
  element("RadioButton", "Chosen", { SelectionItemIsSelected: true }),
  element("Pane", "Forms", {
    LegacyIAccessibleRole: win.ROLE_SYSTEM_CHECKBUTTON,
    LegacyIAccessibleState: win.STATE_SYSTEM_CHECKED,
  }),
  element("Hyperlink", "Link", {
    ValueValue: "https://example.com/",
    BoundingRectangle: [-10, 20, 30, 40],
    AutomationId: "go",
  }),
  element("MenuItem", "Save", { AcceleratorKey: "Shift+Ctrl+S" }),
  element("Text", "Shell", { ClassName: "TermControl" }),
  element("Pane", "Wrapper", { IsControlElement: false, children: [button("Inside")] }),
  button("Below", { children: [element("Text", "Label")], IsOffscreen: true, BoundingRectangle: [0, 2000, 10, 10] }),
  button("Collapsed", { IsOffscreen: true }),
  field("Comment", "", { AriaProperties: "readonly=false;multiline=true" }),
], async ({ take }) => {
  const { root } = await take();
  assert.deepEqual(root.children.map(({ name, role, states }) => [name, role, ...states].join(" ")), [
    "Mixed checkbox disabled indeterminate checkable",
    "Chosen radiobutton checked checkable selectable",
    "Forms checkbox checked checkable",
    "Link link",
    "Save menuitem",
    "Shell textfield editable multiline terminal text",
    "Inside button",
    "Below button offscreen",
    "Collapsed button hidden",
    "Comment textfield editable multiline text",
  ]);
  const { url, bounds, nativeId } = named(root, "Link");
  assert.deepEqual([url, bounds, nativeId.value], ["https://example.com/", {
    space: "screen",
    x: -10,
    y: 20,
    width: 30,
    height: 40,
  }, "go"]);
  assert.equal(named(root, "Save").shortcut, "ctrl+shift+s");
  const visible = (await take("visible")).root;
  assert.deepEqual([visible.children.length, visible.omitted], [8, 1]);
});

withTree("a password is never read out", [
  field("Password", "hunter2", { IsPassword: true, children: [element("Text", "hunter2")] }),
], async ({ window, take, provider }) => {
  const nodes = flatten((await take()).root);
  await provider.fill(window, nodes, ["value"], soon());
  assert.deepEqual(nodes.map(({ name, value }) => [name, value]), [["Root", undefined], ["Password", undefined]]);
  assert.equal(await provider.readText(window, nodes[1], { offset: 0, limit: 99 }, soon()), undefined);
});

withTree("each intent uses its pattern, and none takes the focus first", [
  element("CheckBox", "Agree", { ToggleToggleState: 0, patterns: ["Toggle"] }),
  element("Slider", "Volume", {
    RangeValueValue: 0,
    RangeValueIsReadOnly: false,
    RangeValueMinimum: 0,
    RangeValueMaximum: 100,
    patterns: ["RangeValue"],
  }),
  element("TreeItem", "Branch", { ExpandCollapseExpandCollapseState: 0, patterns: ["ExpandCollapse", "ScrollItem"] }),
  element("Pane", "Page", { ScrollVerticallyScrollable: true, patterns: ["Scroll"] }),
  element("Button", "Old", { LegacyIAccessibleDefaultAction: "Press", patterns: ["LegacyIAccessible"] }),
  element("ListItem", "Old item", {
    LegacyIAccessibleState: win.STATE_SYSTEM_SELECTABLE,
    patterns: ["LegacyIAccessible"],
  }),
  field("Name", "", { IsKeyboardFocusable: true }),
  element("ComboBox", "Fruit", { children: [option("Apple", { SelectionItemIsSelected: true }), option("Cherry")] }),
], async ({ window, take, run, provider }) => {
  await run("Agree", { kind: "toggle" });
  await run("Volume", { kind: "set-value", value: "42.5" });
  await assert.rejects(run("Volume", { kind: "set-value", value: "101" }), { code: "INVALID_ARGS" });
  for (const kind of ["expand", "collapse", "scroll-to"]) await run("Branch", { kind });
  await run("Page", { kind: "scroll", direction: "down", amount: 1 });
  await run("Old", { kind: "click" });
  await run("Old item", { kind: "click" });
  await run("Name", { kind: "set-value", value: "Zoë 😀" });
  await run("Name", { kind: "focus" });
  await run("Fruit", { kind: "select", option: "cherry" });
  await assert.rejects(run("Fruit", { kind: "select", option: "Durian" }), { code: "ELEMENT_NOT_FOUND" });
  assert.deepEqual(actions(), [
    "1 Toggle",
    "2 SetRangeValue 42.5",
    "3 Expand",
    "3 Collapse",
    "3 ScrollIntoView",
    ...range(3, () => "4 Scroll 2 4"),
    "5 DoDefaultAction",
    "6 LegacySelect 2",
    "7 SetValue Zoë 😀",
    "7 Focus",
    "10 Select",
  ]);
  const { root } = await take();
  assert.equal(await provider.plan(window, named(root, "Page"), { kind: "click" }, soon()), undefined);
  await provider.fill(window, flatten(root), ["value"], soon());
  assert.equal(named(root, "Fruit").value, "Apple");
});

withTree(
  "text is selected, typed and paged in code points",
  [field("Name", "😀a😀bc"), field("Rich", "one\rtwo")],
  async ({ window, take, run, provider }) => {
    const { root } = await take();
    const page = (offset, limit) => provider.readText(window, named(root, "Name"), { offset, limit }, soon());
    await run("Name", { kind: "select-text", start: 1, end: 3 });
    assert.deepEqual(await page(2, 2), { text: "😀b", total: 5, caret: 3, selection: { start: 1, end: 3 } });
    await run("Name", { kind: "type", text: "é你" });
    assert.deepEqual(await page(0, 99), { text: "😀é你bc", total: 5, caret: 3, selection: undefined });
    assert.deepEqual(actions(), ["1 SelectText 2 5", "1 SetValue 😀é你bc", "1 SelectText 4 4"]);
    assert.equal(
      await provider.plan(window, named(root, "Rich"), { kind: "type", text: "x" }, soon()),
      undefined,
      "Its formatting would be lost",
    );
  },
);

withTree("a table gets rows, and is paged by its grid", [element("Table", "People", {
  GridRowCount: 3,
  GridColumnCount: 2,
  patterns: ["Grid", "Table"],
  children: [
    element("Header", "Head", { children: [element("HeaderItem", "Who"), element("HeaderItem", "Age")] }),
    ...range(6, (index) => element("Custom", `c${index}`, { GridItemRow: index >> 1, GridItemColumn: index % 2 })),
  ],
})], async ({ window, take, held, provider }) => {
  const table = named((await take()).root, "People");
  assert.deepEqual(outline(table).People.slice(1), [{ row: ["c0", "c1"] }, { row: ["c2", "c3"] }, {
    row: ["c4", "c5"],
  }]);
  assert.deepEqual(outline((await take("all", { root: table.children[2].handle })).root), { row: ["c2", "c3"] });
  const { rows, ...rest } = await provider.readTable(
    window,
    table,
    { row: 1, column: 1, rowCount: 9, columnCount: 9 },
    soon(),
  );
  held.push(...rows.flat());
  assert.deepEqual(rows.map((row) => row.map(({ value }) => value)), [["c3"], ["c5"]]);
  assert.deepEqual(rest, { headers: ["Age"], totalRows: 3, totalColumns: 2 });
});

withTree(
  "a point finds its element",
  [button("Hit", { AutomationId: "200,150" })],
  async ({ window, held, provider }) => {
    held.push(await provider.elementAt(window, screenPoint(200, 150), soon()));
    assert.equal(held[0].name, "Hit");
  },
);

withTree(
  "failures get the contract's codes, and a reused runtime id gets a new key",
  [button("Press")],
  async ({ ids, take }) => {
    const [{ handle }] = (await take()).root.children;
    setProperty(ids.Press, "Name", "Renamed");
    assert.equal((await take("node", { root: handle })).root.name, "Renamed");
    const failures = [[win.UIA_E_TIMEOUT, "APP_UNRESPONSIVE"], [win.E_ACCESSDENIED, "PERM_DENIED"], [
      0x800706ba,
      "STALE_REF",
    ], [win.UIA_E_ELEMENTNOTAVAILABLE, "STALE_REF"]];
    for (const [status, code] of failures) {
      double.fail_with(ids.Press, status, -1);
      await assert.rejects(take("node", { root: handle }), { code });
    }
    double.fail_with(ids.Press, 0, 0);
    assert.notEqual((await take()).root.children[0].handle.key, handle.key);
  },
);

withTree(
  "an action that never returns times out once, and holds up no read",
  [button("Stuck")],
  async ({ window, take }) => {
    const [stuck] = (await take()).root.children;
    double.hold_actions(1);
    await assert.rejects(act(window, stuck, { kind: "click" }, Deadline.after(100)), { code: "TIMEOUT" });
    await until("the action to begin", () => actions().length > 0);
    assert.equal((await take()).complete, true);
    double.hold_actions(0);
    assert.deepEqual(actions(), ["1 Invoke"]);
  },
);

withTree(
  "an Invoke that stays inside a modal dialog returns, and the dialog is answered by messages",
  [button("Open")],
  async ({ window, take, held, platform }) => {
    const [open] = (await take()).root.children;
    double.hold_actions(1);
    const delivery = act(window, open, { kind: "click" });
    await until("the action to begin", () => actions().length > 0);
    post(window.hwnd, win.WM_COMMAND, MAKELPARAM(OPEN_DIALOG_ID, 0), 0);
    await delivery;
    const dialog = await until(
      "the dialog",
      async () => (await platform.windows.list({ pids: [window.pid] }, soon())).find(({ modal }) => modal),
    );
    const before = double.crossings();
    held.push((await read(dialog)).root);
    await act(dialog, named(held.at(-1), "Answer"), { kind: "set-value", value: "yes" });
    await act(dialog, named(held.at(-1), "OK"), { kind: "click" });
    await fixture.becomes({ answer: "yes" });
    assert.equal(double.crossings(), before, "UI Automation is deaf to the app meanwhile");
    double.hold_actions(0);
  },
);

check("the fixture ends", () => fixture[Symbol.asyncDispose]());
