import type { Readable, Writable } from "node:stream";
import type { Deadline } from "../deadline.ts";
import { directClient } from "../direct_client.ts";
import { ProtocolError } from "./failures.ts";

export interface ProtocolEvent {
  method: string;
  params: Record<string, unknown>;
  sessionId?: string;
}

interface Message extends Partial<ProtocolEvent> {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

/** One DevTools protocol connection, with every target's session multiplexed on it. */
export class Connection {
  readonly #pending = new Map<number, { sessionId?: string; settle(message: Message): void }>();
  readonly #listeners = new Set<(event: ProtocolEvent) => void>();
  readonly #ended = Promise.withResolvers<void>();
  readonly closed: Promise<void> = this.#ended.promise;
  #open = true;
  #lastId = 0;

  constructor(private readonly transport: { write(text: string): void; close(): void }) {}

  /** Over `--remote-debugging-pipe`, where a NUL ends each message. */
  static overPipe(output: Writable, input: Readable): Connection {
    const connection = new Connection({ write: (text) => void output.write(`${text}\0`), close: () => output.end() });
    let partial = "";
    input.setEncoding("utf8").on("data", (chunk: string) => {
      const pieces = chunk.split("\0");
      pieces[0] = partial + pieces[0];
      partial = pieces.pop()!;
      for (const piece of pieces) connection.receive(piece);
    });
    for (const stream of [input, output]) {
      stream.on("error", () => connection.close()).on("close", () => connection.close());
    }
    return connection;
  }

  static async overSocket(port: number, path: string, deadline: Deadline): Promise<Connection> {
    const client = directClient();
    // The DOM's types, which the injected scripts need, hide Deno's options for this constructor.
    const socket: WebSocket = Reflect.construct(WebSocket, [`ws://127.0.0.1:${port}${path}`, { client }]);
    const connection = new Connection({ write: (text) => socket.send(text), close: () => socket.close() });
    socket.onmessage = ({ data }) => connection.receive(data);
    socket.onclose = () => connection.close();
    connection.closed.then(() => client.close());
    const opened = new Promise((resolve, reject) => {
      socket.onopen = resolve;
      socket.onerror = () => reject(new ProtocolError("the handshake", `port ${port} refused the connection`));
    });
    await deadline.race(opened, "connecting to the browser").catch((error) => {
      connection.close();
      throw error;
    });
    return connection;
  }

  /** Has no time limit of its own: callers race it against their deadline. */
  send<Result = unknown>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    if (!this.#open) return Promise.reject(new ProtocolError(method, "it has closed"));
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Message): void => {
        this.#pending.delete(id);
        if (error) reject(new ProtocolError(method, error.message));
        else resolve(result as Result);
      };
      this.#pending.set(id, { sessionId, settle });
      this.transport.write(JSON.stringify({ id, method, params, sessionId }));
    });
  }

  listen(listener: (event: ProtocolEvent) => void): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => void this.#listeners.delete(listener) };
  }

  receive(text: string): void {
    const message: Message = JSON.parse(text);
    if (message.id !== undefined) return this.#pending.get(message.id)?.settle(message);
    if (message.method === "Target.detachedFromTarget") {
      // The browser never answers what a session still had in flight.
      for (const { sessionId, settle } of this.#pending.values()) {
        if (sessionId === message.params?.sessionId) settle({ error: { message: "the page has closed" } });
      }
    }
    for (const listener of [...this.#listeners]) listener(message as ProtocolEvent);
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    this.transport.close();
    for (const { settle } of this.#pending.values()) settle({ error: { message: "it has closed" } });
    this.#ended.resolve();
  }
}
