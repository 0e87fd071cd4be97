import { libc, POLLOUT } from "../../bindings/libc.ts";
import { cString, lazyLibrary } from "../../bindings/library.ts";

const libxcb = lazyLibrary("libxcb.so.1", "libxcb1", {
  xcb_connect: { parameters: ["buffer", "buffer"], result: "pointer", nonblocking: true },
  xcb_disconnect: { parameters: ["pointer"], result: "void" },
  xcb_connection_has_error: { parameters: ["pointer"], result: "i32" },
  xcb_get_file_descriptor: { parameters: ["pointer"], result: "i32" },
  xcb_get_setup: { parameters: ["pointer"], result: "pointer" },
  xcb_generate_id: { parameters: ["pointer"], result: "u32" },
  xcb_send_request: { parameters: ["pointer", "i32", "buffer", "buffer"], result: "u32" },
  xcb_flush: { parameters: ["pointer"], result: "i32" },
  xcb_poll_for_reply: { parameters: ["pointer", "u32", "buffer", "buffer"], result: "i32" },
  xcb_wait_for_reply: { parameters: ["pointer", "u32", "buffer"], result: "pointer", nonblocking: true },
  xcb_poll_for_event: { parameters: ["pointer"], result: "pointer" },
  xcb_poll_for_queued_event: { parameters: ["pointer"], result: "pointer" },
});

const XCB_REQUEST_CHECKED = 1;
const XCB_REQUEST_RAW = 2;
const SHUT_RDWR = 2;
const PACKET_BYTES = 32;

type Library = ReturnType<typeof libxcb>;

export interface Screen {
  number: number;
  root: number;
  depth: number;
}

/** A reply, or nothing for a request that has none, or the code of the error that it caused. */
export type Outcome = { reply: DataView } | { errorCode: number };

const NO_REPLY: Outcome = { reply: new DataView(new ArrayBuffer(0)) };

/** An `xcb_connection_t`. Requests and replies are bytes, so no extension needs a library of its own. */
export class Xcb {
  readonly fd: number;
  readonly screen: Screen;
  private readonly ids: { base: number; mask: number };
  // xcb_send_request uses the two iovecs before the one that it is given.
  private readonly iovecs = new BigUint64Array(new ArrayBuffer(48));
  private readonly ourIovec = this.iovecs.subarray(4);
  /** xcb_protocol_request_t: count, ext, opcode, isvoid. */
  private readonly protocolRequest = new Uint8Array(new ArrayBuffer(24));
  private readonly replyOut = new BigUint64Array(new ArrayBuffer(8));
  private readonly errorOut = new BigUint64Array(new ArrayBuffer(8));

  private constructor(private readonly lib: Library, private readonly connection: Deno.PointerValue, screen: number) {
    this.fd = lib.xcb_get_file_descriptor(connection);
    const setup = new Deno.UnsafePointerView(lib.xcb_get_setup(connection)!);
    this.screen = readScreen(setup, screen);
    this.ids = { base: setup.getUint32(12), mask: setup.getUint32(16) };
    this.protocolRequest[0] = 1;
  }

  /** Undefined when the server is not there or turns us away. */
  static async connect(display: string): Promise<Xcb | undefined> {
    const lib = libxcb();
    const screen = new Int32Array(new ArrayBuffer(4));
    const connection = await lib.xcb_connect(cString(display), screen);
    if (!lib.xcb_connection_has_error(connection)) return new Xcb(lib, connection, screen[0]!);
    lib.xcb_disconnect(connection);
  }

  get broken(): boolean {
    return this.lib.xcb_connection_has_error(this.connection) !== 0;
  }

  get writable(): boolean {
    return libc().poll(new Int32Array([this.fd, POLLOUT]), 1, 0) > 0;
  }

  generateId(): number {
    return this.lib.xcb_generate_id(this.connection);
  }

  /** Whether this connection made that resource. */
  owns(id: number): boolean {
    return (id & ~this.ids.mask) === this.ids.base;
  }

  /** Gives the request's sequence number. */
  send(request: Uint8Array, hasReply: boolean): number {
    this.ourIovec[0] = BigInt(Deno.UnsafePointer.value(Deno.UnsafePointer.of(request as Uint8Array<ArrayBuffer>)));
    this.ourIovec[1] = BigInt(request.length);
    this.protocolRequest[17] = hasReply ? 0 : 1;
    const flags = XCB_REQUEST_CHECKED | XCB_REQUEST_RAW;
    return this.lib.xcb_send_request(this.connection, flags, this.ourIovec, this.protocolRequest);
  }

  flush(): void {
    this.lib.xcb_flush(this.connection);
  }

  pollForReply(sequence: number): Outcome | undefined {
    if (!this.lib.xcb_poll_for_reply(this.connection, sequence, this.replyOut, this.errorOut)) return undefined;
    return this.outcome(Deno.UnsafePointer.create(this.replyOut[0]!));
  }

  /** Waits on another thread. Nothing but `shutdown` may be called meanwhile, since libxcb holds its lock. */
  async waitForReply(sequence: number): Promise<Outcome> {
    return this.outcome(await this.lib.xcb_wait_for_reply(this.connection, sequence, this.errorOut));
  }

  pollForEvent(from: "socket" | "queue"): DataView | undefined {
    const poll = from === "socket" ? this.lib.xcb_poll_for_event : this.lib.xcb_poll_for_queued_event;
    const event = poll(this.connection);
    return event ? this.take(event, PACKET_BYTES) : undefined;
  }

  /** Wakes every thread that waits on the socket. */
  shutdown(): void {
    libc().shutdown(this.fd, SHUT_RDWR);
  }

  disconnect(): void {
    this.lib.xcb_disconnect(this.connection);
  }

  private outcome(reply: Deno.PointerValue): Outcome {
    if (reply) return { reply: this.take(reply, PACKET_BYTES + 4 * new Deno.UnsafePointerView(reply).getUint32(4)) };
    const error = Deno.UnsafePointer.create(this.errorOut[0]!);
    return error ? { errorCode: this.take(error, PACKET_BYTES).getUint8(1) } : NO_REPLY;
  }

  private take(pointer: Deno.PointerObject, length: number): DataView {
    const bytes = new Uint8Array(new ArrayBuffer(length));
    Deno.UnsafePointerView.copyInto(pointer, bytes);
    libc().free(pointer);
    return new DataView(bytes.buffer);
  }
}

/** Walks xcb_setup_t: the vendor's name, the pixmap formats, then each screen with its depths and their visuals. */
function readScreen(setup: Deno.UnsafePointerView, number: number): Screen {
  let at = 40 + ((setup.getUint16(24) + 3) & ~3) + 8 * setup.getUint8(29);
  for (let skipped = 0; skipped < number; skipped++) {
    let depths = setup.getUint8(at + 39);
    for (at += 40; depths > 0; depths--) at += 8 + 24 * setup.getUint16(at + 2);
  }
  return { number, root: setup.getUint32(at), depth: setup.getUint8(at + 38) };
}
