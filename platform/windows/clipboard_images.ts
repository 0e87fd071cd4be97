/** Between PNG and the bitmaps that most Windows apps copy and paste. */
import { Buffer } from "node:buffer";
import { convertIndexedToRgb, decode, encode } from "fast-png";
import * as win from "./bindings/constants.ts";
import { gdi32 } from "./bindings/libraries.ts";
import { allocate } from "./bindings/memory.ts";
import { BITMAP } from "./bindings/structs.ts";
import { bitmapHeader, Canvas } from "./canvas.ts";

export function pngFromBitmap(bitmap: bigint): Uint8Array | undefined {
  const size = BITMAP.query((out) => gdi32().GetObjectW(bitmap, out.length, out));
  if (!size) return undefined;
  const { bmWidth: width, bmHeight: height } = size;
  using reference = new Canvas(1, 1);
  const bgra = allocate(width * height * 4);
  if (!gdi32().GetDIBits(reference.dc, bitmap, 0, height, bgra, bitmapHeader(width, -height), win.DIB_RGB_COLORS)) {
    return undefined;
  }
  const data = new Uint8Array(width * height * 3).map((_, index) => bgra[Math.floor(index / 3) * 4 + 2 - index % 3]!);
  return encode({ width, height, data, channels: 3 });
}

/** A CF_DIB, bottom row first and laid over white. Undefined for a grey PNG of under 8 bits a pixel. */
export function dibFromPng(png: Uint8Array): Uint8Array | undefined {
  const image = decode(png);
  const { width, height, palette, depth } = image;
  if (!palette && depth < 8) return undefined;
  const [samples, full] = palette ? [convertIndexedToRgb(image), 255] : [image.data, 2 ** depth - 1];
  const channels = samples.length / (width * height);
  const pixels = Buffer.alloc(width * height * 4, 0xff);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const sample = (channel: number): number => samples[pixel * channels + channel]! / full;
    const alpha = channels % 2 === 0 ? sample(channels - 1) : 1;
    const at = ((height - 1 - Math.floor(pixel / width)) * width + pixel % width) * 4;
    for (let colour = 0; colour < 3; colour++) {
      pixels[at + 2 - colour] = Math.round((sample(channels < 3 ? 0 : colour) * alpha + 1 - alpha) * 255);
    }
  }
  return Buffer.concat([bitmapHeader(width, height), pixels]);
}
