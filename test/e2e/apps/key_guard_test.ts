import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { shown, startPython } from "../../support/fixture.ts";
import { startDesktop, StateFile } from "../../support/mod.ts";
import { UNHURRIED } from "../../support/trees.ts";
import { whileTyping } from "../../support/typing.ts";

Deno.test("a person's keys, beside an app that takes the focus by force", async (t) => {
  await using desktop = await startDesktop({ attended: true });
  const app = new StateFile(desktop.path("pushy.json"));
  await shown(app, startPython(desktop, "pushy.py", [app.statePath]));
  const window = await desktop.xdotool("search", "--sync", "--onlyvisible", "--name", "^Pushy$");
  const person = await desktop.person();
  await person.place({ x: 1400, y: 650, width: 400, height: 300 });

  async function press(button, meanwhile) {
    const finished = app.state.finished + 1;
    await desktop.cli.ok("click", `button:${button}`, "--window-id", `w-${window}`, ...UNHURRIED);
    await meanwhile?.();
    await app.becomes({ finished });
  }

  async function keepsEveryKey(button, meanwhile) {
    const { keys } = app.state;
    await whileTyping(desktop, person, () => press(button, meanwhile));
    assert.equal(app.state.keys, keys);
  }

  async function turnsToTheApp(...input) {
    const [keys, { typed }] = [app.state.keys + "mine", person.state];
    await press("Nothing");
    await desktop.xdotool(...input);
    await person.becomes({ active: false });
    await desktop.xdotool("type", "mine");
    await app.becomes({ keys });
    assert.equal(person.state.typed, typed);
    await person.takeFocus();
  }

  await t.step(
    "a window that the person has clicked on keeps the focus, and gets their keys",
    () => turnsToTheApp("mousemove", "--window", window, 235, 5, "click", 1),
  );
  await t.step("so does one that they have reached with alt+tab", () => turnsToTheApp("key", "alt+Tab"));
  // What follows is no answer to that input.
  await delay(1000);

  await t.step("none goes to a dialog that was made long before it is shown", () => keepsEveryKey("Hidden"));
  await t.step("none goes to two windows that take the focus from each other", () => keepsEveryKey("Rivals"));
  await t.step("none is lost while the window manager is behind", async () => {
    const pid = Number((await desktop.output("xprop", "-root", "_OPENBOX_PID")).match(/\d+$/)[0]);
    await keepsEveryKey("Later", async () => {
      const finished = app.state.finished + 1;
      Deno.kill(pid, "SIGSTOP");
      await app.becomes({ finished }).then(() => delay(700)).finally(() => Deno.kill(pid, "SIGCONT"));
    });
  });
});
