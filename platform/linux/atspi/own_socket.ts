/** Reaching the socket that an app with atk-bridge serves beside the bus. */
import { existsSync } from "node:fs";
import type { Deadline } from "../../deadline.ts";
import { Connection, DBusError, isDBusError } from "../dbus/mod.ts";
import { liveProcesses } from "../process.ts";
import type { Accessible } from "./accessible.ts";

/** Connects, and checks that this app answers there. Descriptors cannot be sent before a first answer. */
export async function greet(address: string, root: Accessible, deadline: Deadline): Promise<Connection> {
  const socket = await Connection.toPeer(address, deadline);
  try {
    const request = root.request("Accessible.GetApplication", undefined, [], "(so)");
    const [[busName]] = await socket.call<[[string, string]]>(request, deadline);
    if (busName === root.app.busName) return socket;
    throw DBusError.standard("NoServer", `Another app answers at ${address}`);
  } catch (error) {
    socket.close();
    throw error;
  }
}

/** A sandboxed app's path is one in its own mounts, and the bus may know only its proxy's pid. */
function* spellingsOf(address: string): Generator<string> {
  yield address;
  const [, path] = /^unix:path=([^,;]+)/.exec(address) ?? [];
  if (!path) return;
  for (const { pid } of liveProcesses()) {
    const root = `/proc/${pid}/root`;
    if (existsSync(root + decodeURIComponent(path))) yield `unix:path=${root}${path}`;
  }
}

/** The socket at the address that the app gave, with the address that reaches it from here. */
export async function findSocket(
  given: string,
  root: Accessible,
  deadline: Deadline,
): Promise<{ socket: Connection; address: string } | undefined> {
  for (const address of spellingsOf(given)) {
    try {
      return { socket: await greet(address, root, deadline), address };
    } catch (error) {
      if (!isDBusError(error)) throw error;
    }
  }
  return undefined;
}
