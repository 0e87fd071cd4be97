import assert from "node:assert/strict";
import { NATIVE_TOOLKITS, startDesktop, until } from "../support/mod.ts";
import { coreLoop, nodesOf, UNHURRIED } from "../support/trees.ts";

const SECRET = "hunter2-marker";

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
    const app = apps[NATIVE_TOOLKITS.indexOf("gtk4")];
    // A plain field that starts with a bullet is not one.
    await cli.ok("set-value", "textfield:Name", "●plain", ...app.scope);
    const outputs = [await cli.raw("set-value", "textfield:PIN", SECRET, ...app.scope)];
    await app.becomes({ pin: SECRET, name: "●plain" });
    for (const command of ["read", "snapshot"]) outputs.push(await cli.raw(command, ...app.scope, ...UNHURRIED));
    assert.ok(!JSON.stringify(outputs).includes(SECRET));
    assert.match(outputs[1].stdout, /●plain/);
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
