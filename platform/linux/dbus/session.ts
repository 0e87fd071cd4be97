import { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import { Connection } from "./connection.ts";
import { isDBusError } from "./types.ts";

const CONNECT_MS = 10_000;

/** A connection that is opened on first use, and again after it was lost. */
export class LazyConnection {
  private opening: Promise<Connection> | undefined;
  private current: Connection | undefined;

  constructor(private readonly connect: (deadline: Deadline) => Promise<Connection>) {}

  get(deadline: Deadline): Promise<Connection> {
    if (this.current?.open) return Promise.resolve(this.current);
    // Callers share the attempt, so it does not run on the first one's deadline.
    this.opening ??= this.connect(Deadline.after(CONNECT_MS))
      .then((connection) => this.current = connection)
      .finally(() => this.opening = undefined);
    return deadline.race(this.opening, "connecting to D-Bus");
  }

  close(): void {
    this.opening?.then((connection) => connection.close(), () => {});
    this.current?.close();
  }
}

/** A new connection to the session bus. With none it throws PLATFORM_NOT_SUPPORTED, and never starts one. */
export async function connectToSessionBus(deadline: Deadline): Promise<Connection> {
  const runtimeDir = Deno.env.get("XDG_RUNTIME_DIR");
  const address = Deno.env.get("DBUS_SESSION_BUS_ADDRESS") ||
    (runtimeDir ? `unix:path=${encodeURIComponent(`${runtimeDir}/bus`)}` : "");
  try {
    return await Connection.toBus(address, deadline);
  } catch (error) {
    if (!isDBusError(error)) throw error;
    throw new DesktopError("PLATFORM_NOT_SUPPORTED", "There is no D-Bus session bus to connect to", {
      suggestion: "Run this inside a desktop session, or start a private one: agent-desktop desktop start work",
      details: { kind: "no_session_bus" },
      platformDetail: address ? error.message : "DBUS_SESSION_BUS_ADDRESS and XDG_RUNTIME_DIR are not set",
    });
  }
}

/** The session bus connection that the whole back end shares. The platform closes it. */
export const sessionBus = new LazyConnection(connectToSessionBus);
