import type { Channel, ClientMessage, DaemonMessage, FinalMessage, InterimMessage } from "./protocol.ts";
import { Wire } from "./protocol.ts";

export interface ExchangeOptions {
  signal?: AbortSignal;
  readStdin?(maxBytes: number): Promise<string>;
  onProgress?(progress: Extract<InterimMessage, { progress: unknown }>["progress"]): void;
}

/** The daemon went away without an answer. `sending` names the command whose input it had begun to send. */
export interface Lost {
  lost: { sending?: string };
}

/** One call over a fresh connection, which is closed afterwards. It works on any runtime. */
export async function exchange(
  channel: Channel,
  message: ClientMessage,
  { signal, readStdin, onProgress }: ExchangeOptions = {},
): Promise<FinalMessage | Lost> {
  const wire = new Wire<DaemonMessage, ClientMessage>(channel);
  const cancel = (): void => void wire.send({ cancel: true });
  let sending: string | undefined;
  try {
    wire.send(message);
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    for (let reply = await wire.receive(); reply; reply = await wire.receive()) {
      if ("sending" in reply) sending = reply.sending;
      else if ("progress" in reply) onProgress?.(reply.progress);
      else if ("needStdin" in reply) {
        const text = readStdin?.(reply.needStdin.maxBytes) ?? Promise.reject(new Error("There is no stdin here"));
        wire.send(await text.then((stdin) => ({ stdin }), (error: Error) => ({ stdinError: error.message })));
      } else return reply;
    }
    return { lost: { sending } };
  } finally {
    signal?.removeEventListener("abort", cancel);
    channel.close();
  }
}
