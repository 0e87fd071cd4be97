import type { Deadline } from "../deadline.ts";
import { BUS, isDBusError, sessionBus } from "./dbus/mod.ts";

async function ask<T>(member: string, name: string, deadline: Deadline): Promise<T | undefined> {
  const bus = await sessionBus.get(deadline);
  try {
    return (await bus.call<[T]>({ ...BUS, member, signature: "s", args: [name] }, deadline))[0];
  } catch (error) {
    if (isDBusError(error, "NameHasNoOwner")) return undefined;
    throw error;
  }
}

/** The unique name behind a name on the session bus. It starts no service. */
export function ownerOf(name: string, deadline: Deadline): Promise<string | undefined> {
  return ask("GetNameOwner", name, deadline);
}

export function pidOf(name: string, deadline: Deadline): Promise<number | undefined> {
  return ask("GetConnectionUnixProcessID", name, deadline);
}

/** Whether a call to this name would be answered, by a running service or by one that the bus starts. */
export async function isReachable(name: string, deadline: Deadline): Promise<boolean> {
  if (await ownerOf(name, deadline)) return true;
  const bus = await sessionBus.get(deadline);
  const [names] = await bus.call<[string[]]>({ ...BUS, member: "ListActivatableNames", returns: "as" }, deadline);
  return names.includes(name);
}
