/** What differs between compositors. Where one lacks an ability, the check is that it is refused and nothing is sent. */
import assert from "node:assert/strict";
import { eventually, type Json, startFixture } from "../support/mod.ts";
import { type CompositorName, startSession } from "./compositors.ts";
import { clickDot, clicksOn, findDot, rightClickTiny, type Scene, sceneOf, typesKeys } from "./scene.ts";
import type { Session } from "./session.ts";

/** Gives the keyboard to an empty "Name" field. */
async function focusName({ app, headed }: Scene): Promise<void> {
  await headed.ok("clear", "textfield:Name", ...app.scope);
  await headed.ok("focus", "textfield:Name", ...app.scope);
}

const ABILITIES = {
  "pointer on an element": rightClickTiny,
  "display screenshot": (scene) => clickDot(scene),
  "window screenshot": (scene) => clickDot(scene, ...scene.app.scope),

  "keys outside the layout": (scene) => typesKeys(scene, 'Spaß ÀÉ ø /@"Č 你好😀'),

  async "two clicks are not a double click"({ app, headed }) {
    const click = { command: "mouse-click", args: { xy: String(await findDot(headed)), no_changes: true } };
    const before = clicksOn(app.state, "dot").length;
    await headed.ok("batch", JSON.stringify([click, click, { ...click, args: { ...click.args, button: "right" } }]));
    const state = await app.until((state) => clicksOn(state, "dot").at(-1)?.kind === "right-click");
    assert.deepEqual(clicksOn(state, "dot").slice(before).map(({ kind }) => kind), ["click", "click", "right-click"]);
  },

  async "text under Caps Lock"(scene) {
    const { app, headed } = scene;
    await headed.ok("press", "caps_lock", ...app.scope);
    await typesKeys(scene, "Mixed Case").finally(() => headed.ok("press", "caps_lock", ...app.scope));
  },

  async "held keys"(scene) {
    const { app, headed } = scene;
    await focusName(scene);
    for (const [command, keys] of [["key-down", "shift"], ["key-down", "shift+f7"], ["key-up", "shift+f7"]]) {
      await headed.ok(command!, keys!);
    }
    await headed.ok("press", "a", ...app.scope);
    await headed.ok("key-up", "shift");
    await headed.ok("press", "b", ...app.scope);
    await app.becomes({ name: "Ab" });
  },

  async "release after a kill"(scene) {
    const { app, headed } = scene;
    await focusName(scene);
    await headed.ok("key-down", "shift");
    Deno.kill((await headed.ok("daemon", "status")).pid, "SIGKILL");
    await eventually(async () => {
      await headed.ok("press", "c", ...app.scope);
      assert.match(app.state.name, /c$/);
    });
  },

  async "copy and paste"(scene) {
    const { app, headed } = scene;
    await focusName(scene);
    await headed.ok("clipboard-set", "Pasted é你好😀");
    await headed.ok("press", "ctrl+v", ...app.scope);
    await app.becomes({ name: "Pasted é你好😀" });
    await headed.ok("set-value", "textfield:Name", "Copied ø", ...app.scope);
    for (const keys of ["ctrl+a", "ctrl+c"]) await headed.ok("press", keys, ...app.scope);
    await eventually(async () => assert.equal((await headed.ok("clipboard-get")).text, "Copied ø"));
  },

  async "large texts, files and secrets on the clipboard"({ session, app }) {
    const { cli } = session;
    const text = "é".repeat(60_000);
    await cli.with({ stdin: text }).ok("clipboard-set", "--stdin");
    assert.equal(await session.output("wl-paste"), text);
    await cli.ok("clipboard-set", "--file-url", app.statePath);
    assert.equal(await session.output("wl-paste", "--type", "text/uri-list"), `file://${app.statePath}`);
    session.spawn(["wl-copy", "--foreground"], { stdin: text.repeat(4) });
    await eventually(async () => assert.ok((await cli.ok("clipboard-get")).text === text.repeat(4)));
    session.spawn(["wl-copy", "--foreground", "--type", "x-kde-passwordManagerHint", "secret"]);
    await eventually(() => cli.fails("POLICY_DENIED", "clipboard-get"));
  },

  async "a change to an app goes to its dialog"({ session: { cli }, app }) {
    await cli.ok("click", "button:Open dialog", "--app", app.app);
    await eventually(() => cli.ok("snapshot", "--surface", "sheet", "--app", app.app));
    await cli.ok("set-value", "textfield:Answer", "42", "--app", app.app);
    await cli.ok("click", "button:OK", "--app", app.app);
    await app.becomes({ answer: "42", dialog_open: false });
  },

  async "an open menu is a surface"(scene) {
    const { app, headed } = scene;
    const choose = async (keys: string, item: string): Promise<void> => {
      await headed.ok("press", keys, ...app.scope);
      const find = ["find", "--surface", "menu", "--app", app.app, "--name", item, "--first"];
      await headed.ok("click", await eventually(async () => (await headed.ok(...find)).match.ref_id));
      await eventually(() => headed.fails("ELEMENT_NOT_FOUND", ...find));
    };
    const marks = app.state.marks + 1;
    await choose("f10", "Mark");
    await app.becomes({ marks });
    await focusName(scene);
    await headed.ok("set-value", "textfield:Name", "Whole", ...app.scope);
    await choose("shift+f10", "Select All");
    await app.becomes({ name_selection: "Whole" });
  },

  async "XWayland apps"({ session, app }) {
    await using x11 = await startFixture(session, "gtk3", { title: "Old", name: "old", env: { GDK_BACKEND: "x11" } });
    assert.match(await session.output("xdotool", "search", "--pid", x11.pid), /^\d+/);
    const ids = (await session.cli.ok("list-windows")).map(({ id }: Json) => id);
    assert.deepEqual(ids.sort(), [x11.windowId, app.windowId].sort());
    await rightClickTiny(sceneOf(session, x11));
    await typesKeys(sceneOf(session, x11), "Both (kinds)!");
  },

  async "covered window screenshot"({ session, app, headed }) {
    await using cover = await startFixture(session, "gtk3", { title: "Cover", name: "cover" });
    await cover.becomes({ active: true });
    assert.ok((await headed.ok("screenshot", ...app.scope)).width > 200);
  },

  async "focus another window"({ session, app, headed }) {
    await using other = await startFixture(session, "gtk3", { title: "Other", name: "other" });
    await Promise.all([other.becomes({ active: true }), app.becomes({ active: false })]);
    await headed.ok("focus-window", ...app.scope);
    await Promise.all([other.becomes({ active: false }), app.becomes({ active: true })]);
  },

  async "maximize"({ app, headed }) {
    const width = async () => (await headed.ok("list-windows", "--app", app.app))[0].bounds.width;
    await headed.ok("maximize", ...app.scope);
    await eventually(async () => assert.equal(await width(), (await headed.ok("list-displays"))[0].bounds.width));
    await headed.ok("restore", ...app.scope);
  },

  async "fractional scale"(scene) {
    await scene.session.setScale(1.25);
    await eventually(async () => {
      const [{ scale, bounds }] = await scene.headed.ok("list-displays");
      assert.deepEqual([scale, bounds.width, bounds.height], [1.25, 1024, 640]);
    });
    await using app = await startFixture(scene.session, "gtk4", { title: "Scaled" });
    await rightClickTiny({ ...scene, app });
    await clickDot({ ...scene, app }, ...app.scope);
  },

  async "close a window"({ app, headed }) {
    await headed.ok("close-window", ...app.scope);
    await app.program.exited;
  },
} satisfies Record<string, (scene: Scene) => Promise<void>>;

/** Asserts the route that `status` and `doctor` name for input, capture, the clipboard and windows. */
export async function reportsRoutes({ cli }: Session, routes: (string | undefined)[]): Promise<void> {
  for (const command of ["status", "doctor"]) {
    const { data, error } = await cli.run(command);
    const checks = (data ?? error.details).checks.filter(({ check }: Json) => check.startsWith("wayland_"));
    assert.deepEqual(checks.map(({ ok, detail }: Json) => ok ? detail.split(/[:,]/)[0] : undefined), routes);
  }
}

/** `refuses` gives the `details.kind` of each ability that this compositor lacks. */
export function abilities(
  name: CompositorName,
  routes: string[],
  refuses: Partial<Record<keyof typeof ABILITIES, string>>,
): void {
  const chosen = new RegExp(Deno.env.get("CONFORMANCE") ?? "");
  Deno.test(`abilities: ${name}`, async (test) => {
    await using session = await startSession(name, { xwayland: true });
    await test.step("status and doctor", () => reportsRoutes(session, routes));
    // With a header bar, GTK draws a shadow that shifts every coordinate.
    const scene = sceneOf(session, await startFixture(session, "gtk3", { csd: true }));
    for (const [ability, check] of Object.entries(ABILITIES).filter(([name]) => chosen.test(name))) {
      const kind = refuses[ability as keyof typeof ABILITIES];
      const refusal = new RegExp(`"ACTION_NOT_SUPPORTED".*"not_delivered".*"suggestion".*"kind":"${kind}"`);
      await test.step(
        kind ? `${ability} (refused)` : ability,
        () => kind ? assert.rejects(check(scene), refusal) : check(scene),
      );
    }
  });
}
