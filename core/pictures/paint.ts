/** Changing pictures. Pure. */
import type { Picture } from "../../platform/display.ts";
import { fromScreen, intersection, type Rect } from "../../platform/geometry.ts";

export type Colour = readonly [red: number, green: number, blue: number];

export function imageRect(x: number, y: number, width: number, height: number): Rect<"image"> {
  return { space: "image", x, y, width, height };
}

/** The whole pixels of the picture that this area touches. */
export function clipTo({ width, height }: Picture, area: Rect<"image">): Rect<"image"> | undefined {
  const [x, y] = [Math.floor(area.x), Math.floor(area.y)];
  const whole = imageRect(x, y, Math.ceil(area.x + area.width) - x, Math.ceil(area.y + area.height) - y);
  return intersection(whole, imageRect(0, 0, width, height));
}

export function fill(picture: Picture, area: Rect<"image">, colour: Colour): void {
  const box = clipTo(picture, area);
  if (!box) return;
  const pixel = picture.order === "rgba" ? colour : colour.toReversed();
  const row = Uint8Array.from({ length: box.width * 4 }, (_, at) => pixel[at % 4] ?? 0xff);
  for (let y = box.y; y < box.y + box.height; y++) picture.pixels.set(row, (y * picture.width + box.x) * 4);
}

/** Lays one capture over another from the same back end, where both say where they lie. */
export function overlay(picture: Picture, top: Picture): void {
  if (!picture.frame || top.frame?.scale !== picture.frame.scale || top.order !== picture.order) return;
  const corner = fromScreen(top.frame.origin, picture.frame);
  const [left, upper] = [Math.round(corner.x), Math.round(corner.y)];
  const box = clipTo(picture, imageRect(left, upper, top.width, top.height));
  for (let y = box?.y ?? 0; box && y < box.y + box.height; y++) {
    const from = ((y - upper) * top.width + box.x - left) * 4;
    picture.pixels.set(top.pixels.subarray(from, from + box.width * 4), (y * picture.width + box.x) * 4);
  }
}

/** No side is longer than `longest`. Each pixel is the mean of the area that it stands for, which keeps text legible. */
export function shrunk(picture: Picture, longest: number): Picture {
  const ratio = Math.max(picture.width, picture.height) / longest;
  if (ratio <= 1) return picture;
  const [width, height] = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side / ratio)));
  const narrow = squeezeAndTranspose(picture.pixels, picture.width, picture.height, width!);
  const pixels = squeezeAndTranspose(narrow, picture.height, width!, height!);
  const frame = picture.frame && { ...picture.frame, scale: picture.frame.scale * ratio };
  return { width: width!, height: height!, order: picture.order, pixels, frame };
}

/** Shortens each row and writes it as a column, so that doing it twice shrinks both sides. */
function squeezeAndTranspose(pixels: Uint8Array, length: number, rows: number, newLength: number): Uint8Array {
  const result = new Uint8Array(newLength * rows * 4);
  const ratio = length / newLength;
  for (let row = 0; row < rows; row++) {
    for (let index = 0; index < newLength; index++) {
      const start = index * ratio;
      const end = Math.min(start + ratio, length);
      let first = 0.5, second = 0.5, third = 0.5;
      for (let source = Math.floor(start); source < end; source++) {
        const weight = (Math.min(source + 1, end) - Math.max(source, start)) / ratio;
        const from = (row * length + source) * 4;
        first += pixels[from]! * weight;
        second += pixels[from + 1]! * weight;
        third += pixels[from + 2]! * weight;
      }
      const to = (index * rows + row) * 4;
      result[to] = first;
      result[to + 1] = second;
      result[to + 2] = third;
    }
  }
  return result;
}
