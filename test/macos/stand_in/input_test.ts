import assert from "node:assert/strict";
import type { Json } from "../../support/cli.ts";
import { eventually, until } from "../../support/wait.ts";
import { LAYOUTS } from "./model/events.ts";
import { StandIn } from "./stage.ts";

const SCOPE = ["--app", "Fixture"];

Deno.test("input on the stand-in", async (test) => {
  await using standIn = await StandIn.start();
  const { cli, mac } = standIn;
  const fixture = await standIn.launch("Fixture");

  await test.step("keys and clicks are posted to the process", () =>
    standIn.undisturbed(async () => {
      await cli.ok("type", "textfield:Password", "Spaß 😀", ...SCOPE);
      await cli.ok("press", "backspace", ...SCOPE);
      await fixture.until(({ password }) => password.startsWith("Spaß "));
      await cli.ok("double-click", "group:Pad", ...SCOPE);
      assert.deepEqual(fixture.state.pad.slice(-2), [{ kind: "click" }, { kind: "double-click" }]);
    }));

  await test.step("a key is the one that gives its character in the person's layout", async () => {
    mac.events.layout = LAYOUTS.fr;
    await cli.ok("focus", "textfield:Notes", ...SCOPE);
    for (const key of ["a", "m", "1"]) await cli.ok("press", key, ...SCOPE);
    fixture.has({ notes: "am1" });
    await cli.fails("INVALID_ARGS", "press", "ø", ...SCOPE);
  });

  await test.step("a borrowed pointer, focus and stacking order are given back", async () => {
    const seen = () => [mac.events.pointer, mac.frontmost!.name, mac.visible.map(({ app }) => app.name)];
    const before = seen();
    await cli.ok("double-click", "group:Pad", "--borrow-focus", "--semantic-only", ...SCOPE);
    assert.ok(mac.events.posted.length > 0);
    assert.deepEqual(seen(), before);
  });

  await test.step("a held key carries over to later events", async () => {
    await cli.ok("key-down", "shift", "--headed");
    await cli.ok("mouse-click", "--xy", "300,570", "--headed");
    assert.equal(mac.events.posted.at(-1).flags, 0x20000);
    await cli.ok("key-up", "shift", "--headed");
    assert.deepEqual([mac.events.flags, mac.events.keysDown.size], [0, 0]);
  });

  await test.step("the overlay is click-through, out of captures, and over the element", async () => {
    const { session_id } = await cli.ok("session", "start");
    const session = cli.with({ flags: ["--session", session_id] });
    await session.ok("cursor-overlay", "enable", "--label", "Helper");
    await session.ok("click", "button:Press", ...SCOPE);
    const isLabel = ({ text }: { text?: string }) => text?.includes("Helper");
    const panel = await until("the overlay", () => [...mac.appKit.panels].find(({ views }) => views.some(isLabel)));
    assert.deepEqual([panel.IgnoresMouseEvents, panel.SharingType], [[1], [0]]);
    // The cursor is a circle 16 points wide on the button's centre, which is 142 down a display of 900.
    await eventually(() => {
      const frames = [...mac.appKit.panels].flatMap(({ views }) => views.map(({ Frame }: Json) => String(Frame)));
      assert.ok(frames.includes(String([320 - 8, 900 - 142 - 8, 16, 16])), frames.join(" "));
    });
    await cli.ok("screenshot", standIn.sandbox.path("screen.png"), "--screen", 1);
    await session.ok("cursor-overlay", "disable");
    await until("the overlay to go", () => mac.appKit.panels.size === 0);
  });

  await test.step("the watchdog lets go of what a killed daemon held", async () => {
    assert.deepEqual(await standIn.audit(), []);
    await cli.ok("key-down", "cmd", "--headed");
    await cli.ok("mouse-down", "--xy", "300,570", "--headed");
    assert.deepEqual([mac.events.keysDown.size, mac.events.buttonsDown.size], [1, 1]);
    Deno.kill((await cli.ok("daemon", "status")).pid, "SIGKILL");
    await until("the release", () => mac.events.keysDown.size + mac.events.buttonsDown.size === 0);
    await cli.ok("list-windows");
  });
});
