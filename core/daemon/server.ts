import { z } from "zod";
import { invalidArgs } from "../../platform/errors.ts";
import type { Caller } from "../call.ts";
import { answer } from "../dispatch.ts";
import type { Engine } from "../engine.ts";
import { failure } from "../envelope.ts";
import type { Channel, ClientMessage, DaemonMessage, FinalMessage, Request } from "./protocol.ts";
import { MAX_REQUEST_BYTES, Wire } from "./protocol.ts";

/** How long calls in flight get to answer once the daemon has begun to stop. */
const DRAIN_MS = 2000;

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

const record = z.record(z.string(), z.unknown());
const opening = z.object({
  origin: z.object({
    door: z.enum(["cli", "mcp", "library", "console", "run"]),
    cwd: z.string(),
    env: z.record(z.string(), z.string()),
    label: z.string().max(200).optional(),
    byPerson: z.boolean().optional(),
    attached: z.boolean().optional(),
    singleUseSnapshots: z.boolean().optional(),
  }),
  argv: z.array(z.string()).optional(),
  request: z.object({ command: z.string(), args: record.nullish(), globals: record.nullish() }).optional(),
  text: z.boolean().optional(),
}).refine(({ argv, request }) => argv || request, "needs argv or request");

/** Serves calls until the engine's lifetime ends. */
export async function serve(engine: Engine, listener: Listener, options: ServerOptions): Promise<void> {
  const running = new Map<AbortController, Promise<void>>();
  engine.lifetime.ended.then(() => listener.close());
  for (let client = await listener.accept(); client; client = await listener.accept()) {
    const { channel, pid } = client;
    const cancellation = new AbortController();
    const done = serveOne(engine, new Wire(channel, MAX_REQUEST_BYTES), pid, cancellation, options).finally(() => {
      channel.close();
      running.delete(cancellation);
    });
    running.set(cancellation, done);
  }
  for (const cancellation of running.keys()) cancellation.abort();
  await Promise.race([Promise.all(running.values()), new Promise((resolve) => setTimeout(resolve, DRAIN_MS))]);
}

async function serveOne(
  engine: Engine,
  wire: Wire<ClientMessage, DaemonMessage>,
  pid: number | undefined,
  cancellation: AbortController,
  { runArgv, isOutdated }: ServerOptions,
): Promise<void> {
  let message: z.output<typeof opening>;
  try {
    const received = await wire.receive();
    if (received === undefined) return;
    message = opening.parse(received);
  } catch (error) {
    // A JSON parser's message quotes the input, which may hold typed text.
    const reason = error instanceof z.ZodError
      ? z.prettifyError(error)
      : error instanceof SyntaxError
      ? "it is not JSON"
      : (error as Error).message;
    await wire.send({ envelope: failure("unknown", invalidArgs(`The request cannot be read: ${reason}`)) });
    return;
  }
  if (isOutdated()) {
    engine.lifetime.end();
    await wire.send({ restart: true });
    return;
  }

  using _awake = engine.lifetime.stayAwake();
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
  await wire.send(
    message.argv
      ? await runArgv(message.argv, caller, readStdin)
      : await answer(engine, message.request as Request, caller, message.text),
  );
}

/** Resolves when the client cancels, goes away or talks nonsense. */
async function listenForMore(
  wire: Wire<ClientMessage, DaemonMessage>,
  stdin: PromiseWithResolvers<string>,
): Promise<void> {
  for (;;) {
    const more: Record<string, unknown> | undefined = await wire.receive().catch(() => undefined);
    if (typeof more?.stdin === "string") stdin.resolve(more.stdin);
    else if (typeof more?.stdinError === "string") stdin.reject(invalidArgs(more.stdinError));
    else return;
  }
}
