import { z } from "zod";
import { Deadline } from "../../platform/deadline.ts";
import { invalidArgs } from "../../platform/errors.ts";
import type { Caller } from "../call.ts";
import { answer } from "../dispatch.ts";
import type { Engine } from "../engine.ts";
import { failure } from "../envelope.ts";
import { excessIn } from "./json.ts";
import type { Channel, ClientMessage, DaemonMessage, FinalMessage, Request } from "./protocol.ts";
import { DOORS, HEARTBEAT_MS, MAX_REQUEST_BYTES, Wire } from "./protocol.ts";

/** How long calls in flight get to answer once the daemon has begun to stop. */
const DRAIN_MS = 2000;
/** A client that takes longer to send its request, or to take its answer, is dropped. */
const SILENCE_MS = 60_000;
const MAX_WORDS = 4096;

export interface Listener {
  /** Undefined once closed. `pid` is the client's, as the OS gives it. */
  accept(): Promise<{ channel: Channel; pid: number | undefined } | undefined>;
  close(): void;
}

export interface ServerOptions {
  runArgv(
    argv: readonly string[],
    caller: Caller,
    readStdin: (maxBytes: number) => Promise<string>,
  ): Promise<FinalMessage>;
  /** The desktop that this daemon was started for has stopped, or been started anew. */
  isOutdated(): boolean;
}

const name = z.string().max(200);
const record = z.record(name, z.unknown());
const opening = z.object({
  origin: z.object({
    door: z.enum(DOORS),
    cwd: z.string(),
    env: z.record(z.string(), z.string()),
    label: name.optional(),
    byPerson: z.boolean().optional(),
    attached: z.boolean().optional(),
    singleUseSnapshots: z.boolean().optional(),
  }),
  argv: z.array(z.string()).max(MAX_WORDS).optional(),
  request: z.object({ command: name, args: record.nullish(), globals: record.nullish() }).optional(),
  text: z.boolean().optional(),
}).refine(({ argv, request }) => argv || request, "needs argv or request");

type ClientWire = Wire<ClientMessage, DaemonMessage>;

/** Serves calls until the engine's lifetime ends. */
export async function serve(engine: Engine, listener: Listener, options: ServerOptions): Promise<void> {
  const { lifetime } = engine;
  const running = new Map<AbortController, Promise<unknown>>();
  const closed = Promise.withResolvers<void>();
  lifetime.ended.then(() => listener.close());
  for (let client = await listener.accept(); client; client = await listener.accept()) {
    const { channel, pid } = client;
    const wire: ClientWire = new Wire(channel, MAX_REQUEST_BYTES, parseMessage);
    const cancellation = new AbortController();
    const done = replyTo(engine, wire, pid, cancellation, options).then(async (reply) => {
      // Whoever has heard that this daemon stops must not reach its socket with their next call.
      if (lifetime.isOver) await closed.promise;
      if (reply) await Deadline.after(SILENCE_MS).race(wire.send(reply), "answering");
    }).catch(() => {}).finally(() => {
      channel.close();
      running.delete(cancellation);
    });
    running.set(cancellation, done);
  }
  closed.resolve();
  for (const cancellation of running.keys()) cancellation.abort();
  await Promise.race([Promise.all(running.values()), Deadline.after(DRAIN_MS).sleep(DRAIN_MS)]);
}

function firstIssueOf({ issues: [issue] }: z.ZodError): string {
  return `${issue!.path.join(".").slice(0, 100)}: ${issue!.message}`;
}

function parseMessage(line: string): ClientMessage {
  const excess = excessIn(line);
  if (excess) throw new Error(`it ${excess}`);
  try {
    return JSON.parse(line);
  } catch {
    // The parser's own message quotes the input, which may hold typed text.
    throw new Error("it is not JSON");
  }
}

async function replyTo(
  engine: Engine,
  wire: ClientWire,
  pid: number | undefined,
  cancellation: AbortController,
  { runArgv, isOutdated }: ServerOptions,
): Promise<FinalMessage | undefined> {
  let message: z.output<typeof opening>;
  try {
    const received = await Deadline.after(SILENCE_MS).race(wire.receive(), "waiting for it");
    if (received === undefined) return undefined;
    message = opening.parse(received);
  } catch (error) {
    const reason = error instanceof z.ZodError ? firstIssueOf(error) : (error as Error).message;
    return { envelope: failure("unknown", invalidArgs(`The request cannot be read: ${reason}`)) };
  }
  if (isOutdated()) engine.lifetime.end();
  if (engine.lifetime.isOver) return { restart: true };

  using _awake = engine.lifetime.stayAwake();
  const heartbeat = setInterval(() => wire.send({ alive: true }), HEARTBEAT_MS);
  using _beating = { [Symbol.dispose]: () => clearInterval(heartbeat) };
  const stdin = Promise.withResolvers<string>();
  stdin.promise.catch(() => {});
  listenForMore(wire, stdin).finally(() => {
    cancellation.abort();
    stdin.reject(invalidArgs("The caller went away"));
  });
  const caller: Caller = { origin: message.origin, pid, signal: cancellation.signal, tell: (news) => wire.send(news) };
  const readStdin = (maxBytes: number): Promise<string> => {
    wire.send({ needStdin: { maxBytes } });
    return stdin.promise;
  };
  return message.argv
    ? await runArgv(message.argv, caller, readStdin)
    : await answer(engine, message.request as Request, caller, message.text);
}

/** Resolves when the client cancels, goes away or talks nonsense. */
async function listenForMore(wire: ClientWire, stdin: PromiseWithResolvers<string>): Promise<void> {
  for (;;) {
    const more: Record<string, unknown> | undefined = await wire.receive().catch(() => undefined);
    if (typeof more?.stdin === "string") stdin.resolve(more.stdin);
    else if (typeof more?.stdinError === "string") stdin.reject(invalidArgs(more.stdinError));
    else return;
  }
}
