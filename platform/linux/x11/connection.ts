import { DesktopError, ignoring } from "../../errors.ts";
import { watchFd } from "../bindings/poller.ts";
import { ATOM_NAMES, type Atoms } from "./bindings/atoms.ts";
import { parseEvent, type XEvent } from "./bindings/events.ts";
import { Extension, HANDSHAKES } from "./bindings/extensions.ts";
import { encode, type Request } from "./bindings/wire.ts";
import { type Outcome, type Screen, Xcb } from "./bindings/xcb.ts";
import { GetInputFocus, InternAtom, QueryExtension } from "./bindings/xproto.ts";

/** A socket that polls as writable has room for at least this much, so libxcb's flush does not block on it. */
const BATCH_BYTES = 64 * 1024;
const FULL_SOCKET_RETRY_MS = 10;

interface Call {
  request: Request<unknown>;
  packet: Uint8Array;
  sequence: number;
  settle(outcome: Outcome | undefined): void;
}

/** A pipelined connection to the X server. Requests made in one tick go out in one write, and nothing here blocks. */
export class Connection {
  readonly atoms = {} as Atoms;
  readonly extensions = new Map<string, { opcode: number; firstEvent: number }>();
  readonly screen: Screen;
  readonly root: number;
  /** Aborts when the connection has ended, from either side. */
  readonly closed: AbortSignal;
  private readonly closer = new AbortController();
  private readonly listeners = new Set<(event: XEvent) => void>();
  private readonly unsent: Call[] = [];
  private readonly unanswered: Call[] = [];
  private watch: Disposable | undefined;
  private flushPending = false;
  private readingOffThread = false;

  private constructor(private readonly xcb: Xcb) {
    this.screen = xcb.screen;
    this.root = xcb.screen.root;
    this.closed = this.closer.signal;
    this.watchSocket();
  }

  static async open(display: string): Promise<Connection> {
    const xcb = await Xcb.connect(display);
    if (!xcb) {
      throw new DesktopError("PLATFORM_NOT_SUPPORTED", `Cannot connect to the X display "${display}"`, {
        suggestion: "Check DISPLAY and XAUTHORITY, or run: agent-desktop desktop start NAME",
        details: { kind: "no_display" },
      });
    }
    const x = new Connection(xcb);
    await Promise.all([
      ...ATOM_NAMES.map(async (name) => void (x.atoms[name] = await x.send(InternAtom(name)))),
      ...Object.values(Extension).map(async (name) => {
        const found = await x.send(QueryExtension(name));
        if (found) x.extensions.set(name, found);
      }),
    ]);
    x.post(...HANDSHAKES);
    return x;
  }

  newId(): number {
    if (this.closed.aborted) throw connectionLost();
    return this.xcb.generateId();
  }

  owns(id: number): boolean {
    return this.xcb.owns(id);
  }

  /** Resolves once the server has carried it out. An X error is ACTION_FAILED. */
  send<T>(request: Request<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.closed.aborted) throw connectionLost();
      this.unsent.push(this.call(request, (outcome) => {
        if (!outcome) reject(connectionLost());
        else if ("errorCode" in outcome) reject(refused(request, outcome.errorCode));
        else resolve(Promise.resolve(outcome.reply).then((reply) => request.parse?.(reply) as T));
      }));
      this.flushSoon();
    });
  }

  /** Undefined on an X error, which is how a window that has just closed answers, or a missing extension. */
  ask<T>(request: Request<T>): Promise<T | undefined> {
    return this.send(request).catch(ignoring("ACTION_FAILED", "ACTION_NOT_SUPPORTED"));
  }

  async sendAll(requests: readonly Request[]): Promise<void> {
    await Promise.all(requests.map((request) => this.send(request)));
  }

  /** For requests whose failure changes nothing for the caller. */
  post(...requests: Request<unknown>[]): void {
    for (const request of requests) this.send(request).catch(() => {});
  }

  /** Resolves when every earlier request has been carried out and every earlier event passed to the listeners. */
  async sync(): Promise<void> {
    await this.send(GetInputFocus());
  }

  listen(listener: (event: XEvent) => void): Disposable {
    this.listeners.add(listener);
    return { [Symbol.dispose]: () => void this.listeners.delete(listener) };
  }

  require(extension: string): { opcode: number; firstEvent: number } {
    const found = this.extensions.get(extension);
    if (found) return found;
    throw new DesktopError("ACTION_NOT_SUPPORTED", `This X server lacks the ${extension} extension`, {
      details: { kind: "missing_extension", extension },
      delivery: "not_delivered",
    });
  }

  close(): void {
    if (this.closed.aborted) return;
    this.closer.abort();
    this.watch?.[Symbol.dispose]();
    for (const call of [...this.unanswered.splice(0), ...this.unsent.splice(0)]) call.settle(undefined);
    this.xcb.shutdown();
    if (!this.readingOffThread) this.xcb.disconnect();
  }

  private call(request: Request<unknown>, settle: Call["settle"]): Call {
    const opcode = typeof request.major === "number" ? request.major : this.require(request.major).opcode;
    return { request, packet: encode(request, opcode), sequence: 0, settle };
  }

  private watchSocket(): void {
    this.watch = watchFd(this.xcb.fd, () => this.read());
  }

  private flushSoon(afterMs?: number): void {
    if (this.flushPending) return;
    this.flushPending = true;
    if (afterMs) setTimeout(() => this.flush(), afterMs);
    else queueMicrotask(() => this.flush());
  }

  private flush(): void {
    this.flushPending = false;
    while (this.unsent.length > 0 && !this.closed.aborted && !this.readingOffThread) {
      if (!this.xcb.writable) return this.flushSoon(FULL_SOCKET_RETRY_MS);
      const batch = this.takeBatch();
      // Only a later reply shows that a request without one has been carried out.
      if (!batch.at(-1)!.request.parse) batch.push(this.call(GetInputFocus(), () => {}));
      for (const call of batch) {
        call.sequence = this.xcb.send(call.packet, call.request.parse !== undefined);
        this.unanswered.push(call);
      }
      this.xcb.flush();
      // libxcb may have read while it wrote, after which the socket no longer polls as readable.
      this.read();
    }
  }

  /** A bulky request ends its batch. */
  private takeBatch(): Call[] {
    let [count, bytes] = [0, 0];
    for (const { packet, request } of this.unsent) {
      bytes += packet.length;
      if (count > 0 && bytes > BATCH_BYTES) break;
      count++;
      if (request.bulky) break;
    }
    return this.unsent.splice(0, count);
  }

  private read(): void {
    if (this.closed.aborted || this.readingOffThread) return;
    const bulky = this.unanswered.at(-1);
    if (bulky?.request.bulky) return void this.readOffThread(bulky);
    this.dispatch("socket");
    for (let call; (call = this.unanswered[0]); this.unanswered.shift()) {
      const outcome = this.xcb.pollForReply(call.sequence);
      if (this.xcb.broken) return this.close();
      if (!outcome) break;
      call.settle(outcome);
    }
    this.dispatch("queue");
    if (this.xcb.broken) this.close();
  }

  /** libxcb blocks from a reply's first byte to its last, and the server may freeze in between. */
  private async readOffThread(call: Call): Promise<void> {
    this.readingOffThread = true;
    this.watch?.[Symbol.dispose]();
    const outcome = await this.xcb.waitForReply(call.sequence);
    this.readingOffThread = false;
    if (this.closed.aborted) return this.xcb.disconnect();
    this.watchSocket();
    if (this.xcb.broken) return this.close();
    this.unanswered.pop();
    this.read();
    call.settle(outcome);
    this.flushSoon();
  }

  private dispatch(from: "socket" | "queue"): void {
    for (let packet; (packet = this.xcb.pollForEvent(from));) {
      const event = parseEvent(packet);
      for (const listener of this.listeners) listener(event);
    }
  }
}

/** State that lives and dies with a connection. */
export function perConnection<T extends object>(create: (x: Connection) => T): (x: Connection) => T {
  const made = new WeakMap<Connection, T>();
  return (x) => {
    if (!made.has(x)) made.set(x, create(x));
    return made.get(x)!;
  };
}

function connectionLost(): DesktopError {
  return new DesktopError("PLATFORM_NOT_SUPPORTED", "The connection to the X server was lost", {
    suggestion: "agent-desktop doctor",
    details: { kind: "display_lost" },
  });
}

function refused(request: Request<unknown>, errorCode: number): DesktopError {
  return new DesktopError("ACTION_FAILED", `The X server refused ${request.name}`, {
    platformDetail: `X error ${errorCode}`,
  });
}
