import type { Channel, ClientMessage, DaemonMessage, FinalMessage } from "./protocol.ts";
import { Wire } from "./protocol.ts";

/** How long a daemon has to answer once its call is cancelled. One that does not is frozen. */
const CANCEL_GRACE_MS = 5000;

export interface ExchangeOptions {
  signal?: AbortSignal;
  readStdin?(maxBytes: number): Promise<string>;
}

/** The daemon went away without an answer. `sending` names the command whose input it had begun to send. */
export interface Lost {
  lost: { sending?: string };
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
    abandoned = true;
    // Should it wake, it may still run the command.
    sending ??= "request" in message ? message.request.command : "unknown";
    channel.close();
  };
  const cancel = (): void => {
    wire.send({ cancel: true });
    grace = setTimeout(abandon, CANCEL_GRACE_MS);
  };
  try {
    wire.send(message);
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    for (let reply = await wire.receive(); reply; reply = await wire.receive()) {
      if ("sending" in reply) sending = reply.sending;
      else if ("needStdin" in reply) {
        const text = readStdin?.(reply.needStdin.maxBytes) ?? Promise.reject(new Error("There is no stdin here"));
        wire.send(await text.then((stdin) => ({ stdin }), (error: Error) => ({ stdinError: error.message })));
      } else return reply;
    }
    return { lost: { sending } };
  } finally {
    signal?.removeEventListener("abort", cancel);
    // Deno loads its timers at their first use, which would add a third to a plain call.
    if (grace) clearTimeout(grace);
    if (!abandoned) channel.close();
  }
}
