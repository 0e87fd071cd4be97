/** What other programs see of the X server. */
import { decode } from "fast-png";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { type Desktop, eventually, type Fixture } from "../../support/mod.ts";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const MAGENTA = [255, 0, 255];

export function xid(app: Fixture): string {
  return app.windowId.slice("w-".length);
}

/** The X window's place, without a shadow that the app draws. */
export async function visibleBox(desktop: Desktop, app: Fixture): Promise<Box> {
  const info = await desktop.output("xwininfo", "-id", xid(app));
  const [x, y, width, height] = ["Absolute upper-left X", "Absolute upper-left Y", "Width", "Height"]
    .map((label) => Number(new RegExp(`${label}: +(-?\\d+)`).exec(info)![1])) as [number, number, number, number];
  const shadow = await desktop.output("xprop", "-id", xid(app), "_GTK_FRAME_EXTENTS");
  const [left = 0, right = 0, top = 0, bottom = 0] = shadow.match(/\d+/g)?.map(Number) ?? [];
  return { x: x + left, y: y + top, width: width - left - right, height: height - top - bottom };
}

export async function pointer(desktop: Desktop): Promise<number[]> {
  return (await desktop.xdotool("getmouselocation")).match(/\d+/g)!.slice(0, 2).map(Number);
}

/** Such as `key[50]` and `button[1]`. */
export async function held(desktop: Desktop): Promise<string[]> {
  const states = await Promise.all(
    ["keyboard", "pointer"].map((device) => desktop.output("xinput", "query-state", `Virtual core XTEST ${device}`)),
  );
  return states.join("\n").match(/\S+(?==down)/g) ?? [];
}

export function becomesHeld(desktop: Desktop, expected: string[]): Promise<void> {
  return eventually(async () => assert.deepEqual(await held(desktop), expected));
}

/** xkbcomp leaves out keycodes that have no name, and xmodmap all but the keysyms. */
export function keymap(desktop: Desktop): Promise<string> {
  return desktop.output("sh", "-c", 'xkbcomp -w 0 -xkb "$DISPLAY" - && xmodmap -pke');
}

/** Replaces the window manager with one that composites. */
export async function useXfwm(desktop: Desktop): Promise<void> {
  desktop.spawn(["xfwm4", "--replace", "--compositor=on", "--vblank=off", "--sm-client-disable"]);
  await eventually(async () => {
    const check = (await desktop.output("xprop", "-root", "_NET_SUPPORTING_WM_CHECK")).match(/0x\w+/)![0];
    assert.match(await desktop.output("xprop", "-id", check, "_NET_WM_NAME"), /xfwm4/i);
  });
}

/** The box round all pixels of exactly this colour, in a PNG given as bytes or as base64. */
export function findColour(png: Uint8Array | string, colour: readonly number[]): Box | undefined {
  const { width, channels, data } = decode(typeof png === "string" ? Buffer.from(png, "base64") : png);
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
  for (let at = 0; at < data.length; at += channels) {
    if (data[at] !== colour[0] || data[at + 1] !== colour[1] || data[at + 2] !== colour[2]) continue;
    const [x, y] = [at / channels % width, Math.floor(at / channels / width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  }
  return right < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** The screen as ImageMagick sees it. */
export async function grabScreen(desktop: Desktop): Promise<Uint8Array> {
  await desktop.output("import", "-silent", "-window", "root", "-quality", 10, `png24:${desktop.path("witness.png")}`);
  return Deno.readFile(desktop.path("witness.png"));
}

export async function centreOf(desktop: Desktop, app: Fixture, name: string): Promise<[number, number]> {
  const { match } = await desktop.cli.ok("find", ...app.scope, "--name", name, "--exact", "--last");
  const bounds: Box = match.bounds ?? (await desktop.cli.ok("get", match.ref_id, "--property", "bounds")).value;
  return [Math.round(bounds.x + bounds.width / 2), Math.round(bounds.y + bounds.height / 2)];
}
