import assert from "node:assert/strict";
import type { Json } from "./cli.ts";
import type { Desktop } from "./desktop.ts";
import type { Fixture } from "./fixture.ts";
import type { Person } from "./person.ts";
import type { Program } from "./program.ts";
import { until } from "./wait.ts";

/** Every node of a snapshot's tree, in pre-order. */
export function nodesOf(node: Json): Json[] {
  return [node, ...(node.children ?? []).flatMap(nodesOf)];
}

/** The flags that aim a command at the first window whose title matches, once there is one. */
export async function scopeOf(desktop: Desktop, title: RegExp): Promise<string[]> {
  const find = async (): Promise<Json> =>
    (await desktop.cli.ok("list-windows")).find((each: Json) => title.test(each.title));
  return ["--window-id", (await until(`a window titled ${title}`, find)).id];
}

/** A time limit that only a failing test reaches. */
export const UNHURRIED = ["--timeout-ms", "60000"];

/** `snapshot -i`, `click REF`, `snapshot -i`, on a fixture that the person's window covers while they type. */
export async function coreLoop({ cli }: Desktop, app: Fixture, person: Person): Promise<void> {
  const buttons = async (): Promise<Json[]> =>
    nodesOf((await cli.ok("snapshot", "-i", ...app.scope, ...UNHURRIED)).tree).filter(({ role }) => role === "button");
  await person.undisturbed(async () => {
    const before = await buttons();
    await cli.ok("click", before.filter(({ name }) => name === "Twin")[1].ref_id, ...UNHURRIED);
    await app.becomes({ twins: [0, 1] });
    const play = before.find(({ name }) => name === "Play");
    assert.ok(!play.states, `a covered button is neither hidden nor off screen: ${play.states}`);
    await cli.ok("click", play.ref_id, ...UNHURRIED);
    await app.becomes({ playing: true });
    await until(
      "the second snapshot to show the change",
      async () => (await buttons()).some(({ name }) => name === "Pause"),
    );
    await cli.fails("STALE_REF", "click", play.ref_id);
    app.has({ playing: true });
  });
}

const NO_FIRST_RUN_DIALOGS = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop>
<prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
</oor:items>`;

/** LibreOffice with a profile of its own, and no dialogs in the way. */
export function startOffice(desktop: Desktop, ...args: string[]): Program {
  Deno.mkdirSync(desktop.path("office", "user"), { recursive: true });
  Deno.writeTextFileSync(desktop.path("office", "user", "registrymodifications.xcu"), NO_FIRST_RUN_DIALOGS);
  const profile = `-env:UserInstallation=file://${desktop.path("office")}`;
  return desktop.spawn(["soffice", profile, "--nologo", "--norestore", ...args], {
    env: { SAL_USE_VCLPLUGIN: "gtk3" },
  });
}
