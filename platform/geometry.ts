/**
 * - `screen`: the units that the OS aims the pointer in (pixels on X11 and Windows, points on macOS and Wayland).
 * - `window`: a toolkit's own units, from its window's corner.
 * - `image`: pixels of a captured picture.
 */
export type Space = "screen" | "window" | "image";

export interface Point<S extends Space = "screen"> {
  readonly space: S;
  readonly x: number;
  readonly y: number;
}

export interface Rect<S extends Space = "screen"> extends Point<S> {
  readonly width: number;
  readonly height: number;
}

/** Where a space lies on the screen. `scale` is screen units per unit of that space. */
export interface Frame<S extends Space> {
  readonly space: S;
  readonly origin: Point;
  readonly scale: number;
}

export function screenPoint(x: number, y: number): Point {
  return { space: "screen", x, y };
}

export function screenRect(x: number, y: number, width: number, height: number): Rect {
  return { space: "screen", x, y, width, height };
}

export function toScreen<S extends Space>(rect: Rect<S>, { origin, scale }: Frame<S>): Rect {
  return screenRect(origin.x + rect.x * scale, origin.y + rect.y * scale, rect.width * scale, rect.height * scale);
}

export function fromScreen<S extends Space>(area: Point | Rect, { space, origin, scale }: Frame<S>): Rect<S> {
  const { width, height } = "width" in area ? area : { width: 0, height: 0 };
  const [x, y] = [(area.x - origin.x) / scale, (area.y - origin.y) / scale];
  return { space, x, y, width: width / scale, height: height / scale };
}

export function centre<S extends Space>(rect: Rect<S>): Point<S> {
  return { space: rect.space, x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

export function isEmpty(rect: Rect<Space>): boolean {
  return rect.width <= 0 || rect.height <= 0;
}

export function contains<S extends Space>(rect: Rect<S>, { x, y }: Point<S>): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

/** The shared area, or undefined when there is none. */
export function intersection<S extends Space>(a: Rect<S>, b: Rect<S>): Rect<S> | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { space: a.space, x, y, width, height } : undefined;
}
