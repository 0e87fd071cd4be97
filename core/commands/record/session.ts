import { join } from "node:path";
import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import { ifPresent, namesIn } from "../../../platform/files.ts";
import { boundedText, flag, identifier } from "../../args.ts";
import { Call } from "../../call.ts";
import { Presence } from "../screen/presence.ts";
import { defineCommand } from "../../command.ts";
import { Snapshots } from "../../refs/snapshots.ts";
import { type Session, Sessions } from "../../sessions/sessions.ts";

/** A session written to this recently may still be in use. */
const RECENT_MS = 5 * 60_000;

let started = 0;

export const sessionStart = defineCommand({
  name: "session start",
  summary: "Start a session, with a trace and refs of its own",
  capability: "none",
  args: {
    name: boundedText(128).min(1).optional().describe("A name to know it by"),
    no_trace: flag("Keep no trace"),
    screenshots: flag("Keep a picture with each action's trace"),
    cursor: flag("Show the agent's cursor"),
    multi_agent: flag("Several agents share it; needs --cursor"),
  },
  conflicts: [["no_trace", "screenshots"]],
  async run(call, args) {
    const { engine, platform } = call;
    if (args.multi_agent && !args.cursor) throw invalidArgs("--multi-agent needs --cursor");
    const now = Date.now();
    const id = `run-${now}-${Deno.pid}-${started++}`;
    const session: Session = {
      version: 1,
      session_id: id,
      name: args.name,
      created_at: now,
      ended_at: null,
      trace: args.no_trace ? "off" : "on",
      artifacts: args.screenshots ? "full" : "events",
      multi_agent: args.multi_agent,
      cursor_overlay: args.cursor ? {} : undefined,
    };
    engine.service(Sessions).save(session);
    const { ended_at: _, ...shown } = listed(session);
    using inSession = new Call(
      engine,
      call.command,
      args,
      { ...call.globals, session: id },
      call.caller,
      call.deadline,
    );
    const rendered = args.cursor && await engine.service(Presence).introduce(inSession, {});
    return {
      ...shown,
      ...activationOf(id, platform.os),
      rendered,
    };
  },
});

/** How to select a session, which starting it does not do. */
export function activationOf(
  id: string,
  os: string,
): { next: string; activation: { environment: string; value: string } } {
  const environment = "AGENT_DESKTOP_SESSION";
  const next = os === "windows" ? `$env:${environment} = "${id}"` : `export ${environment}=${id}`;
  return { next, activation: { environment, value: id } };
}

function listed(
  { session_id, name, created_at, ended_at, trace, artifacts }: Session,
): Pick<Session, "session_id" | "created_at" | "ended_at" | "trace" | "artifacts"> & { name: string | null } {
  return { session_id, name: name ?? null, created_at, ended_at, trace, artifacts };
}

export const sessionEnd = defineCommand({
  name: "session end",
  summary: "End a session, and let go of what it holds",
  capability: "none",
  args: { id: identifier.optional().describe("The selected session if left out") },
  positionals: ["id"],
  async run({ engine, globals }, { id = globals.session }) {
    const session = id === undefined ? undefined : engine.service(Sessions).find(id);
    if (!session) {
      throw invalidArgs(id ? `No session ${id} was started` : "No session is selected", {
        suggestion: "agent-desktop session list",
      });
    }
    const endedAt = session.ended_at ?? Date.now();
    engine.service(Sessions).save({ ...session, ended_at: endedAt });
    await engine.announce((service) => service.onSessionEnd?.(session.session_id));
    return { session_id: session.session_id, ended_at: endedAt };
  },
});

export const sessionList = defineCommand({
  name: "session list",
  summary: "List the sessions, oldest first",
  capability: "none",
  args: {},
  run: ({ engine }) => ({ sessions: engine.service(Sessions).list().map(listed) }),
});

function lastWritten(folder: string): number {
  const paths = [
    join(folder, "session.json"),
    ...namesIn(join(folder, "trace")).map((name) => join(folder, "trace", name)),
  ];
  return Math.max(...paths.map((path) => ifPresent(() => Deno.statSync(path).mtime?.getTime()) ?? 0));
}

export const sessionGc = defineCommand({
  name: "session gc",
  summary: "Delete sessions that are no longer in use, with their traces",
  capability: "none",
  args: {
    older_than: z.int().min(0).optional().describe("Only those not written to for this many seconds"),
    ended: flag("Only those that have ended"),
  },
  run({ engine }, { older_than: seconds = 0, ended }) {
    const sessions = engine.service(Sessions);
    const minimumAge = Math.max(seconds * 1000, ended ? 0 : RECENT_MS);
    const removed = sessions.list()
      .filter(({ session_id: id, ended_at }) =>
        (!ended || ended_at !== null) && Date.now() - lastWritten(sessions.folderOf(id)) >= minimumAge
      ).map(({ session_id }) => session_id);
    for (const id of removed) {
      Deno.removeSync(sessions.folderOf(id), { recursive: true });
      engine.service(Snapshots).forget(id);
    }
    return { removed };
  },
});
