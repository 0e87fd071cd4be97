import { DesktopError } from "../../platform/errors.ts";
import { failure } from "../envelope.ts";
import { exchange, type ExchangeOptions, type Lost } from "./exchange.ts";
import type { Answer, Channel, Origin, Request } from "./protocol.ts";

const START_LIMIT_MS = 30_000;
const START_POLL_MS = 4;

/** How a runtime reaches one daemon. */
export interface DaemonLink {
  address: string;
  connect(address: string): Promise<Channel | undefined>;
  /** Starts the daemon. Resolves with its complaint if it fails. Absent for a daemon that is not ours to start. */
  spawn?(): Promise<string | undefined>;
}

export async function connectOrStart({ address, connect, spawn }: DaemonLink): Promise<Channel> {
  let channel = await connect(address);
  if (channel) return channel;
  if (!spawn) {
    throw new DesktopError("INVALID_ARGS", `No daemon of this user listens at ${address}`, {
      suggestion: "In the host, run: agent-desktop daemon start",
    });
  }
  let complaint: string | undefined;
  spawn().then((text) => complaint = text, (error: Error) => complaint = error.message);
  for (const limit = Date.now() + START_LIMIT_MS; !channel; channel = await connect(address)) {
    if (complaint !== undefined || Date.now() > limit) {
      throw new DesktopError("INTERNAL", `The daemon did not start: ${complaint ?? "it took too long"}`);
    }
    await new Promise((resolve) => setTimeout(resolve, START_POLL_MS));
  }
  return channel;
}

export function lostDaemonError({ lost }: Lost): DesktopError {
  if (lost.frozen) {
    return new DesktopError("INTERNAL", "The daemon is frozen", {
      delivery: "delivery_uncertain",
      details: { kind: "daemon_frozen" },
      suggestion: "Resume or kill the process that has __daemon among its arguments; the next call starts another",
    });
  }
  return new DesktopError("INTERNAL", "The daemon stopped before it answered", {
    delivery: lost.sending ? "delivery_uncertain" : "not_delivered",
    details: { kind: "daemon_lost" },
    suggestion: lost.sending ? "agent-desktop read" : "Run the command again",
  });
}

/** Runs one command in the daemon, starting it if need be. It never throws, and never resends what may have run. */
export async function callDaemon(
  link: DaemonLink,
  message: { origin: Origin; request: Request; text?: boolean },
  options?: ExchangeOptions,
): Promise<Answer> {
  try {
    for (;;) {
      const reply = await exchange(await connectOrStart(link), message, options);
      if ("envelope" in reply) return reply;
      if (!("restart" in reply)) throw lostDaemonError("lost" in reply ? reply : { lost: {} });
    }
  } catch (thrown) {
    return { envelope: failure(message.request.command, DesktopError.from(thrown)) };
  }
}
