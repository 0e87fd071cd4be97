import type { Channel, ClientMessage, DaemonMessage, FinalMessage } from "./protocol.ts";
import { HEARTBEAT_MS, MAX_MISSED_BEATS, Wire } from "./protocol.ts";

/** How long a daemon has to answer once its call is cancelled. One that does not is frozen. */
const CANCEL_GRACE_MS = 5000;

export interface ExchangeOptions {
  signal?: AbortSignal;
  readStdin?(maxBytes: number): Promise<string>;
}

/** The daemon went away, or froze, without an answer. `sending` names the command whose input it may have sent. */
export interface Lost {
  lost: { sending?: string; frozen?: boolean };
}

/** Calls `onFrozen` once `heard` has not been called for too long. */
function watchSilence(onFrozen: () => void): { heard(): void; stop(): void } {
  // Beats are counted, not time, since this process too may have been suspended with the answer waiting for it.
  let missed = 0;
  let timer: AbortSignal;
  // Deno loads setTimeout at its first use, which would add a third to a plain call. This timer is built in.
  const arm = (): void => (timer = AbortSignal.timeout(HEARTBEAT_MS)).addEventListener("abort", beat);
  const beat = (): void => ++missed < MAX_MISSED_BEATS ? arm() : onFrozen();
  arm();
  return { heard: () => missed = 0, stop: () => timer.removeEventListener("abort", beat) };
}

/** One call over a fresh connection, which is closed afterwards. It works on any runtime. */
export async function exchange(
  channel: Channel,
  message: ClientMessage,
  { signal, readStdin }: ExchangeOptions = {},
): Promise<FinalMessage | Lost> {
  const wire = new Wire<DaemonMessage, ClientMessage>(channel);
  let sending: string | undefined;
  let grace: ReturnType<typeof setTimeout> | undefined;
  let abandoned = false;
  const abandon = (): void => {
    if (abandoned) return;
    abandoned = true;
    // Should it wake, it may still run the command.
    sending ??= "request" in message ? message.request.command : "unknown";
    channel.close();
  };
  const cancel = (): void => {
    wire.send({ cancel: true });
    grace = setTimeout(abandon, CANCEL_GRACE_MS);
  };
  wire.send(message);
  let silence = watchSilence(abandon);
  try {
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    for (let reply = await wire.receive(); reply; reply = await wire.receive()) {
      silence.heard();
      if ("sending" in reply) sending = reply.sending;
      else if ("needStdin" in reply) {
        silence.stop();
        const text = readStdin?.(reply.needStdin.maxBytes) ?? Promise.reject(new Error("There is no stdin here"));
        wire.send(await text.then((stdin) => ({ stdin }), (error: Error) => ({ stdinError: error.message })));
        silence = watchSilence(abandon);
      } else if (!("alive" in reply)) return reply;
    }
    return { lost: { sending, frozen: abandoned } };
  } finally {
    signal?.removeEventListener("abort", cancel);
    silence.stop();
    if (grace) clearTimeout(grace);
    if (!abandoned) channel.close();
  }
}
