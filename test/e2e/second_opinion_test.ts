import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually, REPOSITORY, startDesktop } from "../support/mod.ts";
import { nodesOf, UNHURRIED } from "../support/trees.ts";

const CONTROLS = [
  "button",
  "checkbox",
  "radiobutton",
  "menuitem",
  "tab",
  "slider",
  "incrementor",
  "combobox",
  "textfield",
];
const NAMED = ["button", "checkbox", "radiobutton", "menuitem"];

const STOCK_APPS = [
  { command: ["gtk3-widget-factory"], atLeast: 90, marksShowing: true },
  { command: ["gtk4-widget-factory"], atLeast: 60, rawWidgets: true },
  { command: ["featherpad", "--standalone"], atLeast: 80 },
];

/** Those of `wanted` that `found` does not have, counting repeats. */
function missing(wanted, found) {
  const rest = [...found];
  return wanted.filter((item) => rest.includes(item) ? !rest.splice(rest.indexOf(item), 1) : true);
}

Deno.test("our trees of stock apps agree with a pyatspi walk", async (t) => {
  await using desktop = await startDesktop();
  for (const { command, atLeast, marksShowing, rawWidgets } of STOCK_APPS) {
    await t.step(command[0], async () => {
      await using app = desktop.spawn(command);
      await eventually(async () => {
        const { id } = (await desktop.cli.ok("list-windows")).find(({ pid }) => pid === app.pid);
        const scope = ["--window-id", id, ...UNHURRIED];
        const snapshot = await desktop.cli.ok("snapshot", "--max-depth", 50, ...scope);
        const { text } = await desktop.cli.ok("read", ...scope);
        const walker = join(REPOSITORY, "test", "support", "pyatspi_walk.py");
        const theirs = JSON.parse(await desktop.output("/usr/bin/python3", "-B", walker, app.pid));
        const ours = nodesOf(snapshot.tree)
          .map((node) => ({ ...node, role: node.role === "option" ? "menuitem" : node.role, name: node.name ?? "" }));
        assert.ok(snapshot.complete);

        // GTK 4 builds a control from inner buttons, which we fold into it.
        const inner = ({ role, within }) =>
          rawWidgets && role === "button" && ["button", "combobox"].includes(within.at(-1));
        const controls = theirs.filter((node) => CONTROLS.includes(node.role) && !inner(node));
        assert.ok(controls.length >= atLeast, `pyatspi saw only ${controls.length} controls`);
        const roles = (nodes) => nodes.map(({ role }) => role).filter((role) => CONTROLS.includes(role));
        assert.deepEqual(missing(roles(controls), roles(ours)), [], "controls that we lack");
        const invented = missing(roles(ours), roles(theirs)).filter((role) => role !== "menuitem");
        assert.deepEqual(invented, [], "controls that only we have");

        const plainlyNamed = ({ role, name }) =>
          NAMED.includes(role) && name && !(rawWidgets && /^Gtk|_|(.+) \1$/.test(name));
        const describe = ({ role, name, checked, states }) =>
          `${role} ${name} ${checked ?? states?.includes("checked") ?? false}`;
        const named = controls.filter(plainlyNamed);
        assert.deepEqual(missing(named.map(describe), ours.map(describe)), [], "names and ticks that we lack");

        const onScreen = marksShowing ? theirs.filter(({ showing, name }) => showing && name) : [];
        assert.deepEqual(
          onScreen.filter(({ name }) => !text.includes(name)),
          [],
          "what is on screen and not in `read`",
        );
      }, 20_000);
    });
  }
});
