import type { Picture } from "../../display.ts";
import type { Point, Rect } from "../../geometry.ts";
import { imageRect, words } from "./pictures.ts";

const OPAQUE = 0xff000000;
const COLOUR = 0x00ffffff;
const MAX_LANDMARKS = 400;
const MIN_LANDMARKS = 24;
/** A caret, a hover effect or a spinner may differ between the two pictures. */
const MAX_MISSED_SHARE = 0.15;

/** The window itself within a picture that has its alpha: the shadow around it is translucent. */
export function opaqueArea(picture: Picture): Rect<"image"> | undefined {
  const pixels = words(picture);
  let [left, top, right, bottom] = [picture.width, picture.height, -1, -1];
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      if (pixels[y * picture.width + x]! < OPAQUE) continue;
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < top) top = y;
      bottom = y;
    }
  }
  return right < 0 ? undefined : imageRect(left, top, right - left + 1, bottom - top + 1);
}

interface Landmark {
  x: number;
  y: number;
  colour: number;
}

/** Opaque pixels that differ from the one to the left and the one above, so a shift either way breaks the match. */
function landmarks(picture: Picture): Landmark[] {
  const [pixels, { width }] = [words(picture), picture];
  const corners: number[] = [];
  for (let index = width + 1; index < pixels.length; index++) {
    const pixel = pixels[index]!;
    if (pixel >= OPAQUE && pixel !== pixels[index - 1] && pixel !== pixels[index - width]) corners.push(index);
  }
  const step = Math.ceil(corners.length / MAX_LANDMARKS);
  return corners.filter((_, position) => position % step === 0)
    .map((index) => ({ x: index % width, y: Math.floor(index / width), colour: pixels[index]! & COLOUR }));
}

/**
 * Every place where the screen shows this window, as the position of the window picture's corner. Exactly one place
 * proves where the window is. A featureless, covered or mostly off-screen window has none.
 */
export function placesOf(window: Picture, screen: Picture): Point<"image">[] {
  const marks = landmarks(window);
  if (marks.length < MIN_LANDMARKS) return [];
  const allowed = Math.floor(marks.length * MAX_MISSED_SHARE);
  const pixels = words(screen);
  // Each screen pixel votes for the positions that would put a landmark of its colour on it. A true position misses
  // at most `allowed` landmarks, so it gets a vote from any `allowed + 1` of them: the rarest are the cheapest.
  const counts = new Map(marks.map(({ colour }) => [colour, 0]));
  for (const pixel of pixels) {
    const count = counts.get(pixel & COLOUR);
    if (count !== undefined) counts.set(pixel & COLOUR, count + 1);
  }
  marks.sort((a, b) => counts.get(a.colour)! - counts.get(b.colour)!);
  const voters = new Map<number, Landmark[]>();
  for (const mark of marks.slice(0, allowed + 1)) voters.set(mark.colour, [...voters.get(mark.colour) ?? [], mark]);

  const shownAt = (left: number, top: number): boolean => {
    let missed = 0;
    return marks.every(({ x, y, colour }) => {
      const onScreen = left + x >= 0 && left + x < screen.width && top + y >= 0 && top + y < screen.height;
      return (onScreen && (pixels[(top + y) * screen.width + left + x]! & COLOUR) === colour) || ++missed <= allowed;
    });
  };
  const places = new Map<string, Point<"image">>();
  pixels.forEach((pixel, index) => {
    for (const mark of voters.get(pixel & COLOUR) ?? []) {
      const [x, y] = [index % screen.width - mark.x, Math.floor(index / screen.width) - mark.y];
      if (!places.has(`${x},${y}`) && shownAt(x, y)) places.set(`${x},${y}`, { space: "image", x, y });
    }
  });
  return [...places.values()];
}
