import { Buffer } from "node:buffer";
import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { F_SETFL, libc, MFD_CLOEXEC, O_CLOEXEC, O_NONBLOCK, PROT_READ } from "./libc.ts";
import { cString } from "./library.ts";
import { fdReady } from "./poller.ts";
import { addressOf, type Bytes, copyOf } from "./memory.ts";

const MAP_PRIVATE = 2;
const MAP_FAILED = 2n ** 64n - 1n;
const CHUNK_BYTES = 1 << 16;
const MAX_STREAM_BYTES = 1 << 29;

function failed(what: string): DesktopError {
  return new DesktopError("INTERNAL", `Could not ${what}`);
}

/** An owned file descriptor. */
export class Descriptor implements Disposable {
  private closed = false;

  constructor(readonly fd: number) {
    if (fd < 0) throw failed("open a file descriptor");
  }

  /** An anonymous file of this size, or with this content, to share with the compositor. */
  static memory(content: number | Bytes): Descriptor {
    const file = new Descriptor(libc().memfd_create(cString("agent-desktop"), MFD_CLOEXEC));
    const filled = typeof content === "number"
      ? libc().ftruncate(file.fd, BigInt(content)) === 0
      : Number(libc().write(file.fd, content, BigInt(content.length))) === content.length;
    if (filled) return file;
    file.close();
    throw failed("allocate shared memory");
  }

  static pipe(): { reader: Descriptor; writer: Descriptor } {
    const ends = new Int32Array([-1, -1]);
    libc().pipe2(ends, O_CLOEXEC);
    return { reader: new Descriptor(ends[0]!), writer: new Descriptor(ends[1]!) };
  }

  /** The first `length` bytes of a file. */
  contents(length: number): Bytes {
    const mapping = libc().mmap(null, BigInt(length), PROT_READ, MAP_PRIVATE, this.fd, 0n);
    if (addressOf(mapping) === MAP_FAILED) throw failed("map shared memory");
    const bytes = copyOf(mapping, length);
    libc().munmap(mapping, BigInt(length));
    return bytes;
  }

  async readToEnd(deadline: Deadline, doing: string): Promise<Uint8Array> {
    libc().fcntl(this.fd, F_SETFL, O_NONBLOCK);
    const chunks: Uint8Array[] = [];
    for (let total = 0; total <= MAX_STREAM_BYTES;) {
      await fdReady(this.fd, "read", deadline, doing);
      const chunk = new Uint8Array(CHUNK_BYTES);
      const count = Number(libc().read(this.fd, chunk, BigInt(CHUNK_BYTES)));
      if (count < 0) throw failed("read from a pipe");
      if (count === 0) return Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, count));
      total += count;
    }
    throw new DesktopError("ACTION_FAILED", `More than ${MAX_STREAM_BYTES >> 20} MiB arrived while ${doing}`);
  }

  async writeAll(bytes: Uint8Array, deadline: Deadline, doing: string): Promise<void> {
    libc().fcntl(this.fd, F_SETFL, O_NONBLOCK);
    for (let sent = 0; sent < bytes.length;) {
      await fdReady(this.fd, "write", deadline, doing);
      const count = Number(libc().write(this.fd, bytes.subarray(sent) as Bytes, BigInt(bytes.length - sent)));
      if (count < 0) throw failed("write to a pipe");
      sent += count;
    }
  }

  close(): void {
    if (!this.closed) libc().close(this.fd);
    this.closed = true;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
