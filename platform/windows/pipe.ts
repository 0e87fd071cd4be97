/** The daemon's named pipe. Unlike the runtime's own, it admits this user alone and tells who is calling. */
import type { Buffer } from "node:buffer";
import { DesktopError } from "../errors.ts";
import * as win from "./bindings/constants.ts";
import { kernel32, ntdll } from "./bindings/libraries.ts";
import { addressOf, allocate, readOut, wide } from "./bindings/memory.ts";
import { IO_STATUS_BLOCK } from "./bindings/structs.ts";
import { forUserAlone, isSameUser } from "./security.ts";

export interface Channel {
  read(buffer: Uint8Array): Promise<number | null>;
  write(bytes: Uint8Array): Promise<number>;
  close(): void;
}

export interface PipeListener {
  /** Undefined once the listener is closed. */
  accept(): Promise<{ channel: Channel; pid: number | undefined } | undefined>;
  close(): void;
}

interface Outcome {
  status: number;
  count: number;
}

const CHUNK_BYTES = 64 * 1024;
/** Instances that wait for a client. With none free, a client is told that the pipe is busy. */
const BACKLOG = 8;
const BUSY_ATTEMPTS = 50;
const BUSY_MS = 10_000;
const INVALID_HANDLE = BigInt.asUintN(64, win.INVALID_HANDLE_VALUE);

/** Waits for every pipe's transfers on one thread, since the runtime has only a few to lend. */
class CompletionPort {
  readonly #handle = kernel32().CreateIoCompletionPort(INVALID_HANDLE, 0n, 0n, 1);
  /** By the address of the status block. `data` is listed to keep it alive while the kernel uses it. */
  readonly #pending = new Map<bigint, { data: Uint8Array | undefined; finish(): void }>();
  #draining = false;

  add(pipe: bigint): void {
    kernel32().CreateIoCompletionPort(pipe, this.#handle, 0n, 0);
  }

  run(start: (context: bigint, block: Buffer<ArrayBuffer>) => number, data?: Uint8Array): Promise<Outcome> {
    const block = allocate(IO_STATUS_BLOCK.size);
    const context = addressOf(block);
    const status = start(context, block) >>> 0;
    // A call that fails at once queues nothing; every other does, even one that is already done.
    if (status >= win.ERROR_SEVERITY_ERROR) return Promise.resolve({ status, count: 0 });
    return new Promise((resolve) => {
      const finish = (): void => {
        const { Status, Information } = IO_STATUS_BLOCK.read(block);
        resolve({ status: Status >>> 0, count: Number(Information) });
      };
      this.#pending.set(context, { data, finish });
      if (!this.#draining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    const [count, key, context] = [allocate(4), allocate(8), allocate(8)];
    while (this.#pending.size > 0) {
      await kernel32().GetQueuedCompletionStatus(this.#handle, count, key, context, win.INFINITE);
      this.#pending.get(context.readBigUInt64LE())?.finish();
      this.#pending.delete(context.readBigUInt64LE());
    }
    this.#draining = false;
  }
}

let sharedPort: CompletionPort | undefined;

class PipeEnd implements Channel {
  readonly #port = sharedPort ??= new CompletionPort();
  #handle: bigint;

  constructor(handle: bigint) {
    this.#handle = handle;
    this.#port.add(handle);
  }

  /** Resolves when a client has come, or has come and gone, or this end is closed. */
  async connected(): Promise<void> {
    await this.#port.run((context, block) =>
      ntdll().NtFsControlFile(this.#handle, 0n, 0n, context, block, win.FSCTL_PIPE_LISTEN, null, 0, null, 0)
    );
  }

  get clientPid(): number | undefined {
    return Number(readOut((out) => kernel32().GetNamedPipeClientProcessId(this.#handle, out))) || undefined;
  }

  async read(buffer: Uint8Array): Promise<number | null> {
    const data = allocate(Math.min(buffer.length, CHUNK_BYTES));
    const { status, count } = await this.#transfer("NtReadFile", data);
    if (status !== win.STATUS_SUCCESS) return null;
    buffer.set(data.subarray(0, count));
    return count;
  }

  async write(bytes: Uint8Array): Promise<number> {
    const data = allocate(bytes.length);
    data.set(bytes);
    const { status, count } = await this.#transfer("NtWriteFile", data);
    if (status !== win.STATUS_SUCCESS) {
      throw new Deno.errors.BrokenPipe(`The pipe is closed (0x${status.toString(16)})`);
    }
    return count;
  }

  /** The client can still read what was written, which DisconnectNamedPipe would discard. */
  close(): void {
    if (this.#handle !== 0n) kernel32().CloseHandle(this.#handle);
    this.#handle = 0n;
  }

  #transfer(call: "NtReadFile" | "NtWriteFile", data: Buffer<ArrayBuffer>): Promise<Outcome> {
    return this.#port.run(
      (context, block) => ntdll()[call](this.#handle, 0n, 0n, context, block, data, data.length, null, null),
      data,
    );
  }
}

function createInstance(path: string, first: boolean): PipeEnd {
  const access = win.PIPE_ACCESS_DUPLEX | win.FILE_FLAG_OVERLAPPED | (first ? win.FILE_FLAG_FIRST_PIPE_INSTANCE : 0);
  const [mode, limit] = [win.PIPE_REJECT_REMOTE_CLIENTS, win.PIPE_UNLIMITED_INSTANCES];
  const handle = forUserAlone(
    "pipe",
    (security) => kernel32().CreateNamedPipeW(wide(path), access, mode, limit, CHUNK_BYTES, CHUNK_BYTES, 0, security),
  );
  if (handle !== INVALID_HANDLE) return new PipeEnd(handle);
  throw new DesktopError("INTERNAL", `Could not listen on ${path}: the name is taken or not allowed`);
}

let connecting: Promise<unknown> = Promise.resolve();

/** Undefined if nobody listens, or another user does: anyone may take a pipe's name while it is free. */
export function connectPipe(name: string): Promise<Channel | undefined> {
  // One at a time: each wait for a busy pipe holds a thread, and open channels need one too.
  const channel = connecting.then(() => openPipe(name));
  connecting = channel.catch(() => {});
  return channel;
}

async function openPipe(name: string): Promise<Channel | undefined> {
  const access = (win.GENERIC_READ | win.GENERIC_WRITE) >>> 0;
  // Whoever listens may learn who we are, and may not act as us.
  const flags = win.FILE_FLAG_OVERLAPPED | win.SECURITY_SQOS_PRESENT | win.SECURITY_IDENTIFICATION;
  for (let attempt = 0; attempt < BUSY_ATTEMPTS; attempt++) {
    const handle = kernel32().CreateFileW(wide(name), access, 0, null, win.OPEN_EXISTING, flags, 0n);
    if (handle !== INVALID_HANDLE) {
      if (isSameUser(Number(readOut((out) => kernel32().GetNamedPipeServerProcessId(handle, out))))) {
        return new PipeEnd(handle);
      }
      kernel32().CloseHandle(handle);
      break;
    }
    // It fails at once when there is no such pipe, and waits while every instance is taken.
    if (!await kernel32().WaitNamedPipeW(wide(name), BUSY_MS)) break;
  }
  return undefined;
}

/** `name` is the whole path, `\\.\pipe\…`. Rejects when anyone else already listens there. */
// deno-lint-ignore require-await
export async function listenPipe(name: string): Promise<PipeListener> {
  const waiting = new Set<PipeEnd>();
  const arrivals = new TransformStream<PipeEnd, PipeEnd>();
  const [writer, reader] = [arrivals.writable.getWriter(), arrivals.readable.getReader()];
  let closed = false;

  const replenish = (first = false): void => {
    while (!closed && waiting.size < BACKLOG) {
      const instance = createInstance(name, first && waiting.size === 0);
      waiting.add(instance);
      instance.connected().then(() => closed ? undefined : writer.write(instance)).catch(() => instance.close());
    }
  };
  replenish(true);

  return {
    async accept(): ReturnType<PipeListener["accept"]> {
      const { value: instance } = await reader.read();
      if (!instance || closed) return undefined;
      waiting.delete(instance);
      replenish();
      return { channel: instance, pid: instance.clientPid };
    },
    close(): void {
      closed = true;
      for (const instance of waiting) instance.close();
      void reader.cancel();
    },
  };
}
