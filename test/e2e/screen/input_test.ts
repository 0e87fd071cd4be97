import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually, type Json, startDesktop } from "../../support/mod.ts";
import { becomesHeld, centreOf, held, keymap, pointer } from "./witnesses.ts";

const [CTRL, SHIFT] = ["key[37]", "key[50]"];

Deno.test("the real pointer and keyboard", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const app = await desktop.fixture("gtk3");
  const cli = desktop.cli.with({ flags: ["--headed"] });
  const [x, y] = await centreOf(desktop, app, "Pad");
  const xy = `${x},${y}`;
  const padSees = async (kinds: string[], ...command: (string | number)[]) => {
    const earlier = app.state.pad.filter(({ kind }: Json) => kind !== "move").length;
    const data = await cli.ok(...command);
    await eventually(() => {
      const events = app.state.pad.filter(({ kind }: Json) => kind !== "move").slice(earlier);
      assert.deepEqual(events.map(({ kind, direction }: Json) => direction ?? kind), kinds);
    });
    return data;
  };

  await t.step("need --headed, and bad input moves nothing", async () => {
    const before = await pointer(desktop);
    for (const command of ["mouse-move", "mouse-click", "mouse-down", "mouse-up"]) {
      await desktop.cli.fails("POLICY_DENIED", command, "--xy", xy);
    }
    await desktop.cli.fails("POLICY_DENIED", "key-down", "a");
    await cli.fails("INVALID_ARGS", "mouse-click", "--xy=-5,99999");
    await cli.fails("INVALID_ARGS", "mouse-click", "--xy", xy, "--modifiers", "hyper");
    await cli.fails("INVALID_ARGS", "mouse-wheel", "--x", x, "--y", y, "--dy", 0);
    await cli.fails("INVALID_ARGS", "key-down", "nosuchkey");
    await cli.fails("POLICY_DENIED", "key-down", "alt+f4");
    assert.deepEqual([await pointer(desktop), await held(desktop)], [before, []]);
  });

  await t.step("mouse-move, mouse-click and mouse-wheel arrive", async () => {
    const moved = await cli.ok("mouse-move", "--xy", xy);
    assert.deepEqual([await pointer(desktop), moved.target], [[x, y], { kind: "pointer", point: { x, y } }]);
    await padSees(["click"], "mouse-click", "--xy", xy);
    await padSees(["click"], "mouse-click", "--xy", xy);
    await padSees(["click", "double-click", "triple-click"], "mouse-click", "--xy", `${x + 30},${y}`, "--count", 3);
    await padSees(["right-click"], "mouse-click", "--xy", `${x - 30},${y}`, "--button", "right");
    await padSees(["down", "down", "down"], "mouse-wheel", "--x", x, "--y", y);
    await padSees(["right"], "mouse-wheel", "--x", x, "--y", y, "--dx", 1);
  });

  await t.step("mouse-down and mouse-up make a drag", async () => {
    await cli.ok("mouse-down", "--xy", `${x - 60},${y}`, "--modifiers", "shift");
    assert.deepEqual(await held(desktop), [SHIFT, "button[1]"]);
    await padSees(["drag"], "mouse-up", "--xy", `${x + 60},${y}`);
    assert.deepEqual(await held(desktop), []);
  });

  await t.step("a key stays down until key-up, and cannot build a blocked combination", async () => {
    await cli.ok("key-down", "ctrl");
    await cli.ok("key-down", "ctrl+shift");
    await cli.fails("POLICY_DENIED", "key-down", "alt+t");
    await cli.ok("key-up", "ctrl+shift");
    assert.deepEqual(await held(desktop), [CTRL]);
    await cli.ok("key-up", "ctrl");
    assert.deepEqual(await held(desktop), []);
  });

  await t.step("a hold ends by itself, with its session, on a pause and with the daemon", async () => {
    const presses = app.state.keys.length;
    await cli.ok("key-down", "f5", "--hold-ms", 50);
    await app.until(({ keys }) => keys[presses] === "f5");
    await becomesHeld(desktop, []);

    const { session_id: session } = await cli.ok("session", "start");
    await cli.ok("--session", session, "key-down", "shift");
    assert.deepEqual(await held(desktop), [SHIFT]);
    await cli.ok("session", "end", session);
    await becomesHeld(desktop, []);
    await cli.fails("INVALID_ARGS", "--session", session, "key-down", "shift");

    await cli.ok("key-down", "shift", "--hold-ms", 600_000);
    await cli.ok("pause");
    await becomesHeld(desktop, []);
    await Deno.remove(join(desktop.home, ".config", "agent-desktop", "paused"));

    await cli.ok("key-down", "shift", "--hold-ms", 600_000);
    await cli.ok("daemon", "stop");
    await becomesHeld(desktop, []);
  });

  await t.step("after kill -9, the watchdog lets go and restores the keymap", async () => {
    const before = await keymap(desktop);
    await cli.ok("mouse-down", "--xy", xy, "--hold-ms", 600_000);
    await cli.ok("key-down", "ctrl+ж", "--hold-ms", 600_000);
    assert.equal((await held(desktop)).length, 3);
    assert.notEqual(await keymap(desktop), before);
    Deno.kill((await cli.ok("daemon", "status")).pid, "SIGKILL");
    await becomesHeld(desktop, []);
    await eventually(async () => assert.equal(await keymap(desktop), before));
  });
});

Deno.test("text sent as keys is exact in any layout, and the keymap ends as it was", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const app = await desktop.fixture("gtk3");
  const name = await app.ref("textfield", "Name");
  const person = await desktop.person();
  const routes = { window: [], borrowed: ["--borrow-focus", "--semantic-only"] };
  const typesExactly = async (text: string, route: keyof typeof routes) => {
    const before = await keymap(desktop);
    await desktop.cli.ok("clear", name);
    const { steps } = await desktop.cli.ok(...routes[route], "type", name, text, "--interval-ms", 1);
    assert.equal(steps.at(-1).route, route);
    await app.becomes({ name: text });
    assert.equal(await keymap(desktop), before);
  };

  for (const layout of ["us", "de", "fr"]) {
    await t.step(layout, async () => {
      await desktop.output("setxkbmap", layout);
      for (const route of ["window", "borrowed"] as const) await typesExactly('Spaß ÀÉ ø /@"Č', route);
    });
  }

  await t.step("a borrowed keyboard goes back as soon as the person stirs", async () => {
    await desktop.cli.ok("clear", name);
    const typing = desktop.cli.run(...routes.borrowed, "type", name, "x".repeat(2000), "--interval-ms", 30);
    await Promise.race([app.until(({ name }) => name.length > 0), typing.then(({ stdout }) => assert.fail(stdout))]);
    await desktop.xdotool("mousemove_relative", 3, 3);
    assert.equal((await typing).error.details.kind, "interrupted_by_person");
    await person.becomes({ active: true, typed: "" });
    assert.deepEqual(await held(desktop), []);
  });

  await t.step("with Caps Lock on, which stays on", async () => {
    await desktop.output("setxkbmap", "us");
    await desktop.xdotool("key", "Caps_Lock");
    for (const route of ["window", "borrowed"] as const) await typesExactly("aBé你😀", route);
    await person.becomes({ active: true, typed: "" });
    await desktop.xdotool("key", 38);
    await person.becomes({ typed: "A" });
    await desktop.xdotool("key", "Caps_Lock");
  });

  // Last, because openbox takes seconds to get over this many changes of the keymap.
  await t.step("with more new characters than there are spare keys", async () => {
    const text = String.fromCodePoint(...Array.from({ length: 60 }, (_, index) => 0x4e00 + index));
    const before = await keymap(desktop);
    await desktop.cli.ok("clear", name);
    await desktop.cli.ok("type", name, text, "--interval-ms", 1, "--timeout-ms", 30_000);
    await app.becomes({ name: text });
    assert.equal(await keymap(desktop), before);
  });
});
