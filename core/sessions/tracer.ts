import { dirname, join } from "node:path";
import { invalidArgs } from "../../platform/errors.ts";
import { ifPresent, writeFailure } from "../../platform/files.ts";
import type { Call } from "../call.ts";
import type { Engine } from "../engine.ts";
import { Sessions } from "./sessions.ts";

export const TRACE_SCHEMA = 1;

const PRIVATE_FIELD = /^(text|value|name|title|url|label|description|password|selector|message)$/;

/** Appends events to a session's trace, or to the file that `--trace` names. */
export class Tracer {
  private sequence = 0;
  private readonly files = new WeakMap<Call, string | undefined>();

  constructor(private readonly engine: Engine) {}

  emit(call: Call, event: string, fields: Record<string, unknown> = {}): void {
    if (!this.files.has(call)) this.files.set(call, this.fileFor(call));
    const path = this.files.get(call);
    if (path === undefined) return;
    const line = (name: string, rest: Record<string, unknown>): string => {
      const { session = null, agent_id } = call.globals;
      const entry = {
        event: name,
        ts_ms: Date.now(),
        seq: ++this.sequence,
        session_id: session,
        agent_id,
        call: call.serial,
        ...rest,
      };
      return JSON.stringify(entry, (key, value) => PRIVATE_FIELD.test(key) ? { redacted: true } : value) + "\n";
    };
    try {
      const existing = ifPresent(() => Deno.statSync(path));
      if (existing?.isFifo) throw new Error("it is a pipe, which could block the daemon");
      const isNew = !existing?.size;
      if (isNew && call.globals.trace === undefined) Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      const text = (isNew ? line("trace.meta", { schema: TRACE_SCHEMA }) : "") + line(event, fields);
      Deno.writeTextFileSync(path, text, { append: true, mode: isNew ? 0o600 : undefined });
    } catch (cause) {
      // In mid-call, input may be on its way. The same fault then fails the call at its end, with the right disposition.
      if (call.globals.trace_strict && event.startsWith("command.")) throw writeFailure(path, cause);
    }
  }

  private fileFor(call: Call): string | undefined {
    const { trace, trace_strict: strict, session } = call.globals;
    if (trace !== undefined) return call.path(trace);
    const sessions = this.engine.service(Sessions);
    if (sessions.current(call)?.trace === "on") {
      return join(sessions.folderOf(session!), "trace", `${Deno.pid}-${this.engine.lifetime.startedAt}.jsonl`);
    }
    if (strict) throw invalidArgs("--trace-strict needs --trace, or a session that traces");
    return undefined;
  }
}
