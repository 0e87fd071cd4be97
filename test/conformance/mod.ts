/** What every back end must do, checked through the CLI against the fixture app that all platforms have. */
import assert from "node:assert/strict";
import type { Json } from "../support/cli.ts";
import { eventually } from "../support/wait.ts";
import { acting } from "./acting.ts";
import { reading } from "./reading.ts";
import type { Rig, Stage } from "./rig.ts";
import { headed, screen } from "./screen.ts";
import { Subject } from "./subject.ts";

export type { Stage };

const CHECKS = { ...reading, ...acting, ...screen, ...headed };

export type Check = keyof typeof CHECKS;

function fixtureWindow(stage: Stage): Promise<string> {
  return eventually(async () => {
    const windows = await stage.cli.ok("list-windows", "--app", stage.app);
    const window = windows.find(({ title }: Json) => title === "Fixture");
    assert.ok(window, `No fixture among ${JSON.stringify(windows)}`);
    await new Subject(stage, stage.cli, window.id).ref("button", "Press");
    return window.id;
  });
}

/** Registers one test, with a step for each check. `CONFORMANCE=REGEX` runs only the checks that match. */
export function conformance({ name, start, lacks = {}, flags = {} }: Rig<Check>): void {
  const chosen = new RegExp(Deno.env.get("CONFORMANCE") ?? "");
  Deno.test(`conformance: ${name}`, async (test) => {
    await using stage = await start();
    const windowId = await fixtureWindow(stage);
    for (const check of (Object.keys(CHECKS) as Check[]).filter((check) => chosen.test(check))) {
      const extra = flags[check] ?? (check in headed ? ["--headed"] : []);
      const run = (): Promise<void> => CHECKS[check](new Subject(stage, stage.cli.with({ flags: extra }), windowId));
      const watched = extra.length === 0 && check in acting;
      await test.step({
        name: lacks[check] ? `${check} (${lacks[check]})` : check,
        ignore: check in lacks,
        fn: () => watched && stage.undisturbed ? stage.undisturbed(run, { opensWindow: check === "dialog" }) : run(),
      });
    }
  });
}
