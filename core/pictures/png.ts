import { Buffer } from "node:buffer";
import { promisify } from "node:util";
import zlib from "node:zlib";
import type { Picture } from "../../platform/display.ts";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const EIGHT_BIT_RGB = [8, 2, 0, 0, 0];
const FILTER_UP = 2;
/** Screens are mostly flat colour, on which higher levels cost several times as much and save little. */
const DEFLATE_LEVEL = 2;
/** A chunk's length, type and checksum. */
const CHUNK_OVERHEAD = 12;

export interface Size {
  width: number;
  height: number;
}

/** Uses the runtime's zlib, off the event loop. fast-png deflates in JavaScript, which would stall every other call. */
export async function encodePng(picture: Picture): Promise<Buffer> {
  const header = Buffer.concat([uint32(picture.width), uint32(picture.height), Buffer.from(EIGHT_BIT_RGB)]);
  const data = await promisify(zlib.deflate)(filteredRows(picture), { level: DEFLATE_LEVEL, chunkSize: 1 << 20 });
  return Buffer.concat([
    SIGNATURE,
    ...chunk("IHDR", header),
    ...chunk("IDAT", data),
    ...chunk("IEND", Buffer.alloc(0)),
  ]);
}

export function startsLikePng(bytes: Uint8Array): boolean {
  return SIGNATURE.equals(bytes.subarray(0, SIGNATURE.length));
}

/** Undefined unless the bytes are a whole, undamaged PNG. */
export function sizeOfPng(bytes: Uint8Array): Size | undefined {
  const png = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const types: string[] = [];
  for (let at = SIGNATURE.length; startsLikePng(png) && at + CHUNK_OVERHEAD <= png.length;) {
    const end = at + CHUNK_OVERHEAD + png.readUInt32BE(at);
    if (end > png.length || zlib.crc32(png.subarray(at + 4, end - 4)) !== png.readUInt32BE(end - 4)) return undefined;
    types.push(png.toString("latin1", at + 4, at + 8));
    if (types.at(-1) === "IEND") break;
    at = end;
  }
  if (types[0] !== "IHDR" || !types.includes("IDAT") || types.at(-1) !== "IEND") return undefined;
  return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

function filteredRows({ width, height, order, pixels }: Picture): Uint8Array {
  const [red, blue] = order === "rgba" ? [0, 2] : [2, 0];
  const rows = new Uint8Array(height * (1 + width * 3));
  const stride = width * 4;
  let above: Uint8Array = new Uint8Array(stride);
  for (let y = 0, to = 0; y < height; y++) {
    const row = pixels.subarray(y * stride, (y + 1) * stride);
    rows[to++] = FILTER_UP;
    for (let from = 0; from < stride; from += 4) {
      rows[to++] = row[from + red]! - above[from + red]!;
      rows[to++] = row[from + 1]! - above[from + 1]!;
      rows[to++] = row[from + blue]! - above[from + blue]!;
    }
    above = row;
  }
  return rows;
}

function chunk(type: string, data: Buffer): Buffer[] {
  const body = Buffer.concat([Buffer.from(type, "latin1"), data]);
  return [uint32(data.length), body, uint32(zlib.crc32(body))];
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
