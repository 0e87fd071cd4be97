import type { Picture } from "./display.ts";

/** A screenshot that another program has encoded: colour or grey, at 8 or 16 bits. */
export async function decodePicture(png: Uint8Array): Promise<Picture> {
  const { width, height, channels, depth, data } = (await import("fast-png")).decode(png);
  const pixels = new Uint8Array(width * height * 4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let colour = 0; colour < 3; colour++) {
      pixels[pixel * 4 + colour] = data[pixel * channels + (channels < 3 ? 0 : colour)]! >> (depth - 8);
    }
  }
  return { width, height, order: "rgba", pixels };
}
