import type { Picture } from "../display.ts";

/** A screenshot that arrived as a PNG file. */
export async function pictureFromPng(png: Uint8Array): Promise<Picture> {
  const { width, height, channels, depth, data } = (await import("fast-png")).decode(png);
  if (channels === 4 && data instanceof Uint8Array) return { width, height, order: "rgba", pixels: data };
  const pixels = new Uint8Array(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let colour = 0; colour < 3; colour++) {
      pixels[pixel * 4 + colour] = data[pixel * channels + (channels < 3 ? 0 : colour)]! >> (depth - 8);
    }
  }
  return { width, height, order: "rgba", pixels };
}
