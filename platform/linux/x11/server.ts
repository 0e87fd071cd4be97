import type { Deadline } from "../../deadline.ts";
import type { Plan } from "../../plan.ts";
import { Connection } from "./connection.ts";

/** The X server named by DISPLAY. It is connected to on first use, and again after the connection was lost. */
export class Server {
  private opening: Promise<Connection> | undefined;
  private current: Connection | undefined;

  /** Runs `work` within the deadline. `doing` reads "listing the windows". */
  use<T>(deadline: Deadline, doing: string, work: (x: Connection) => Promise<T>): Promise<T> {
    const connected = this.connect().then((x) => {
      deadline.throwIfExpired(doing);
      return work(x);
    });
    return deadline.race(connected, doing);
  }

  plan(label: string, deliver: (x: Connection, deadline: Deadline) => Promise<void>): Plan {
    return { label, deliver: (deadline) => this.use(deadline, `sending ${label}`, (x) => deliver(x, deadline)) };
  }

  close(): void {
    // A frozen server may keep a connection attempt waiting, so this does not wait for it.
    this.opening?.then((x) => x.close(), () => {});
    this.current?.close();
  }

  private connect(): Promise<Connection> {
    if (this.current && !this.current.closed.aborted) return Promise.resolve(this.current);
    return this.opening ??= Connection.open(Deno.env.get("DISPLAY") ?? "")
      .then((x) => this.current = x)
      .finally(() => this.opening = undefined);
  }
}
