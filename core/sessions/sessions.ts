import { join } from "node:path";
import { z } from "zod";
import { DesktopError, invalidArgs } from "../../platform/errors.ts";
import { ifPresent, namesIn, replaceFile } from "../../platform/files.ts";
import type { Call } from "../call.ts";
import type { Engine } from "../engine.ts";

const manifest = z.looseObject({
  version: z.literal(1),
  session_id: z.string(),
  name: z.string().optional(),
  created_at: z.number(),
  ended_at: z.number().nullable(),
  trace: z.enum(["on", "off"]),
  artifacts: z.enum(["events", "full"]),
  /** Desktop actions need an agent id. */
  multi_agent: z.boolean().optional(),
  /** The cursor overlay's settings, while it is enabled. */
  cursor_overlay: z.record(z.string(), z.unknown()).optional(),
});

export type Session = z.output<typeof manifest>;

/** Sessions on disk. They are read at each use, since another daemon may have ended one. */
export class Sessions {
  constructor(private readonly engine: Engine) {}

  folderOf(id: string): string {
    return join(this.engine.stateRoot.path, "sessions", id);
  }

  /** Undefined for an id that was never started, which is an untraced namespace. */
  find(id: string): Session | undefined {
    const path = join(this.folderOf(id), "session.json");
    const text = ifPresent(() => Deno.readTextFileSync(path));
    try {
      return text === undefined ? undefined : manifest.parse(JSON.parse(text));
    } catch {
      throw new DesktopError("INTERNAL", `${path} is damaged, or is from a newer release`, { details: { path } });
    }
  }

  current({ globals: { session } }: Call): Session | undefined {
    return session === undefined ? undefined : this.find(session);
  }

  /** Oldest first, leaving out any that cannot be read. */
  list(): Session[] {
    return namesIn(this.folderOf("")).flatMap((id) => {
      try {
        return this.find(id) ?? [];
      } catch {
        return [];
      }
    }).sort((a, b) => a.created_at - b.created_at);
  }

  save(session: Session): void {
    this.engine.stateRoot.open();
    replaceFile(join(this.folderOf(session.session_id), "session.json"), JSON.stringify(session));
  }

  admit(call: Call): void {
    const session = this.current(call);
    if (!session || /^(session end|daemon )/.test(call.command.name)) return;
    if (session.ended_at !== null) {
      throw invalidArgs(`The session ${session.session_id} has ended`, {
        suggestion: "Unset AGENT_DESKTOP_SESSION, and run: agent-desktop session start",
        details: { kind: "session_ended", session_id: session.session_id },
      });
    }
    if (session.multi_agent && call.command.changes && call.globals.agent_id === undefined) {
      throw invalidArgs("In a multi-agent session, each action needs an agent id", {
        suggestion: "Add --agent-id NAME",
      });
    }
  }
}
