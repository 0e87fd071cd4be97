/** Checks of where the pointer lands, judged by the fixture. */
import { decode } from "fast-png";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { type Cli, eventually, type Fixture, type Json } from "../support/mod.ts";
import type { Session } from "./session.ts";

/** Finding a window by its picture, or entering characters by number, can outlast the default on a loaded machine. */
const PATIENT = "--timeout-ms=30000";

export interface Scene {
  session: Session;
  app: Fixture;
  headed: Cli;
}

export function sceneOf(session: Session, app: Fixture): Scene {
  return { session, app, headed: session.headed };
}

/** The middle of the fixture's magenta dot in a screenshot, as a point on the screen. */
function dotIn({ data, bounds }: Json): [number, number] {
  const { data: pixels, width, channels } = decode(Buffer.from(data, "base64"));
  const dot = [];
  for (let at = 0; at < pixels.length; at += channels) {
    if (pixels[at] === 255 && pixels[at + 1] === 0 && pixels[at + 2] === 255) dot.push(at / channels);
  }
  assert.ok(dot.length > 0, "The picture has no dot");
  const scale = bounds.width / width;
  const middle = (values: number[]) => (Math.min(...values) + Math.max(...values) + 1) / 2 * scale;
  return [bounds.x + middle(dot.map((at) => at % width)), bounds.y + middle(dot.map((at) => Math.floor(at / width)))];
}

/** Where the dot is, once a window that was opening or moving has come to rest. */
export async function findDot(cli: Cli, ...scope: string[]): Promise<[number, number]> {
  let last: [number, number];
  const found = await eventually(async () => {
    const [before, { data, error }] = [last, await cli.run("screenshot", ...scope)];
    if (error?.code === "TIMEOUT") return undefined;
    last = dotIn(data ?? assert.fail(JSON.stringify(error)));
    assert.deepEqual(last, before);
    return last;
  });
  return found ?? assert.fail("A screenshot hung");
}

export function clicksOn(state: Json, area: "dot" | "tiny"): Json[] {
  return state[area].filter(({ kind }: Json) => kind.endsWith("click"));
}

/** Runs the command, and waits for a click to land within two units of the middle of that square area. */
export async function hits(app: Fixture, area: "dot" | "tiny", click: () => Promise<unknown>): Promise<void> {
  const before = clicksOn(app.state, area).length;
  await click();
  const { x, y } = clicksOn(await app.until((state) => clicksOn(state, area).length > before), area).at(-1);
  const middle = area === "dot" ? 8 : 5;
  assert.ok(Math.abs(x - middle) <= 2 && Math.abs(y - middle) <= 2, `It landed at ${x},${y}`);
}

export async function clickDot({ app, headed }: Scene, ...scope: string[]): Promise<void> {
  const xy = await findDot(headed, ...scope);
  await hits(app, "dot", () => headed.ok("mouse-click", `--xy=${xy}`));
}

export function rightClickTiny({ app, headed }: Scene): Promise<void> {
  return hits(app, "tiny", () => headed.ok("right-click", "*:Tiny", PATIENT, ...app.scope));
}

/** Types with the real keyboard, which `--interval-ms` insists on. */
export async function typesKeys({ app, headed }: Scene, text: string): Promise<void> {
  await headed.ok("clear", "textfield:Name", ...app.scope);
  await headed.ok("type", "textfield:Name", text, "--interval-ms", 1, PATIENT, ...app.scope);
  await app.becomes({ name: text });
}
