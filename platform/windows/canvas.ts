import type { Buffer } from "node:buffer";
import { DesktopError } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { gdi32 } from "./bindings/libraries.ts";
import { allocate, memoryAt } from "./bindings/memory.ts";
import { BITMAPINFOHEADER } from "./bindings/structs.ts";

/** Four bytes a pixel, blue first. A negative height puts the top row first. */
export function bitmapHeader(width: number, height: number): Buffer<ArrayBuffer> {
  return BITMAPINFOHEADER.create({
    biSize: BITMAPINFOHEADER.size,
    biWidth: width,
    biHeight: height,
    biPlanes: 1,
    biBitCount: 32,
  });
}

/** A bitmap in memory that GDI can draw on. */
export class Canvas implements Disposable {
  readonly dc: bigint;
  readonly #bitmap: bigint;
  readonly #bits = allocate(8);

  constructor(readonly width: number, readonly height: number) {
    this.#bitmap = gdi32().CreateDIBSection(0n, bitmapHeader(width, -height), win.DIB_RGB_COLORS, this.#bits, 0n, 0);
    if (this.#bitmap === 0n) throw new DesktopError("ACTION_FAILED", `Could not make a ${width} by ${height} bitmap`);
    this.dc = gdi32().CreateCompatibleDC(0n);
    gdi32().SelectObject(this.dc, this.#bitmap);
  }

  /** The bitmap's own memory, valid until it is disposed. */
  get pixels(): Buffer {
    gdi32().GdiFlush();
    return memoryAt(this.#bits.readBigUInt64LE(), this.width * this.height * 4);
  }

  [Symbol.dispose](): void {
    gdi32().DeleteDC(this.dc);
    gdi32().DeleteObject(this.#bitmap);
  }
}
