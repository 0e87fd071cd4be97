import assert from "node:assert/strict";
import { NATIVE_TOOLKITS, startDesktop, until } from "../support/mod.ts";
import { coreLoop, nodesOf, scopeOf, UNHURRIED } from "../support/trees.ts";

const SECRET = "hunter2-marker";

/** Neither field has a name that gives it away. */
const UNMARKED_FIELDS = `
import gi, sys
gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk
box = Gtk.Box()
box.append(Gtk.Entry(visibility=False, text=sys.argv[1]))
box.append(Gtk.Entry(text="●plain"))
Gtk.Window(title="Unmarked", child=box).present()
GLib.MainLoop().run()`;

Deno.test("native toolkits, covered by the person's window", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const { cli } = desktop;
  const apps = await Promise.all(NATIVE_TOOLKITS.map((toolkit) => desktop.fixture(toolkit)));
  const person = await desktop.person();
  await person.place({ x: 0, y: 0, width: 1900, height: 1040 });

  for (const [index, app] of apps.entries()) {
    const toolkit = NATIVE_TOOLKITS[index];
    await t.step(`${toolkit}: snapshot, click a ref, snapshot`, () => coreLoop(desktop, app, person));

    await t.step(`${toolkit}: what is scrolled away is counted by read, and marked by snapshot`, async () => {
      const { text } = await cli.ok("read", ...app.scope, ...UNHURRIED);
      assert.match(text, /"Line 2"/);
      assert.match(text, /of 101 shown/);
      assert.doesNotMatch(text, /Line 50|"Far"|"Mark"|Banana/);
      const nodes = nodesOf((await cli.ok("snapshot", ...app.scope, ...UNHURRIED)).tree);
      assert.deepEqual(nodes.find(({ name }) => name === "Far").states, ["offscreen"]);
      await cli.ok("scroll-to", "button:Far", ...app.scope, ...UNHURRIED);
      await app.until(({ offset }) => offset > 1000);
      const { text: scrolled } = await cli.ok("read", ...app.scope, ...UNHURRIED);
      assert.match(scrolled, /button "Far"/);
      assert.doesNotMatch(scrolled, /"Line 2"/);
    });
  }

  await t.step("gtk4: a field that hides its characters is secret, though GTK does not say so", async () => {
    desktop.spawn(["/usr/bin/python3", "-c", UNMARKED_FIELDS, SECRET]);
    const scope = await scopeOf(desktop, /^Unmarked$/);
    await until("the fields", async () => /●plain/.test((await cli.raw("read", ...scope)).stdout));
    for (const command of [["read"], ["snapshot"], ["find", "--role", "textfield"], ["read", "textfield:* >> nth=0"]]) {
      assert.ok(!(await cli.raw(...command, ...scope)).stdout.includes(SECRET), command.join(" "));
    }
    assert.equal((await cli.ok("find", "--state", "secure", "--count", ...scope)).count, 1);
  });

  await t.step("qt5: a tree's items keep their refs from one read to the next", async () => {
    const app = apps[NATIVE_TOOLKITS.indexOf("qt5")];
    const [first, second] = [await app.ref("treeitem", "More"), await app.ref("treeitem", "More")];
    assert.equal(first.split(":")[1], second.split(":")[1]);
    assert.equal((await cli.ok("get", first)).value, "More");
  });

  await t.step("two windows with one title and size are each read through their own tree", async () => {
    const twin = await desktop.fixture("gtk3");
    await cli.ok("click", "button:Press", ...twin.scope);
    await twin.becomes({ presses: 1 });
    await until("the label", async () => /Pressed 1/.test((await cli.ok("read", ...twin.scope)).text));
    assert.match((await cli.ok("read", ...apps[0].scope)).text, /"Idle"/);
  });
});
