import { cString } from "./library.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Builds C structures that point at each other, and keeps them alive until it is disposed of. */
export class Arena implements Disposable {
  private readonly held: unknown[] = [];

  address(memory: Bytes | BigUint64Array<ArrayBuffer>): bigint {
    this.held.push(memory);
    return addressOf(Deno.UnsafePointer.of(memory));
  }

  string(text: string): bigint {
    return this.address(cString(text));
  }

  /** A structure or array whose members each take, or are padded to, eight bytes. */
  words(values: readonly bigint[]): bigint {
    const memory = new BigUint64Array(new ArrayBuffer(Math.max(values.length, 1) * 8));
    memory.set(values);
    return this.address(memory);
  }

  [Symbol.dispose](): void {
    this.held.length = 0;
  }
}

export function addressOf(pointer: Deno.PointerValue): bigint {
  return BigInt(Deno.UnsafePointer.value(pointer));
}

export function viewOf(pointer: Deno.PointerValue): Deno.UnsafePointerView {
  return new Deno.UnsafePointerView(pointer!);
}

export function copyOf(pointer: Deno.PointerValue, length: number, offset = 0): Bytes {
  const bytes = new Uint8Array(length);
  if (length > 0) viewOf(pointer).copyInto(bytes, offset);
  return bytes;
}
