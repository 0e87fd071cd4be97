import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Endpoint } from "../browser.ts";
import type { Deadline } from "../deadline.ts";
import { directClient } from "../direct_client.ts";
import { DesktopError, invalidArgs } from "../errors.ts";
import { Connection } from "./connection.ts";
import { identify, type Identity } from "./instance.ts";

/** A browser's WebSocket, always on 127.0.0.1. The path holds an id that is new at each start. */
export interface Address {
  port: number;
  path: string;
}

export interface Joined {
  connection: Connection;
  identity: Identity;
}

const BROWSER_PATH = /^\/devtools\/browser(\/[\w-]+)?$/;

/** The port to launch with: the one asked for if it is free, or for 0 any free one. */
export function reservePort(port: number, args: readonly string[]): number {
  const conflict = args.find((arg) => /^(--?|\/)remote-(debugging-|allow-origins)/.test(arg));
  if (conflict) {
    throw invalidArgs(`--cdp sets up the endpoint itself, so ${JSON.stringify(conflict)} cannot be passed too`, {
      details: { kind: "cdp_switch_conflict" },
    });
  }
  try {
    using listener = Deno.listen({ hostname: "127.0.0.1", port });
    return listener.addr.port;
  } catch (thrown) {
    throw invalidArgs(`Port ${port} is not free`, {
      suggestion: "Pass --cdp with no port to have a free one chosen",
      details: { kind: "cdp_port_in_use", port },
      platformDetail: (thrown as Error).message,
    });
  }
}

export function endpointUnavailable(port: number, why: string): DesktopError {
  return new DesktopError("ACTION_FAILED", `The app started, but has no DevTools endpoint on port ${port}: ${why}`, {
    suggestion: "Only Chromium and Electron apps have one, and Chrome only with --arg=--user-data-dir=FOLDER",
    details: { kind: "cdp_endpoint_unavailable", port },
    delivery: "delivered_unverified",
  });
}

export async function awaitAddress(port: number, deadline: Deadline): Promise<Address> {
  using client = directClient();
  for (; !deadline.expired; await deadline.sleep(50)) {
    const signal = AbortSignal.timeout(Math.ceil(Math.min(deadline.remainingMs, 5000)));
    const path = await fetch(`http://127.0.0.1:${port}/json/version`, { client, signal, redirect: "error" })
      .then((response) => response.json())
      .then(({ webSocketDebuggerUrl }) => new URL(webSocketDebuggerUrl).pathname)
      .catch(() => "");
    if (BROWSER_PATH.test(path)) return { port, path };
  }
  throw endpointUnavailable(port, "nothing answered in time");
}

/** A browser that allows debugging says where in its data folder. The file stays behind after a crash. */
export function advertisedAddress(dataDir: string): Address | undefined {
  const file = join(dataDir, "DevToolsActivePort");
  if (!existsSync(file)) return undefined;
  const [port = "", path = ""] = Deno.readTextFileSync(file).split(/\r?\n/);
  return /^\d{1,5}$/.test(port) && Number(port) < 65536 && BROWSER_PATH.test(path)
    ? { port: Number(port), path }
    : undefined;
}

export async function joinAt({ port, path }: Address, deadline: Deadline): Promise<Joined> {
  const connection = await Connection.overSocket(port, path, deadline);
  try {
    return { connection, identity: await identify(connection, deadline) };
  } catch (thrown) {
    connection.close();
    throw thrown;
  }
}

export function endpointOf({ port, path }: Address, product: string): Endpoint {
  return { port, http_endpoint: `http://127.0.0.1:${port}`, websocket_url: `ws://127.0.0.1:${port}${path}`, product };
}
