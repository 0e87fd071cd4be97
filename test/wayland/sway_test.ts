import assert from "node:assert/strict";
import { conformance } from "../conformance/mod.ts";
import { eventually, type Json, startFixture, type Toolkit } from "../support/mod.ts";
import { abilities, clickDot, rightClickTiny, type Scene } from "./abilities.ts";
import { type Session, startSession } from "./compositors.ts";
import { stageOn } from "./rig.ts";

conformance({ name: "sway", start: () => stageOn("sway", "gtk3") });
abilities("sway", { "covered window screenshot": "window_covered" });

async function sceneOf(session: Session, toolkit: Toolkit, env?: Record<string, string>): Promise<Scene> {
  const app = await startFixture(session, toolkit, { env });
  return { session, app, headed: session.cli.with({ flags: ["--headed"] }) };
}

Deno.test("more: sway", async (test) => {
  await using session = await startSession("sway", { xwayland: true });
  const { cli } = session;
  const sway = (command: string) => session.output("swaymsg", command);

  await test.step("XWayland apps", async () => {
    await using native = await startFixture(session, "gtk3", { title: "Native", name: "native" });
    const scene = await sceneOf(session, "gtk3", { GDK_BACKEND: "x11" });
    await using app = scene.app;
    assert.match(await session.output("swaymsg", "-t", "get_tree"), /"shell": "xwayland"/);
    const ids = (await cli.ok("list-windows")).map(({ id }: Json) => id);
    assert.deepEqual(ids, [app.windowId, native.windowId]);
    await rightClickTiny(scene);
    await scene.headed.ok("type", "textfield:Name", "Zoë 你好", "--interval-ms", 1, ...app.scope);
    await app.becomes({ name: "Zoë 你好" });
  });

  await test.step("fractional scale", async () => {
    await sway("output * mode 1920x1200 scale 1.5");
    const [{ scale, bounds }] = await cli.ok("list-displays");
    assert.deepEqual([scale, bounds.width, bounds.height], [1.5, 1280, 800]);
    for (const toolkit of ["gtk4", "qt6"] as const) {
      const scene = await sceneOf(session, toolkit);
      await using app = scene.app;
      await rightClickTiny(scene);
      await clickDot(scene, ...app.scope);
    }
  });

  const scene = await sceneOf(session, "gtk3");
  await test.step("a turned or mirrored display is captured upright", async () => {
    for (const transform of ["90", "180", "flipped", "flipped-270"]) {
      await sway(`output * mode 1100x1000 scale 1 transform ${transform}; move position center`);
      await eventually(() => clickDot(scene));
    }
  });

  await test.step("a window on a second display is hit", async () => {
    await sway("create_output; move container to output HEADLESS-2");
    assert.equal((await cli.ok("list-displays")).length, 2);
    await rightClickTiny(scene);
    await clickDot(scene, "--screen", "1");
  });

  await test.step("a tiled window is not moved", async () => {
    await sway(`[pid=${scene.app.pid}] floating disable`);
    const error = await cli.fails("ACTION_NOT_SUPPORTED", "move-window", "--x", 5, "--y", 5, ...scene.app.scope);
    assert.equal(error.details.kind, "tiled_window");
  });

  await test.step("large texts, files and secrets on the clipboard", async () => {
    const text = "é".repeat(60_000);
    await cli.with({ stdin: text }).ok("clipboard-set", "--stdin");
    assert.equal(await session.output("wl-paste"), text);
    await cli.ok("clipboard-set", "--file-url", scene.app.statePath);
    assert.equal(await session.output("wl-paste", "--type", "text/uri-list"), `file://${scene.app.statePath}`);
    session.spawn(["wl-copy", "--foreground"], { stdin: text.repeat(4) });
    await eventually(async () => assert.ok((await cli.ok("clipboard-get")).text === text.repeat(4)));
    session.spawn(["wl-copy", "--foreground", "--type", "x-kde-passwordManagerHint", "secret"]);
    await eventually(() => cli.fails("POLICY_DENIED", "clipboard-get"));
  });

  await test.step("with only the foreign toplevel list, windows are focused and closed but not pointed at", async () => {
    await cli.ok("daemon", "stop");
    session.export({ SWAYSOCK: "" });
    const headed = session.cli.with({ flags: ["--headed"] });
    await startFixture(session, "gtk3", { title: "Other", name: "other" });
    await scene.app.becomes({ active: false });
    await headed.ok("focus-window", "--app", scene.app.app);
    await scene.app.becomes({ active: true });
    await headed.fails("ACTION_NOT_SUPPORTED", "right-click", "*:Tiny", "--app", scene.app.app);
    await headed.ok("close-window", "--app", scene.app.app);
    await scene.app.program.exited;
  });
});
