import type { Picture } from "../../display.ts";
import type { Point, Rect } from "../../geometry.ts";
import { imageRect, words } from "./pictures.ts";

const OPAQUE = 0xff000000;
const COLOUR = 0x00ffffff;
const MAX_LANDMARKS = 400;
const MIN_LANDMARKS = 24;
/** More than can lie close together, so the search may stop there. */
const MAX_PLACES = 100;
/** A caret, a hover effect or a spinner may differ between the two pictures. */
const MAX_MISSED_SHARE = 0.15;
/** Flat spots pin a window less tightly than single pixels do, so fewer of them may be missed. */
const MAX_MISSED_FLAT_SHARE = 0.05;
/** Resampling blurs an edge over this many screen pixels, and leaves a place uncertain by about as many each way. */
const BLUR = 2;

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

function spread(picture: Picture, indexes: readonly number[], ratio: number): Landmark[] {
  const [pixels, step] = [words(picture), Math.ceil(indexes.length / MAX_LANDMARKS)];
  const scaled = (position: number): number => Math.floor((position + 0.5) * ratio);
  return indexes.filter((_, position) => position % step === 0).map((index) => ({
    x: scaled(index % picture.width),
    y: scaled(Math.floor(index / picture.width)),
    colour: pixels[index]! & COLOUR,
  }));
}

/** Opaque pixels at the top left or bottom right of a patch of colour, so that a shift any way breaks the match. */
function corners(picture: Picture): number[] {
  const [pixels, { width }] = [words(picture), picture];
  const found: number[] = [];
  const ends = (index: number, way: number): boolean =>
    pixels[index] !== pixels[index + way] && pixels[index] !== pixels[index + way * width];
  for (let index = width + 1; index < pixels.length - width - 1; index++) {
    if (pixels[index]! >= OPAQUE && (ends(index, -1) || ends(index, 1))) found.push(index);
  }
  return found;
}

/** Opaque pixels that lie just `reach` from the nearest change of colour, and so keep theirs when resampled. */
function flatSpots(picture: Picture, reach: number): number[] {
  const [pixels, { width }] = [words(picture), picture];
  const distances = new Uint8Array(pixels.length);
  const [first, last] = [width + 1, pixels.length - width - 2];
  const nearest = (index: number, step: number): number => {
    let least = reach;
    for (const other of [index + step, index + step * (width - 1), index + step * width, index + step * (width + 1)]) {
      least = Math.min(least, pixels[other] === pixels[index] ? distances[other]! : -1);
    }
    return least + 1;
  };
  for (let index = first; index <= last; index++) distances[index] = nearest(index, -1);
  const found: number[] = [];
  for (let index = last; index >= first; index--) {
    distances[index] = Math.min(distances[index]!, nearest(index, 1));
    if (distances[index] === reach && pixels[index]! >= OPAQUE) found.push(index);
  }
  return found;
}

function placesOf(marks: Landmark[], missedShare: number, screen: Picture): Point<"image">[] {
  if (marks.length < MIN_LANDMARKS) return [];
  const allowed = Math.floor(marks.length * missedShare);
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
    for (const { x, y, colour } of marks) {
      const onScreen = left + x >= 0 && left + x < screen.width && top + y >= 0 && top + y < screen.height;
      const seen = onScreen && (pixels[(top + y) * screen.width + left + x]! & COLOUR) === colour;
      if (!seen && ++missed > allowed) return false;
    }
    return true;
  };
  const tried = new Uint8Array(pixels.length * 4);
  const places: Point<"image">[] = [];
  for (let index = 0; index < pixels.length && places.length < MAX_PLACES; index++) {
    for (const mark of voters.get(pixels[index]! & COLOUR) ?? []) {
      const [x, y] = [index % screen.width - mark.x, Math.floor(index / screen.width) - mark.y];
      const slot = (y + screen.height) * screen.width * 2 + x + screen.width;
      if (!tried[slot] && shownAt(x, y)) places.push({ space: "image", x, y });
      tried[slot] = 1;
    }
  }
  return places;
}

/**
 * Where the screen shows this window, as the position of the window picture's corner. `ratio` is screen pixels per
 * pixel of that picture. Undefined for a window that is featureless, covered, mostly off screen or shown twice.
 */
export function placeOf(window: Picture, screen: Picture, ratio: number): Point<"image"> | undefined {
  const places = ratio === 1
    ? placesOf(spread(window, corners(window), 1), MAX_MISSED_SHARE, screen)
    : placesOf(spread(window, flatSpots(window, Math.ceil(BLUR / ratio)), ratio), MAX_MISSED_FLAT_SHARE, screen);
  const middle = (axis: "x" | "y"): number | undefined => {
    const values = places.map((place) => place[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return most - least <= (ratio === 1 ? 0 : BLUR * 3) ? (least + most) / 2 : undefined;
  };
  const [x, y] = places.length > 0 ? [middle("x"), middle("y")] : [];
  return x === undefined || y === undefined ? undefined : { space: "image", x, y };
}
