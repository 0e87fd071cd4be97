import assert from "node:assert/strict";
import type { Json } from "../../support/cli.ts";
import { eventually } from "../../support/wait.ts";
import { field } from "./model/controls.ts";
import { AXError } from "./model/protocol.ts";
import { StandIn } from "./stage.ts";

Deno.test("trees and actions on the stand-in", async (test) => {
  await using standIn = await StandIn.start();
  const { cli, mac } = standIn;
  const [fixture, gallery] = [await standIn.launch("Fixture"), await standIn.launch("Gallery")];
  const windows = await cli.ok("list-windows");
  const scopeOf = (name: string) => ["--window-id", windows.find(({ title }: Json) => title === name).id];
  const [inFixture, inGallery] = [scopeOf("Fixture"), scopeOf("Gallery")];

  await test.step("a control costs one round trip", async () => {
    fixture.app.messages.length = 0;
    await cli.ok("find", "--name", "No such control", "--count", ...inFixture);
    const reads = fixture.app.messages.filter(({ view, name }) =>
      name === "attributes" && view.get("AXTitle") === "Twin"
    );
    assert.equal(reads.length, 2);
  });

  await test.step("a big table gives only its visible rows, and pages the rest", async () => {
    const { text } = await cli.ok("read", "--all", ...inGallery);
    assert.match(text, /Row 5\b/);
    const asked = gallery.app.messages.filter(({ view }) => view.role === "AXRow").map(({ view }) => view);
    assert.equal(new Set(asked).size, 5);
    const forTable = gallery.app.messages.filter(({ view, name }) => view.role === "AXTable" && name === "attributes");
    assert.ok(forTable.every(({ argument }) => !argument.includes("AXChildren") && !argument.includes("AXRows")));
    const { rows } = await cli.ok("read", "table:Squares", "--range", "A4000:B4001", ...inGallery);
    assert.deepEqual(rows, [["Row 4000", "15992001"], ["Row 4001", "16000000"]]);
  });

  await test.step("scrolling and choosing a row need no pointer", () =>
    standIn.undisturbed(async () => {
      await cli.ok("scroll", "table:Squares", "--amount", 5, ...inGallery);
      assert.match((await cli.ok("read", ...inGallery)).text, /Row 13\b/);
      const { match } = await cli.ok("find", "--role", "row", "--text", "Row 14", "--first", ...inGallery);
      await cli.ok("click", match.ref_id);
      gallery.has({ selected: 14 });
    }));

  await test.step("typing keeps an unfocused field's text, and offsets count code points", async () => {
    await cli.ok("set-value", "textfield:Name", "😀 one", ...inFixture);
    await cli.ok("type", "textfield:Name", " two", ...inFixture);
    fixture.has({ name: "😀 one two" });
    await cli.ok("select-text", "textfield:Name", "one", ...inFixture);
    await cli.ok("type", "textfield:Name", "é你好", ...inFixture);
    fixture.has({ name: "😀 é你好 two" });
  });

  await test.step("a pop-up button's menu is not opened unasked", async () => {
    await cli.fails("POLICY_DENIED", "select", "combobox:Fruit", "Cherry", ...inFixture);
    fixture.has({ fruit: "Apple" });
  });

  await test.step("sheets, popovers and context menus are surfaces", async () => {
    const types = async () =>
      (await cli.ok("list-surfaces", "--app", "Gallery")).surfaces.map(({ type }: Json) => type);
    for (const [type, closer] of [["sheet", "Save"], ["popover", "Done"]]) {
      await cli.ok("click", `button:Show ${type}`, ...inGallery);
      assert.ok((await types()).includes(type));
      const { match } = await cli.ok("find", "--name", closer!, "--first", "--surface", type!, ...inGallery);
      await cli.ok("click", match.ref_id);
      assert.ok(!(await types()).includes(type));
    }
    await cli.ok("right-click", "image:Photo", "--borrow-focus", ...inGallery);
    const { match } = await cli.ok("find", "--name", "Copy", "--first", "--surface", "menu", ...inGallery);
    await cli.ok("click", match.ref_id);
    gallery.has({ saved: true, copied: true });
  });

  await test.step("a menu command never goes to another window than the one named", async () => {
    await cli.ok("menu", "File > Mark", ...inGallery);
    await cli.fails("POLICY_DENIED", "menu", "File > Mark", ...scopeOf("Spare"));
    await cli.fails("POLICY_DENIED", "press", "cmd+k", ...scopeOf("Spare"));
    await cli.ok("menu", "File > Mark", "--borrow-focus", ...scopeOf("Spare"));
    gallery.has({ marked: ["Gallery", "Spare"] });
  });

  await test.step("an Electron app is asked for its tree", async () => {
    const { app } = await standIn.launch("Chat");
    await eventually(async () => assert.match((await cli.ok("read", "--app", "Chat")).text, /textfield "Draft"/));
    await cli.ok("type", "textfield:Draft", "Hello", "--app", "Chat");
    assert.equal(app.views.at(-1)!.get("AXValue"), "Hello");
    assert.equal(app.messages.filter(({ argument }) => argument === "AXManualAccessibility").length, 1);
  });

  await test.step("controls that answer oddly are read and operated all the same", async () => {
    const group = fixture.app.keyWindow!.add("AXGroup", { attributes: { AXSubrole: "iOSContentGroup" } });
    const state = { edits: 0, message: "" };
    const actions = { AXPress: () => state.edits++ };
    const frame = (y: number): [number, number, number, number] => [330, y, 80, 24];
    const odd = { status: AXError.attributeUnsupported, throwsOn: "AXURL" };
    group.add("AXButton", { frame: frame(40), attributes: { AXTitle: "\u200eEdit" }, actions, ...odd });
    group.add("AXDateTimeArea", { frame: frame(70), attributes: { AXTitle: "Due", AXValue: new Date("2030-05-06") } });
    const message = field(group, frame(100), { AXDescription: "Note" }, (text) => state.message = text, "AXTextArea");
    Object.defineProperty(message.options.setters, "AXSelectedText", { value: () => {} });
    await cli.ok("click", "button:Edit", ...inFixture);
    await cli.ok("type", "textfield:Note", "Hello", ...inFixture);
    assert.deepEqual(state, { edits: 1, message: "Hello" });
    assert.match((await cli.ok("read", ...inFixture)).text, /datefield "Due" = "2030-05-06/);
  });

  await test.step("a locked screen is PERM_DENIED, and refs outlast it", async () => {
    const { match } = await cli.ok("find", "--name", "Press", "--first", ...inFixture);
    mac.locked = true;
    const error = await cli.fails("PERM_DENIED", "read", "--app", "Fixture").finally(() => mac.locked = false);
    assert.equal(error.details.kind, "screen_locked");
    await cli.ok("click", match.ref_id);
    fixture.has({ presses: 1 });
  });

  await test.step("a window that AXWindows leaves out is found as the key window, or listed without a tree", async () => {
    const { attributes } = fixture.app.root;
    const usual = { ...attributes };
    attributes.AXWindows = [];
    assert.match((await cli.ok("read", "--app", "Fixture")).text, /"Press"/);
    attributes.AXFocusedWindow = null;
    await cli.fails("ACTION_NOT_SUPPORTED", "read", "--app", "Fixture");
    Object.assign(attributes, usual);
  });

  await test.step("input to a terminal needs the shell grant", async () => {
    await cli.ok("policy", "revoke", "shell");
    await cli.fails("POLICY_DENIED", "type", "textfield:shell", "ls", "--app", "Terminal");
  });

  await test.step("a handler that outlasts the call runs once, and the retry is not safe", async () => {
    const { promise, resolve } = Promise.withResolvers<void>();
    mac.gate = promise;
    const { error } = await cli.run("click", "button:Slow", "--timeout-ms", 3000, ...inGallery).finally(resolve);
    assert.match(`${error.code} ${error.disposition.retry}`, /^(APP_UNRESPONSIVE|TIMEOUT) unsafe$/);
    gallery.has({ slow: 1 });
  });

  await test.step("a frozen app is reported, still listed, and holds up no other", async () => {
    using _frozen = gallery.app.hang();
    const calls = Array.from({ length: 3 }, () => cli.fails("APP_UNRESPONSIVE", "snapshot", ...inGallery));
    assert.match((await cli.ok("read", ...inFixture)).text, /"Press"/);
    assert.ok((await cli.ok("list-windows")).some(({ title }: Json) => title === "Gallery"));
    await Promise.all(calls);
  });

  await test.step("a stopped app is reported, and can be read again once it goes on", async () => {
    Deno.kill(fixture.app.pid, "SIGSTOP");
    await cli.fails("APP_UNRESPONSIVE", "read", ...inFixture).finally(() => Deno.kill(fixture.app.pid, "SIGCONT"));
    await cli.ok("read", ...inFixture);
  });
});
