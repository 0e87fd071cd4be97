/** Bytes as Windows lays them out. Handles and addresses are bigints; x64 and arm64 share every layout. */
import { Buffer } from "node:buffer";

/** Zeroed, and outside the JavaScript heap, so that its address holds for as long as it is referenced. */
export function allocate(size: number): Buffer<ArrayBuffer> {
  return Buffer.from(new ArrayBuffer(size));
}

export function addressOf(bytes: Uint8Array<ArrayBuffer>): bigint {
  return Deno.UnsafePointer.value(Deno.UnsafePointer.of(bytes));
}

/** A window onto the OS's own memory, valid until that is freed. */
export function memoryAt(address: bigint, size: number): Buffer<ArrayBuffer> {
  if (address === 0n || size === 0) return allocate(0);
  return Buffer.from(Deno.UnsafePointerView.getArrayBuffer(Deno.UnsafePointer.create(address)!, size));
}

/** UTF-16 with a closing NUL. */
export function wide(text: string): Buffer<ArrayBuffer> {
  const bytes = allocate(text.length * 2 + 2);
  bytes.write(text, "utf16le");
  return bytes;
}

export function fromWide(bytes: Buffer): string {
  return bytes.toString("utf16le").split("\0", 1)[0]!;
}

/** The text that `fill` writes into a buffer of this many UTF-16 units. */
export function readWide(capacity: number, fill: (buffer: Buffer<ArrayBuffer>, capacity: number) => unknown): string {
  const buffer = allocate(capacity * 2);
  fill(buffer, capacity);
  return fromWide(buffer);
}

/** What `fill` writes through a pointer to a handle, an address or a smaller unsigned number. */
export function readOut(fill: (out: Buffer<ArrayBuffer>) => unknown): bigint {
  const out = allocate(8);
  fill(out);
  return out.readBigUInt64LE();
}

export function dword(value: number): Buffer<ArrayBuffer> {
  const bytes = allocate(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

export function guid(text: string): Buffer<ArrayBuffer> {
  const bytes = allocate(16);
  bytes.write(text.replaceAll("-", ""), "hex");
  bytes.subarray(0, 4).swap32();
  bytes.subarray(4, 8).swap16();
  return bytes;
}

/** Two signed 16-bit numbers in one message parameter. */
export function MAKELPARAM(low: number, high: number): bigint {
  return BigInt(((high & 0xffff) << 16 | low & 0xffff) >>> 0);
}

/** A POINT that is passed by value, which both architectures put in one register. */
export function pointValue({ x, y }: { x: number; y: number }): bigint {
  return BigInt.asUintN(32, BigInt(Math.floor(y))) << 32n | BigInt.asUintN(32, BigInt(Math.floor(x)));
}

/** A plain number is the size in bytes of an array of WCHAR. */
type FieldType = "u8" | "u16" | "i32" | "u32" | "usize" | number;
type Fields = Record<string, readonly [offset: number, type: FieldType]>;
type Values<F extends Fields> = {
  -readonly [Name in keyof F]: F[Name][1] extends "usize" ? bigint : F[Name][1] extends number ? string : number;
};

/** A C struct, with only the fields that we use. */
export class Struct<const F extends Fields> {
  constructor(readonly size: number, readonly fields: F) {}

  /** `cbSize`, where there is one, is filled in. */
  create(values: Partial<Values<F>> = {}): Buffer<ArrayBuffer> {
    const bytes = allocate(this.size);
    const all: Record<string, unknown> = { cbSize: this.size, ...values };
    for (const [name, [offset, type]] of Object.entries(this.fields)) {
      const value = all[name];
      if (typeof value === "string") bytes.write(value, offset, Number(type) - 2, "utf16le");
      else if (typeof value === "bigint") bytes.writeBigUInt64LE(BigInt.asUintN(64, value), offset);
      else if (typeof value !== "number") continue;
      else if (type === "u8") bytes.writeUInt8(value, offset);
      else if (type === "u16") bytes.writeUInt16LE(value, offset);
      else bytes.writeInt32LE(value | 0, offset);
    }
    return bytes;
  }

  read(bytes: Buffer): Values<F> {
    const field = (offset: number, type: FieldType): string | number | bigint => {
      if (typeof type === "number") return fromWide(bytes.subarray(offset, offset + type));
      if (type === "usize") return bytes.readBigUInt64LE(offset);
      if (type === "u8") return bytes.readUInt8(offset);
      if (type === "u16") return bytes.readUInt16LE(offset);
      return type === "i32" ? bytes.readInt32LE(offset) : bytes.readUInt32LE(offset);
    };
    const entries = Object.entries(this.fields).map(([name, [offset, type]]) => [name, field(offset, type)]);
    return Object.fromEntries(entries);
  }

  /** The struct as `fill` leaves it, or undefined when `fill` reports failure. */
  query(fill: (bytes: Buffer<ArrayBuffer>) => number | boolean, values?: Partial<Values<F>>): Values<F> | undefined {
    const bytes = this.create(values);
    return fill(bytes) ? this.read(bytes) : undefined;
  }
}
