/** What differs between compositors. Where one lacks an ability, the check is that it is refused and nothing is sent. */
import { decode } from "fast-png";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { type Cli, eventually, type Fixture, type Json, startFixture } from "../support/mod.ts";
import { type CompositorName, type Session, startSession } from "./compositors.ts";

export interface Scene {
  session: Session;
  app: Fixture;
  headed: Cli;
}

/** The middle of the fixture's magenta dot in a screenshot, as a point on the screen. */
export function dotIn({ data, bounds }: Json): string {
  const { data: pixels, width, channels } = decode(Buffer.from(data, "base64"));
  const dot = [];
  for (let at = 0; at < pixels.length; at += channels) {
    if (pixels[at] === 255 && pixels[at + 1] === 0 && pixels[at + 2] === 255) dot.push(at / channels);
  }
  assert.ok(dot.length > 0, "The picture has no dot");
  const scale = bounds.width / width;
  const middle = (values: number[]) => (Math.min(...values) + Math.max(...values) + 1) / 2 * scale;
  return `${bounds.x + middle(dot.map((at) => at % width))},${bounds.y + middle(dot.map((at) => Math.floor(at / width)))}`;
}

/** Runs the command, and waits for a click to land within two units of the middle of that square area. */
export async function hits(app: Fixture, area: "dot" | "tiny", click: () => Promise<unknown>): Promise<void> {
  const clicks = (state: Json) => state[area].filter(({ kind }: Json) => kind.endsWith("click"));
  const before = clicks(app.state).length;
  await click();
  const { x, y } = clicks(await app.until((state) => clicks(state).length > before)).at(-1);
  const middle = area === "dot" ? 8 : 5;
  assert.ok(Math.abs(x - middle) <= 2 && Math.abs(y - middle) <= 2, `It landed at ${x},${y}`);
}

export async function clickDot({ app, headed }: Scene, ...scope: string[]): Promise<void> {
  const xy = await eventually(async () => dotIn(await headed.ok("screenshot", ...scope)));
  await hits(app, "dot", () => headed.ok("mouse-click", `--xy=${xy}`));
}

export function rightClickTiny({ app, headed }: Scene): Promise<void> {
  return hits(app, "tiny", () => headed.ok("right-click", "*:Tiny", ...app.scope));
}

/** Gives the keyboard to an empty "Name" field. */
async function focusName({ app, headed }: Scene): Promise<void> {
  await headed.ok("clear", "textfield:Name", ...app.scope);
  await headed.ok("focus", "textfield:Name", ...app.scope);
}

export const ABILITIES = {
  "pointer on an element": rightClickTiny,
  "display screenshot": (scene) => clickDot(scene),
  "window screenshot": (scene) => clickDot(scene, ...scene.app.scope),

  async "keys outside the layout"(scene) {
    const text = 'Spaß ÀÉ ø /@"Č 你好😀';
    await focusName(scene);
    await scene.headed.ok("type", "textfield:Name", text, "--interval-ms", 1, ...scene.app.scope);
    await scene.app.becomes({ name: text });
  },

  async "held keys"(scene) {
    const { app, headed } = scene;
    await focusName(scene);
    await headed.ok("key-down", "shift");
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

  async "close a window"({ app, headed }) {
    await headed.ok("close-window", ...app.scope);
    await app.program.exited;
  },
} satisfies Record<string, (scene: Scene) => Promise<void>>;

/** `refuses` gives the `details.kind` of each ability that this compositor lacks. */
export function abilities(name: CompositorName, refuses: Partial<Record<keyof typeof ABILITIES, string>>): void {
  Deno.test(`abilities: ${name}`, async (test) => {
    await using session = await startSession(name);
    // With a header bar, GTK draws a shadow that shifts every coordinate.
    const app = await startFixture(session, "gtk3", { csd: true });
    const scene = { session, app, headed: session.cli.with({ flags: ["--headed"] }) };
    for (const [ability, check] of Object.entries(ABILITIES)) {
      const kind = refuses[ability as keyof typeof ABILITIES];
      const refusal = new RegExp(`"ACTION_NOT_SUPPORTED".*"not_delivered".*"suggestion".*"kind":"${kind}"`);
      await test.step(
        kind ? `${ability} (refused)` : ability,
        () => kind ? assert.rejects(check(scene), refusal) : check(scene),
      );
    }
  });
}
