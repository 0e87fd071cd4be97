/** Reading and acting, in the fixture and in the same fixture among 1,000 more widgets. */
import { Fixture, shown, startPython } from "../../support/fixture.ts";
import { type Desktop, eventually } from "../../support/mod.ts";
import type { Args } from "../every_door.ts";
import type { Input, Stage } from "./timings.ts";

async function startCrowded(desktop: Desktop): Promise<Fixture> {
  const path = desktop.path("crowded.json");
  const program = startPython(desktop, "../bench/commands/crowded.py", [path, "--name=crowded"]);
  const app = new Fixture(path, program, desktop.cli);
  app.app = "crowded";
  await shown(app, program);
  app.windowId = await eventually(async () => (await desktop.cli.ok("list-windows", "--app", app.app))[0].id);
  return app;
}

async function timeIn({ call, timings }: Stage, app: Fixture, label: string, text: string): Promise<void> {
  const scope = { window_id: app.windowId };
  const refTo = async (role: string, name: string): Promise<Args> => ({ ref_id: await app.ref(role, name) });
  const time = (command: string, args: Input["args"], before?: Input["before"], what = label): Promise<void> =>
    timings.add(command, { label: what, args, before });
  const first = (command: string, args: Args) => () => call(command, { ...args, no_changes: true });
  await call("focus-window", scope);

  for (const command of ["read", "snapshot"]) await time(command, scope);
  await time("list-surfaces", { app: app.app });
  await time("find", { ...scope, role: "button", name: "Send" });
  await time("verify", { ...scope, conditions: ["appears=button:Send"] });
  await time("wait", { app: app.app, text: "Send" });
  await time("menu", { ...scope, path: "File > Mark" });
  await time("press", { ...scope, combo: "f5" });
  await time("click", { ...scope, ref_id: "button:Press" }, undefined, `${label}, by selector`);
  await time("click", await refTo("button", "Press"));

  const agree = await refTo("checkbox", "Agree");
  await time("is", { ...agree, property: "checked" });
  await time("toggle", agree);
  await time("check", agree, first("uncheck", agree));
  await time("uncheck", agree, first("check", agree));
  const more = { ...scope, ref_id: "*:More" };
  await time("expand", more, first("collapse", more));
  await time("collapse", more, first("expand", more));
  const fruit = { ...scope, ref_id: "combobox:" };
  await time("select", (run) => ({ ...fruit, value: run % 2 ? "Apple" : "Cherry" }));
  const lines = { ...scope, ref_id: "*:Lines" };
  await time("scroll", (run) => ({ ...lines, direction: run % 2 ? "up" : "down" }));
  await time("scroll-to", (run) => ({ ...scope, ref_id: run % 2 ? "text:Line 1" : "button:Far" }));

  const [name, notes] = [await refTo("textfield", "Name"), await refTo("textfield", "Notes")];
  const withText = `${label}, ${text.length.toLocaleString("en")} characters`;
  const fill = first("set-value", { ...notes, value: text });
  await time("focus", (run) => run % 2 ? name : notes);
  await time("type", { ...notes, text }, first("clear", notes), withText);
  await time("set-value", { ...notes, value: text }, first("clear", notes), withText);
  await time("get", { ...notes, property: "value" }, undefined, withText);
  await time("select-text", (run) => ({ ...notes, text: "word", nth: run % 2 }), undefined, withText);
  await time("clear", notes, fill, withText);

  const pad = { ...scope, ref_id: "group:Pad" };
  const { x, y } = (await call("get", { ...pad, property: "bounds" })).value;
  await time("element-at", { xy: `${x + 9},${y + 9}` });
  // A second click on one spot would be held back, so as not to join the first.
  const clickAside = (): Promise<unknown> => call("mouse-click", { xy: `${x + 9},${y + 9}`, no_changes: true });
  for (const command of ["hover", "double-click", "triple-click", "right-click"]) await time(command, pad, clickAside);
  await time("drag", { ...scope, from: "group:Pad", to: "group:Dot", duration: 0 });
}

export default async function (stage: Stage): Promise<void> {
  {
    await using app = await stage.desktop.fixture("gtk3");
    await timeIn(stage, app, "a small window", "word word");
  }
  await timeIn(stage, await startCrowded(stage.desktop), "1,000 more widgets", "word ".repeat(2000));
}
