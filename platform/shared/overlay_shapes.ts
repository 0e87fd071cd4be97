import type { OverlayScene, Sprite } from "../display.ts";
import type { Point, Rect } from "../geometry.ts";

export type Box = Omit<Rect, "space">;

/** One patch of flat colour, in screen pixels. */
export interface Patch {
  colour: number;
  boxes: Box[];
  /** Written on a patch that is a single box. */
  caption?: { text: string; colour: number; x: number; baseline: number };
}

export interface TextSize {
  width: number;
  ascent: number;
  descent: number;
}

type Outline = readonly (readonly [number, number])[];

const ARROW_RIM: Outline = [[-1, -2], [20, 14], [11, 16], [5, 24]];
const ARROW_FILL: Outline = [[1.4, 2], [15.4, 12.8], [9.7, 14.2], [5.8, 19.6]];
const BORDER = 3;
const PADDING = { x: 7, y: 3 };
const RIPPLE = { inner: 13, outer: 16 };
const LABEL_FROM_CURSOR = { x: 18, y: 22 };

/** From the bottom up. */
export function patchesOf(scene: OverlayScene, text: TextSize, screen: Box): Patch[] {
  const { style: { size, ...colours }, highlight, cursor, label } = scene;
  const [accent, fill, rim] = [colours.accent, colours.fill, colours.rim].map((hex) => parseInt(hex.slice(1), 16));
  const patches: Patch[] = [];
  const plate = { width: text.width + 2 * PADDING.x, height: text.ascent + text.descent + 2 * PADDING.y };
  const addLabel = (x: number, y: number): void => {
    const box = { ...plate, x: clamp(x, screen.width - plate.width), y: clamp(y, screen.height - plate.height) };
    const caption = { text: label, colour: inkOn(accent!), x: PADDING.x, baseline: PADDING.y + text.ascent };
    if (label) patches.push({ colour: accent!, boxes: [box], caption });
  };
  if (highlight) {
    const [left, top] = [clamp(highlight.x - BORDER, screen.width), clamp(highlight.y - BORDER, screen.height)];
    const right = clamp(highlight.x + highlight.width + BORDER, screen.width);
    const bottom = clamp(highlight.y + highlight.height + BORDER, screen.height);
    const [width, height] = [right - left, bottom - top];
    const across = [top, bottom - BORDER].map((y) => ({ x: left, y, width, height: BORDER }));
    const down = [left, right - BORDER].map((x) => ({ x, y: top, width: BORDER, height }));
    if (width > 0 && height > 0) patches.push({ colour: accent!, boxes: [...across, ...down] });
    // Below the window, where it hides neither the title nor the window's buttons.
    if (!cursor) addLabel(left, bottom - BORDER);
  }
  if (cursor) {
    if (scene.ripple) patches.push({ colour: accent!, boxes: ring(cursor, RIPPLE.inner * size, RIPPLE.outer * size) });
    if (scene.sprite) patches.push(...spritePatches(scene.sprite, cursor, size));
    else {
      patches.push({ colour: rim!, boxes: polygon(cursor, ARROW_RIM, size) });
      patches.push({ colour: fill!, boxes: polygon(cursor, ARROW_FILL, size) });
    }
    addLabel(cursor.x + LABEL_FROM_CURSOR.x * size, cursor.y + LABEL_FROM_CURSOR.y * size);
  }
  return patches;
}

export function spritePatches(sprite: Sprite, origin: Point, size: number): Patch[] {
  const [across, down] = [
    (x: number) => Math.round(origin.x + x * size),
    (y: number) => Math.round(origin.y + y * size),
  ];
  return sprite.map(({ colour, runs }) => ({
    colour,
    boxes: runs
      .map(({ x, y, width }) => ({
        x: across(x),
        y: down(y),
        width: across(x + width) - across(x),
        height: down(y + 1) - down(y),
      }))
      .filter(({ width, height }) => width > 0 && height > 0),
  })).filter(({ boxes }) => boxes.length > 0);
}

export function boundsOf(boxes: readonly Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - x;
  return { x, y, width, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

function polygon(origin: Point, outline: Outline, size: number): Box[] {
  const corners = outline.map(([x, y]) => [x * size, y * size] as const);
  const heights = corners.map(([, y]) => y);
  return rows(origin, Math.min(...heights), Math.max(...heights), (y) =>
    corners.flatMap(([x1, y1], index) => {
      const [x2, y2] = corners[(index + 1) % corners.length]!;
      return (y1 <= y) === (y2 <= y) ? [] : [x1 + (x2 - x1) * (y - y1) / (y2 - y1)];
    }));
}

function ring(origin: Point, inner: number, outer: number): Box[] {
  return rows(
    origin,
    -outer,
    outer,
    (y) =>
      [inner, outer].filter((radius) => radius > Math.abs(y)).flatMap((radius) => {
        const half = Math.sqrt(radius ** 2 - y ** 2);
        return [-half, half];
      }),
  );
}

/** Fills between pairs of the points at which each row of pixels crosses an outline. */
function rows(origin: Point, top: number, bottom: number, crossings: (y: number) => number[]): Box[] {
  const boxes: Box[] = [];
  for (let y = Math.floor(top); y < bottom; y++) {
    const edges = crossings(y + 0.5).map((x) => Math.round(origin.x + x)).sort((a, b) => a - b);
    for (let index = 0; index + 1 < edges.length; index += 2) {
      boxes.push({
        x: edges[index]!,
        y: Math.round(origin.y) + y,
        width: edges[index + 1]! - edges[index]!,
        height: 1,
      });
    }
  }
  return boxes.filter((box) => box.width > 0);
}

function inkOn(colour: number): number {
  const luma = 0.299 * (colour >> 16) + 0.587 * (colour >> 8 & 0xff) + 0.114 * (colour & 0xff);
  return luma > 128 ? 0x000000 : 0xffffff;
}

function clamp(value: number, most: number): number {
  return Math.round(Math.max(0, Math.min(value, most)));
}
