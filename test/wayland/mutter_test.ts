import assert from "node:assert/strict";
import { conformance } from "../conformance/mod.ts";
import { writePolicy } from "../e2e/guards/support.ts";
import { type Json, startFixture } from "../support/mod.ts";
import { abilities } from "./abilities.ts";
import { startSession } from "./compositors.ts";
import { stageOn } from "./rig.ts";
import { clickDot, clicksOn, findDot, rightClickTiny, sceneOf } from "./scene.ts";

const NO_CONTROL = "Mutter lets no program arrange windows";
const NO_PLACES = "bounds are relative to the window, so the points come from a screenshot below";

conformance({
  name: "mutter",
  start: () => stageOn("mutter", "gtk3"),
  lacks: {
    "move-window": NO_CONTROL,
    "resize-window": NO_CONTROL,
    "minimize and restore": NO_CONTROL,
    "bounds": NO_PLACES,
    "mouse-click": NO_PLACES,
    "mouse-move": NO_PLACES,
    "mouse-wheel": NO_PLACES,
    "drag": NO_PLACES,
  },
});
abilities("mutter", ["mutter-remote-desktop", "mutter-screen-cast", "mutter-remote-desktop", "accessibility"], {
  "covered window screenshot": "window_not_focused",
  "maximize": "no_window_control",
});

Deno.test("more: mutter", async (test) => {
  await using session = await startSession("mutter");
  const scene = sceneOf(session, await startFixture(session, "gtk4"));
  const { app, headed } = scene;

  await test.step("wheel and drag", async () => {
    const [x, y] = await findDot(headed, ...app.scope);
    await headed.ok("mouse-wheel", "--x", x, "--y", y, "--dx", 1);
    await app.until(({ dot }) => dot.some(({ direction }: Json) => direction === "right"));
    await headed.ok("drag", `--from-xy=${x},${y}`, `--to-xy=${x - 60},${y}`);
    await app.until(({ dot }) => dot.some(({ kind }: Json) => kind === "drag"));
  });

  await test.step("a covered window is raised before its place is proven", async () => {
    await using _cover = await startFixture(session, "gtk3", { title: "Cover", name: "cover" });
    await app.becomes({ active: false });
    await session.cli.fails("POLICY_DENIED", "right-click", "*:Tiny", ...app.scope);
    await rightClickTiny(scene);
  });

  await test.step("no pointer is aimed into a window whose own title bar is not in its tree", async () => {
    await using qt = await startFixture(session, "qt6");
    await headed.fails("ACTION_NOT_SUPPORTED", "right-click", "*:Tiny", ...qt.scope);
    qt.has({ tiny: [] });
    await clickDot({ ...scene, app: qt }, ...qt.scope);
  });

  await test.step("windows are not moved, resized or minimized", async () => {
    const commands = ["move-window --x=5 --y=5", "resize-window --width=900 --height=600", "minimize"];
    for (const command of commands) {
      const error = await headed.fails("ACTION_NOT_SUPPORTED", ...command.split(" "), ...app.scope);
      assert.match(error.suggestion, /desktop start/);
    }
  });

  await test.step("a point is not clicked while an app that is closed to the agent may lie under it", async () => {
    const [xy, before] = [await findDot(headed), clicksOn(app.state, "dot")];
    writePolicy(session, `ask_before_send = false\n[[revoke]]\ncapability = "input"\napp = "${app.app}"`);
    await headed.fails("POLICY_DENIED", "mouse-click", `--xy=${xy}`);
    assert.deepEqual(clicksOn(app.state, "dot"), before);
  });
});
