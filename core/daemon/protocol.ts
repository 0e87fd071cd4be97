/**
 * What clients and the daemon say to each other: lines of JSON, one call a connection. Closing the connection cancels
 * the call. This file is on the CLI's fast path, so it imports only types.
 */
import type { Globals } from "../args.ts";
import type { Envelope } from "../envelope.ts";

/** The most that a client may send in one line. */
export const MAX_REQUEST_BYTES = 4 * 1024 * 1024;

/** A daemon that works on a call says so this often. */
export const HEARTBEAT_MS = 4000;
/** One that misses this many beats in a row is frozen. `SILENCE_MS` in ffi/src/os.h is the same time. */
export const MAX_MISSED_BEATS = 5;

export interface Request {
  /** With its subcommand: `session start`. */
  command: string;
  args?: Readonly<Record<string, unknown>>;
  globals?: Globals;
}

export const DOORS = ["cli", "mcp", "library", "console", "run"] as const;

/** What a client says of itself. It travels with each call and is never stored. */
export interface Origin {
  door: (typeof DOORS)[number];
  cwd: string;
  env: Readonly<Record<string, string>>;
  /** The agent's name for the highlight. A label, never authority. */
  label?: string;
  /** The person made this call: at a terminal, in the console or through MCP's prompt. */
  byPerson?: boolean;
  /** The client chose this daemon with `--socket`. */
  attached?: boolean;
  /** A snapshot's refs are refused once it has been acted on. */
  singleUseSnapshots?: boolean;
}

export type ClientMessage =
  | { origin: Origin; argv: readonly string[] }
  /** With `text`, the reply also has the result rendered for reading. */
  | { origin: Origin; request: Request; text?: boolean }
  | { stdin: string }
  | { stdinError: string }
  /** Cancels the call but keeps the connection, to learn what may have been delivered. */
  | { cancel: true };

export interface Printout {
  stdout: string;
  stderr?: string;
  exit: number;
}

export interface Answer {
  envelope: Envelope;
  text?: string;
}

export type FinalMessage =
  | Printout
  | Answer
  /** This command line must be run in the client's own process. */
  | { runLocally: true }
  /** Nothing was done, and this daemon has stopped listening: start another. */
  | { restart: true };

export type InterimMessage =
  | { needStdin: { maxBytes: number } }
  | { alive: true }
  /** Input is about to be sent. Should the daemon die from here on, the delivery is uncertain. */
  | { sending: string };

export type DaemonMessage = FinalMessage | InterimMessage;

/** A Unix socket or a named pipe. */
export interface Channel {
  read(buffer: Uint8Array): Promise<number | null>;
  write(bytes: Uint8Array): Promise<number>;
  close(): void;
}

const NEWLINE = 10;

export class Wire<Incoming, Outgoing> {
  private readonly buffer = new Uint8Array(64 * 1024);
  private unread = this.buffer.subarray(0, 0);
  private lastSend: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly channel: Channel,
    private readonly maxBytes = Infinity,
    private readonly parse: (line: string) => Incoming = JSON.parse,
  ) {}

  /** The next message, or undefined once the other end has gone. Throws on a malformed or oversized one. */
  async receive(): Promise<Incoming | undefined> {
    const decoder = new TextDecoder();
    let line = "";
    for (let size = 0;;) {
      const end = this.unread.indexOf(NEWLINE);
      const part = end < 0 ? this.unread : this.unread.subarray(0, end);
      if ((size += part.length) > this.maxBytes) throw new Error(`The message is larger than ${this.maxBytes} bytes`);
      line += decoder.decode(part, { stream: end < 0 });
      if (end >= 0) {
        this.unread = this.unread.subarray(end + 1);
        return this.parse(line);
      }
      const count = await this.channel.read(this.buffer).catch(() => null);
      if (count === null) return undefined;
      this.unread = this.buffer.subarray(0, count);
    }
  }

  /** Resolves false if the other end has gone. */
  send(message: Outgoing): Promise<boolean> {
    const bytes = new TextEncoder().encode(JSON.stringify(message) + "\n");
    const sent = this.lastSend.then(async () => {
      for (let done = 0; done < bytes.length;) done += await this.channel.write(bytes.subarray(done));
    }).then(() => true, () => false);
    this.lastSend = sent;
    return sent;
  }
}
