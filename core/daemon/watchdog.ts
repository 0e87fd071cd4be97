/** Undoes held keys and keymap changes when the daemon dies. The daemon keeps the watchdog's stdin open. */
import type { Platform } from "../../platform/platform.ts";
import { selfCommand } from "../../platform/self.ts";

export const WATCHDOG_ARG = "__watchdog";

/** The daemon's side. It sends the whole list of records at each change, so only the last line counts. */
export class Watchdog {
  private readonly records = new Set<{ record: unknown }>();
  private pipe?: WritableStreamDefaultWriter<Uint8Array>;

  async undoOnDeath(record: unknown): Promise<Disposable> {
    const entry = { record };
    this.records.add(entry);
    await this.publish();
    return {
      [Symbol.dispose]: () => {
        if (this.records.delete(entry)) this.publish().catch(() => {});
      },
    };
  }

  private publish(): Promise<void> {
    const newestFirst = [...this.records].map(({ record }) => record).reverse();
    return (this.pipe ??= this.start()).write(new TextEncoder().encode(JSON.stringify(newestFirst) + "\n"));
  }

  private start(): WritableStreamDefaultWriter<Uint8Array> {
    const { command, args } = selfCommand([WATCHDOG_ARG]);
    const child = new Deno.Command(command, { args, stdin: "piped", stdout: "null", stderr: "null", detached: true })
      .spawn();
    child.status.then(() => this.pipe = undefined);
    return child.stdin.getWriter();
  }
}

/** The watchdog's side. */
export async function watchDaemon(platform: Platform): Promise<void> {
  let lines = [""];
  for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    lines = (lines.join("\n") + chunk).split("\n").slice(-2);
  }
  const records: unknown[] = lines.length === 2 ? JSON.parse(lines[0]!) : [];
  if (records.length > 0) await platform.undo(records);
  await platform.close();
}
