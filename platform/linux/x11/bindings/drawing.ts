/** The core protocol's requests for fonts, pixmaps and images. */
import { type Box, boxWords, i16, pair, type Request, u32 } from "./wire.ts";
import { core, valueList, type Values } from "./xproto.ts";

const GC_VALUES = { foreground: 4, background: 8, font: 16384 };

export function OpenFont(id: number, name: string): Request {
  const tail = new TextEncoder().encode(name);
  return core("OpenFont", 45, 0, [id, tail.length], { tail });
}

/** Big-endian UCS-2, whatever the client's byte order. */
function char2b(text: string): Uint8Array {
  return Uint8Array.from(text.split("").flatMap((unit) => [unit.charCodeAt(0) >> 8, unit.charCodeAt(0) & 0xff]));
}

export function QueryTextExtents(
  font: number,
  text: string,
): Request<{ ascent: number; descent: number; width: number }> {
  return core("QueryTextExtents", 48, text.length % 2, [font], {
    tail: char2b(text),
    parse: (r) => ({ ascent: i16(r, 8), descent: i16(r, 10), width: u32(r, 16) }),
  });
}

export function CreatePixmap(id: number, drawable: number, depth: number, width: number, height: number): Request {
  return core("CreatePixmap", 53, depth, [id, drawable, pair(width, height)]);
}

export const FreePixmap = (pixmap: number): Request => core("FreePixmap", 54, 0, [pixmap]);

export function CreateGC(id: number, drawable: number, values: Values<typeof GC_VALUES>): Request {
  return core("CreateGC", 55, 0, [id, drawable, ...valueList(GC_VALUES, values)]);
}

export const FreeGC = (gc: number): Request => core("FreeGC", 60, 0, [gc]);

export function PolyFillRectangle(drawable: number, gc: number, boxes: readonly Box[]): Request {
  return core("PolyFillRectangle", 70, 0, [drawable, gc, ...boxes.flatMap(boxWords)]);
}

const ZPixmap = 2;
const ALL_PLANES = 0xffffffff;

export function GetImage(drawable: number, box: Box): Request<{ depth: number; data: Uint8Array }> {
  return core("GetImage", 73, ZPixmap, [drawable, ...boxWords(box), ALL_PLANES], {
    bulky: true,
    parse: (r) => ({ depth: r.getUint8(1), data: new Uint8Array(r.buffer, 32) }),
  });
}

/** At most 255 characters. */
export function ImageText16(drawable: number, gc: number, x: number, baseline: number, text: string): Request {
  return core("ImageText16", 77, text.length, [drawable, gc, pair(x, baseline)], { tail: char2b(text) });
}
