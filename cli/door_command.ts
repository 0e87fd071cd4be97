import type { z } from "zod";
import type { Globals } from "../core/args.ts";
import type { ArgsOf, CommandSpec } from "../core/command.ts";
import type { DaemonLink } from "../core/daemon/client.ts";
import type { Origin, Printout } from "../core/daemon/protocol.ts";

export interface DoorContext {
  origin: Origin;
  globals: Globals;
  link: DaemonLink;
}

/** A command that runs in the caller's own process, such as a server. It is never offered to batches or tools. */
export interface DoorCommand<S extends z.ZodRawShape = z.ZodRawShape> extends CommandSpec<string, S> {
  /** Imports its code on demand, since the daemon loads this table too. The process exits when it resolves. */
  open(context: DoorContext, args: ArgsOf<S>): Promise<Printout>;
}

export function defineDoor<S extends z.ZodRawShape>(door: DoorCommand<S>): DoorCommand<S> {
  return door;
}
