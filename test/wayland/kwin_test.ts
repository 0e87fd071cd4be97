import assert from "node:assert/strict";
import { conformance } from "../conformance/mod.ts";
import { eventually, startFixture } from "../support/mod.ts";
import { abilities, reportsRoutes } from "./abilities.ts";
import { startSession } from "./compositors.ts";
import { stageOn } from "./rig.ts";
import { rightClickTiny, sceneOf, typesKeys } from "./scene.ts";

conformance({
  name: "kwin",
  // KWin's wheel has no notches, and the GTK fixture's pad listens for nothing else.
  start: () => stageOn("kwin", "qt6"),
  // Qt's combo box takes a choice only from the keyboard or the pointer.
  flags: { select: ["--headed"] },
});
abilities("kwin", ["kwin-fake-input", "kwin-screenshot", "data-control", "kwin-scripting"], {
  "keys outside the layout": "key_not_in_layout",
});

Deno.test("more: kwin-untrusting", async (test) => {
  await using session = await startSession("kwin-untrusting");
  const scene = sceneOf(session, await startFixture(session, "gtk3"));
  const { headed } = scene;

  await test.step("with no portal, input and pictures are refused", async () => {
    await reportsRoutes(session, [undefined, undefined, "data-control", "kwin-scripting"]);
    assert.equal((await headed.ok("permissions")).screen_recording.state, "denied");
    for (const command of [["mouse-move", "--xy=5,5"], ["screenshot"]]) {
      assert.match((await headed.fails("ACTION_NOT_SUPPORTED", ...command)).suggestion, /desktop start/);
    }
  });

  // Its screenshots need all of Plasma to be installed, so only its input is tried.
  await test.step("portal input", async () => {
    await session.startPortal("kde");
    await reportsRoutes(session, ["portal-remote-desktop", "portal-screenshot", "data-control", "kwin-scripting"]);
    await eventually(() => headed.ok("mouse-move", "--xy=5,5"));
    await rightClickTiny(scene);
    await typesKeys(scene, "Both (kinds)!");
  });
});
