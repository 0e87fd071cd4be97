import type { Sprite } from "../../platform/display.ts";
import { invalidArgs } from "../../platform/errors.ts";
import { readPng } from "./files.ts";

const MAX_SIDE = 128;
/** On X11 each colour is a window. */
const MAX_COLOURS = 16;

/** Each pixel as 0xrrggbb, or undefined where it is more clear than not. */
async function coloursOf(png: Uint8Array): Promise<(number | undefined)[]> {
  const { decode, convertIndexedToRgb } = await import("fast-png");
  const image = decode(png);
  const data = image.palette ? convertIndexedToRgb(image) : image.data;
  const [count, depth] = [image.width * image.height, image.palette ? 8 : image.depth];
  if (depth < 8) throw invalidArgs("A grey cursor needs 8 bits a pixel");
  const channels = data.length / count;
  return Array.from({ length: count }, (_, pixel) => {
    const at = (channel: number): number => data[pixel * channels + channel]! >> (depth - 8);
    if (channels % 2 === 0 && at(channels - 1) < 128) return undefined;
    return channels < 3 ? at(0) * 0x010101 : at(0) << 16 | at(1) << 8 | at(2);
  });
}

function distance(a: number, b: number): number {
  return Math.hypot(...[16, 8, 0].map((shift) => (a >> shift & 0xff) - (b >> shift & 0xff)));
}

/** A cursor from a PNG file, in its commonest colours. `hotspot` is "x,y". */
export async function readSprite(path: string, hotspot = "0,0"): Promise<Sprite> {
  const { png, width, height } = await readPng(path);
  if (Math.max(width, height) > MAX_SIDE) throw invalidArgs(`${path} is larger than ${MAX_SIDE} by ${MAX_SIDE} pixels`);
  const [left, top] = hotspot.split(",").map(Number) as [number, number];
  if (left >= width || top >= height) throw invalidArgs(`The hotspot ${hotspot} lies outside ${path}`);
  const colours = await coloursOf(png);
  const shades = Map.groupBy(colours.filter((colour) => colour !== undefined), (colour) => colour & 0xe0e0e0);
  const sprite: Sprite = [...shades.values()].sort((a, b) => b.length - a.length).slice(0, MAX_COLOURS)
    .map((shade) => ({ colour: shade[0]!, runs: [] }));
  colours.forEach((colour, pixel) => {
    if (colour === undefined) return;
    const { runs } = sprite.reduce((a, b) => distance(b.colour, colour) < distance(a.colour, colour) ? b : a);
    const [x, y, last] = [pixel % width - left, Math.floor(pixel / width) - top, runs.at(-1)];
    if (last?.y === y && last.x + last.width === x) last.width++;
    else runs.push({ x, y, width: 1 });
  });
  return sprite;
}
