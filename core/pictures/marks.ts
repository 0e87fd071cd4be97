/** Ref numbers drawn on a picture. Pure. */
import type { Picture } from "../../platform/display.ts";
import { fromScreen, intersection, type Rect } from "../../platform/geometry.ts";
import { clipTo, type Colour, fill, imageRect } from "./paint.ts";

export interface Mark {
  number: number;
  box: Rect<"image">;
}

// deno-fmt-ignore
const DIGITS = [
  ".####. ..##.. .####. #####. ...##. ###### .####. ###### .####. .####.",
  "##..## .###.. ##..## ....## ..###. ##.... ##.... ....## ##..## ##..##",
  "##..## ..##.. ....## ....## .####. ##.... ##.... ...##. ##..## ##..##",
  "##..## ..##.. ....## ....## ##.##. #####. #####. ...##. ##..## ##..##",
  "##..## ..##.. ...##. .####. ##.##. ....## ##..## ..##.. .####. .#####",
  "##..## ..##.. ..##.. ....## ###### ....## ##..## ..##.. ##..## ....##",
  "##..## ..##.. .##... ....## ...##. ....## ##..## .##... ##..## ....##",
  "##..## ..##.. ##.... ....## ...##. ##..## ##..## .##... ##..## ....##",
  ".####. .####. ###### #####. ...##. .####. .####. .##... .####. .####.",
];
const ADVANCE = 7;
const MARGIN = 2;
const EDGE_OVERLAP = 5;
const WHITE: Colour = [255, 255, 255];
/** Neighbours differ, so that a number is plainly its box's. */
const COLOURS: readonly Colour[] = [[200, 20, 50], [20, 80, 200], [0, 115, 60], [130, 40, 170], [170, 80, 0]];

/** Where an element lies in a picture of its window, if it shows there. */
export function boxIn(
  picture: Picture,
  bounds: Rect<"screen"> | Rect<"window"> | undefined,
  windowWidth?: number,
): Rect<"image"> | undefined {
  if (bounds?.space === "screen") return picture.frame && clipTo(picture, fromScreen(bounds, picture.frame));
  if (!bounds || !windowWidth) return undefined;
  const scale = picture.width / windowWidth;
  return clipTo(picture, imageRect(bounds.x * scale, bounds.y * scale, bounds.width * scale, bounds.height * scale));
}

export function drawMarks(picture: Picture, marks: readonly Mark[]): void {
  const colourOf = (index: number): Colour => COLOURS[index % COLOURS.length]!;
  marks.forEach(({ box }, index) => outline(picture, box, colourOf(index)));
  const taken: Rect<"image">[] = [];
  marks.forEach(({ number, box }, index) => {
    const digits = [...String(number)].map(Number);
    const badge = placeBadge(picture, box, digits.length * ADVANCE - 1 + 2 * MARGIN, DIGITS.length + 2 * MARGIN, taken);
    taken.push(badge);
    fill(picture, badge, colourOf(index));
    digits.forEach((digit, place) => drawDigit(picture, digit, badge.x + MARGIN + place * ADVANCE, badge.y + MARGIN));
  });
}

/** The first free corner. Text starts at the left, so the right-hand ones hide the least. */
function placeBadge(
  picture: Picture,
  box: Rect<"image">,
  width: number,
  height: number,
  taken: readonly Rect<"image">[],
): Rect<"image"> {
  const [right, bottom] = [box.x + box.width - width, box.y + box.height - height];
  // A control with room for one line of text has no blank corner, so its number sits on its edge.
  const top = box.height < 2 * height ? box.y - height + EDGE_OVERLAP : box.y;
  const corners = [[right, top], [right, bottom], [box.x, top], [box.x, bottom], [right, bottom + height]] as const;
  const within = (value: number, most: number): number => Math.max(0, Math.min(value, most));
  const places = corners.map(([x, y]) =>
    imageRect(within(x, picture.width - width), within(y, picture.height - height), width, height)
  );
  return places.find((place) => !taken.some((other) => intersection(place, other))) ?? places[0]!;
}

function outline(picture: Picture, { x, y, width, height }: Rect<"image">, colour: Colour): void {
  for (const top of [y, y + height - 1]) fill(picture, imageRect(x, top, width, 1), colour);
  for (const left of [x, x + width - 1]) fill(picture, imageRect(left, y, 1, height), colour);
}

function drawDigit(picture: Picture, digit: number, x: number, y: number): void {
  DIGITS.forEach((line, row) => {
    for (const run of line.slice(digit * ADVANCE, (digit + 1) * ADVANCE).matchAll(/#+/g)) {
      fill(picture, imageRect(x + run.index, y + row, run[0].length, 1), WHITE);
    }
  });
}
