import assert from "node:assert/strict";
import { type Desktop, eventually, type Fixture, type Json, startDesktop } from "../../support/mod.ts";
import { findColour, MAGENTA, useXfwm, visibleBox, xid } from "./witnesses.ts";

async function controls(desktop: Desktop, app: Fixture, personsWindow: string) {
  const call = (...args: (string | number)[]) => desktop.cli.ok(...args, ...app.scope);
  const state = () => desktop.output("xprop", "-id", xid(app), "_NET_WM_STATE");
  const wanted = { x: 60, y: 70, width: 1000, height: 620 };

  const moved = await call("move-window", "--x", wanted.x, "--y", wanted.y);
  await call("resize-window", "--width", wanted.width, "--height", wanted.height);
  assert.deepEqual(await visibleBox(desktop, app), wanted);
  assert.deepEqual([moved.disposition.delivery, moved.target.id], ["delivered_verified", app.windowId]);
  assert.equal((await call("move-window", "--x", wanted.x, "--y", wanted.y)).disposition.delivery, "not_delivered");

  await call("maximize");
  assert.match(await state(), /MAXIMIZED_VERT/);
  await call("restore");
  await eventually(async () => assert.deepEqual(await visibleBox(desktop, app), wanted));

  await call("minimize");
  assert.match(await state(), /HIDDEN/);
  await desktop.cli.fails("ACTION_FAILED", "screenshot", ...app.scope);
  await call("restore");
  assert.doesNotMatch(await state(), /HIDDEN/);
  await eventually(async () => assert.equal(await desktop.xdotool("getactivewindow"), personsWindow));
}

/** A point found in our picture of a window is where a click lands. */
async function clickTheDot(desktop: Desktop, app: Fixture) {
  await desktop.cli.ok("--headed", "focus-window", ...app.scope);
  assert.equal(await desktop.xdotool("getactivewindow"), xid(app));
  const { x, y } = await eventually(async () => {
    const { data, bounds, scale_factor: scale } = await desktop.cli.ok("screenshot", ...app.scope);
    const dot = findColour(data, MAGENTA)!;
    assert.deepEqual([dot.width, dot.height], [16, 16]);
    return { x: bounds.x + (dot.x + 3) / scale, y: bounds.y + (dot.y + 5) / scale };
  });
  await desktop.cli.ok("--headed", "mouse-click", "--xy", `${x},${y}`);
  const { dot } = await app.until(({ dot }) => dot.some(({ kind }: Json) => kind === "click"));
  assert.deepEqual(dot.find(({ kind }: Json) => kind === "click"), { kind: "click", x: 3, y: 5 });
}

for (const manager of ["openbox", "xfwm4"]) {
  Deno.test(`window control under ${manager}`, async (t) => {
    await using desktop = await startDesktop({ attended: true });
    if (manager === "xfwm4") await useXfwm(desktop);
    const [framed, own] = await Promise.all([
      desktop.fixture("gtk3", { title: "Framed", name: "framed" }),
      desktop.fixture("gtk3", { title: "Own decoration", name: "own", csd: true }),
    ]);
    const person = await desktop.person();
    const { cli } = desktop;
    if (manager === "xfwm4") {
      // GTK draws a shadow only under a compositor.
      assert.match(await desktop.output("xprop", "-id", xid(own), "_GTK_FRAME_EXTENTS"), /= [1-9]/);
    }

    for (const [decoration, app] of [["the manager's frame", framed], ["its own decoration", own]] as const) {
      await t.step(`a window with ${decoration}`, async () => {
        await person.takeFocus();
        await controls(desktop, app, person.window);
        await clickTheDot(desktop, app);
      });
    }

    await t.step("focus-window needs --headed, and finds a window by its title", async () => {
      await cli.fails("POLICY_DENIED", "focus-window", "--title", "frame");
      const { focused } = await cli.ok("--headed", "focus-window", "--title", "frame");
      assert.deepEqual([focused.id, await desktop.xdotool("getactivewindow")], [framed.windowId, xid(framed)]);
    });

    await t.step("what cannot be done is an error", async () => {
      const before = await visibleBox(desktop, framed);
      await cli.fails("INVALID_ARGS", "move-window", ...framed.scope, "--x", 30_000, "--y", 0);
      await cli.fails("WINDOW_NOT_FOUND", "minimize", "--window-id", "w-1");
      await cli.fails("POLICY_DENIED", "--agent-id", "newcomer", "minimize");
      assert.deepEqual(await visibleBox(desktop, framed), before);
      if (manager === "xfwm4") return;
      const clamped = await cli.fails("ACTION_FAILED", "resize-window", ...framed.scope, "--width", 20, "--height", 20);
      assert.deepEqual(clamped.details.bounds, await visibleBox(desktop, framed));
    });

    await t.step("close-window closes that window alone", async () => {
      assert.equal((await cli.ok("close-window", ...own.scope)).closed, true);
      await own.program.exited;
      assert.ok(framed.program.running);
    });
  });
}
