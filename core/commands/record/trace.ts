import { basename, join } from "node:path";
import { Buffer } from "node:buffer";
import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import { ifPresent } from "../../../platform/files.ts";
import { optionalText } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand } from "../../command.ts";
import { saveOutput } from "../../files.ts";
import { Guards } from "../../guards/guards.ts";
import { type Session, Sessions } from "../../sessions/sessions.ts";
import { readTrace, type Trace, type TraceEvent } from "../../sessions/trace_reader.ts";

const MAX_EMBEDDED_BYTES = 64 * 1024 * 1024;

async function selectedTrace(call: Call): Promise<Trace & { session: Session; folder: string }> {
  const sessions = call.engine.service(Sessions);
  const session = sessions.current(call);
  if (!session) {
    throw invalidArgs(`${call.command.name} needs a session that was started, and is selected with --session`, {
      suggestion: "agent-desktop session list",
    });
  }
  const folder = sessions.folderOf(session.session_id);
  return { session, folder, ...await readTrace(folder) };
}

export const traceShow = defineCommand({
  name: "trace show",
  summary: "Show the selected session's last trace events",
  capability: "none",
  args: { limit: z.int().min(0).default(500).describe("0 is all"), event: optionalText("Only events that start so") },
  async run(call, { limit, event: prefix }) {
    const { session, segments, events: all, warnings } = await selectedTrace(call);
    const matched = all.filter(({ event }) => event.startsWith(prefix ?? ""));
    const events = matched.slice(-limit);
    return {
      session_id: session.session_id,
      segments,
      events,
      total_events: all.length,
      returned_events: events.length,
      truncated: events.length < matched.length,
      matched_events: prefix === undefined ? undefined : matched.length,
      warnings: warnings.length > 0 ? warnings : undefined,
    };
  },
});

export const traceExport = defineCommand({
  name: "trace export",
  summary: "Write the selected session's trace as one self-contained page",
  capability: "none",
  args: { out: optionalText("The .html file to write"), limit: z.int().min(0).default(5000).describe("0 is all") },
  timeoutMs: () => 60_000,
  async run(call, { out, limit }) {
    const { session, folder, events: all } = await selectedTrace(call);
    const events = all.slice(-limit);
    const pictured = events.filter(({ screenshot }) => typeof screenshot === "string");
    const pictures = new Map<TraceEvent, string>();
    let room = call.engine.service(Guards).allows(call, "screenshot") ? MAX_EMBEDDED_BYTES : 0;
    for (const event of pictured.toReversed()) {
      const png = ifPresent(() => Deno.readFileSync(join(folder, "screenshots", basename(event.screenshot as string))));
      if (png && (room -= png.length) >= 0) pictures.set(event, Buffer.from(png).toString("base64"));
    }
    const { TRACE_PAGE, tracePage } = await import("../../sessions/trace_page.ts");
    const page = new TextEncoder().encode(tracePage(session, events, pictures));
    const path = out === undefined ? join(folder, `trace-${session.session_id}.html`) : call.outputPath(out, "html");
    saveOutput(path, page, TRACE_PAGE);
    return {
      path,
      bytes: page.length,
      event_count: events.length,
      total_events: all.length,
      returned_events: events.length,
      truncated: events.length < all.length,
      screenshots_embedded: pictures.size,
      screenshots_skipped: pictured.length - pictures.size,
    };
  },
});
