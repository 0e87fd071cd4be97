import type { Picture } from "../../display.ts";
import { fromScreen, intersection, type Rect, screenPoint, toScreen } from "../../geometry.ts";

/** Pixels as a compositor hands them over: rows may be padded. */
export interface Raster extends Omit<Picture, "frame"> {
  stride: number;
}

export function imageRect(x: number, y: number, width: number, height: number): Rect<"image"> {
  return { space: "image", x, y, width, height };
}

/** A copy of `area`, or of all of it, with no padding. */
export function cut(source: Picture | Raster, area = imageRect(0, 0, source.width, source.height)): Picture {
  const stride = "stride" in source ? source.stride : source.width * 4;
  const { width, height } = area;
  const pixels = new Uint8Array(width * height * 4);
  for (let row = 0; row < height; row++) {
    const start = (area.y + row) * stride + area.x * 4;
    pixels.set(source.pixels.subarray(start, start + width * 4), row * width * 4);
  }
  return { width, height, order: source.order, pixels };
}

/** The picture, known to show exactly `bounds`. */
export function placed(picture: Picture, bounds: Rect): Picture {
  const origin = screenPoint(bounds.x, bounds.y);
  return { ...picture, frame: { space: "image", origin, scale: bounds.width / picture.width } };
}

/** The part of a placed picture that shows `bounds`, or undefined when it shows none of it. */
export function cutScreenArea(picture: Picture, bounds: Rect): Picture | undefined {
  const { x, y, width, height } = fromScreen(bounds, picture.frame!);
  const wanted = imageRect(Math.round(x), Math.round(y), Math.round(width), Math.round(height));
  const area = intersection(wanted, imageRect(0, 0, picture.width, picture.height));
  return area && placed(cut(picture, area), toScreen(area, picture.frame!));
}

export function words({ pixels }: Picture): Uint32Array {
  return new Uint32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
}

/** Swaps the axes first if `transpose`, then mirrors the result. Together these give every output transform. */
export function reorient(picture: Picture, turn: { transpose: boolean; mirrorX: boolean; mirrorY: boolean }): Picture {
  if (!turn.transpose && !turn.mirrorX && !turn.mirrorY) return picture;
  const [width, height] = turn.transpose ? [picture.height, picture.width] : [picture.width, picture.height];
  const [from, to] = [words(picture), new Uint32Array(width * height)];
  for (let y = 0; y < height; y++) {
    const v = turn.mirrorY ? height - 1 - y : y;
    for (let x = 0; x < width; x++) {
      const u = turn.mirrorX ? width - 1 - x : x;
      to[y * width + x] = from[turn.transpose ? u * picture.width + v : v * picture.width + u]!;
    }
  }
  return { width, height, order: picture.order, pixels: new Uint8Array(to.buffer) };
}
