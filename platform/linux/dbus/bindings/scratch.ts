import { cString } from "../../bindings/library.ts";
import { SIZEOF_DBUS_MESSAGE_ITER } from "./libdbus.ts";

const SHORT_TEXT_BYTES = 4096;
const encoder = new TextEncoder();

function addressOf(bytes: Uint8Array<ArrayBuffer>): bigint {
  return BigInt(Deno.UnsafePointer.value(Deno.UnsafePointer.of(bytes)));
}

/** Memory that libdbus reads and writes during one synchronous call, allocated once. */
class Scratch {
  private readonly iterators: { memory: ArrayBuffer; pointer: Deno.PointerValue }[] = [];
  /** One basic value. */
  readonly value = new DataView(new ArrayBuffer(8));
  readonly valuePointer = Deno.UnsafePointer.of(new Uint8Array(this.value.buffer));
  private readonly valueView = new Deno.UnsafePointerView(this.valuePointer!);
  /** What `value` points to, kept from the garbage collector. */
  private pointee: Uint8Array | undefined;

  private readonly shortText = new Uint8Array(SHORT_TEXT_BYTES);
  private readonly shortTextAddress = addressOf(this.shortText);

  /** A C string that lasts until the next is asked for. */
  text(text: string): Uint8Array<ArrayBuffer> {
    // A UTF-16 unit takes three bytes at most.
    if (text.length * 3 >= SHORT_TEXT_BYTES) return cString(text);
    this.shortText[encoder.encodeInto(text, this.shortText).written] = 0;
    return this.shortText;
  }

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
    this.value.setBigUint64(0, bytes === this.shortText ? this.shortTextAddress : addressOf(bytes), true);
  }
}

let shared: Scratch | undefined;

export function scratch(): Scratch {
  return shared ??= new Scratch();
}
