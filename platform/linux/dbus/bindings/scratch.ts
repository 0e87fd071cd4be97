import { SIZEOF_DBUS_MESSAGE_ITER } from "./libdbus.ts";

/** Memory that libdbus reads and writes during one synchronous call, allocated once. */
class Scratch {
  private readonly iterators: { memory: ArrayBuffer; pointer: Deno.PointerValue }[] = [];
  /** One basic value. */
  readonly value = new DataView(new ArrayBuffer(8));
  readonly valuePointer = Deno.UnsafePointer.of(new Uint8Array(this.value.buffer));
  private readonly valueView = new Deno.UnsafePointerView(this.valuePointer!);
  /** What `value` points to, kept from the garbage collector. */
  private pointee: Uint8Array | undefined;

  iterator(depth: number): Deno.PointerValue {
    if (!this.iterators[depth]) {
      const memory = new ArrayBuffer(SIZEOF_DBUS_MESSAGE_ITER);
      this.iterators[depth] = { memory, pointer: Deno.UnsafePointer.of(new Uint8Array(memory)) };
    }
    return this.iterators[depth].pointer;
  }

  pointerInValue(): Deno.PointerValue {
    return this.valueView.getPointer();
  }

  pointValueAt(bytes: Uint8Array<ArrayBuffer>): void {
    this.pointee = bytes;
    this.value.setBigUint64(0, BigInt(Deno.UnsafePointer.value(Deno.UnsafePointer.of(bytes))), true);
  }
}

let shared: Scratch | undefined;

export function scratch(): Scratch {
  return shared ??= new Scratch();
}
