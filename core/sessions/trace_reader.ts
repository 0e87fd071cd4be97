import { join } from "node:path";
import { namesIn } from "../../platform/files.ts";
import { TRACE_SCHEMA } from "./tracer.ts";

export interface TraceEvent extends Record<string, unknown> {
  event: string;
  ts_ms: number;
  seq: number;
  segment: string;
}

export interface Trace {
  segments: { segment: string; event_count: number }[];
  /** In order of time. */
  events: TraceEvent[];
  warnings: string[];
}

function parseLine(line: string, segment: string): TraceEvent | undefined {
  try {
    const event = JSON.parse(line);
    return typeof event.event === "string" ? { ...event, segment } : undefined;
  } catch {
    return undefined;
  }
}

/** Merges a session's segments, one for each daemon that wrote to it. A damaged line is skipped with a warning. */
export async function readTrace(sessionFolder: string): Promise<Trace> {
  const folder = join(sessionFolder, "trace");
  const trace: Trace = { segments: [], events: [], warnings: [] };
  for (const name of namesIn(folder).filter((each) => each.endsWith(".jsonl")).sort()) {
    const segment = name.slice(0, -".jsonl".length);
    const lines = (await Deno.readTextFile(join(folder, name))).split("\n").filter(Boolean);
    const events = lines.flatMap((line) => parseLine(line, segment) ?? []);
    if (events.length < lines.length) {
      trace.warnings.push(`${name}: ${lines.length - events.length} damaged lines skipped`);
    }
    if (events.some(({ schema }) => typeof schema === "number" && schema > TRACE_SCHEMA)) {
      trace.warnings.push(`${name} is from a newer release`);
    }
    trace.segments.push({ segment, event_count: events.length });
    trace.events = trace.events.concat(events);
  }
  trace.events.sort((a, b) => a.ts_ms - b.ts_ms || a.seq - b.seq);
  return trace;
}
