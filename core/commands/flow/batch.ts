import { z } from "zod";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import { parseCombo } from "../../actions/combo.ts";
import { flag, identifier, optionalText, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand, jsonSchemaOf } from "../../command.ts";
import { parseCondition } from "../../conditions/conditions.ts";
import type { Request } from "../../daemon/protocol.ts";
import { deliveryOf, type Envelope, failure } from "../../envelope.ts";
import { looksLikeRef, parseRef } from "../../refs/ref.ts";
import { renderText } from "../../render.ts";
import { parseSelector } from "../../tree/selector.ts";
import { LIMITS, parseBatch, readBatchFile } from "./batch_input.ts";
import type { ArgTypes } from "./batch_requote.ts";

const SEMANTICS = {
  atomic: false,
  order: "sequential",
  batch_retries: false,
  command_retry_contracts: "preserved",
  successful_action_disposition: "data.disposition",
  error_disposition: "error.disposition",
};

/** The person must answer or act before anything further could be right. */
const STOPPING_CODES = ["APPROVAL_REQUIRED", "CALLER_NOT_APPROVED", "PAUSED"];

const entry = z.strictObject({
  command: z.string(),
  args: z.record(z.string(), z.unknown()).nullish(),
  session: identifier.nullish(),
});

type Row = Envelope & { index: number; execution: "completed" | "not_started"; not_started_reason?: string };

export interface BatchData {
  results: Row[];
  total_entries: number;
  completed_entries: number;
  not_started_entries: number;
  timeout_ms: number;
  elapsed_ms: number;
  limits: typeof LIMITS;
  semantics: typeof SEMANTICS;
  stopped?: { reason: string; index: number };
}

/** Each row's text, kept beside the result so that it is made with the row's own command. */
const renderings = new WeakMap<Row, () => string>();

async function entriesOf(call: Call, json: string | undefined, file: string | undefined): Promise<unknown[]> {
  if (file !== undefined) return parseBatch(await readBatchFile(call.path(file)));
  if (json === undefined) throw invalidArgs("batch needs its commands, --file or --stdin");
  const { ALL_COMMANDS } = await import("../table.ts");
  const typesOf: ArgTypes = (command) => {
    const schemas = ALL_COMMANDS.filter(({ name }) => name === command || name.startsWith(`${command} `))
      .map(({ args }) => jsonSchemaOf(args));
    const properties = Object.assign({}, ...schemas.map(({ properties }) => properties));
    return schemas.length === 1 ? schemas[0]! : { properties };
  };
  const fromStdin = call.withholdValues;
  return parseBatch(json, call.origin.door === "cli" && !fromStdin ? typesOf : undefined);
}

async function requestOf(call: Call, item: unknown): Promise<Request> {
  const parsed = entry.safeParse(item);
  if (!parsed.success) throw invalidArgs(z.prettifyError(parsed.error).replaceAll("\n", " "));
  const { ALL_COMMANDS, findCommand } = await import("../table.ts");
  const group = ALL_COMMANDS.filter(({ name }) => name.startsWith(`${parsed.data.command} `));
  const { action, ...rest } = parsed.data.args ?? {};
  const command = group.length === 0 ? findCommand(parsed.data.command) : findCommand(
    action == null
      ? group.find(({ isDefault }) => isDefault)?.name ?? parsed.data.command
      : `${parsed.data.command} ${action}`,
  );
  if (command.forPerson || /^(batch|cursor-overlay|daemon)\b/.test(command.name)) {
    throw invalidArgs(`${command.name} cannot be part of a batch`);
  }
  const { wait_for: _a, wait_for_gone: _b, wait_timeout: _c, ...globals } = call.globals;
  const args = group.length === 0 ? parsed.data.args ?? {} : rest;
  return { command: command.name, args, globals: { ...globals, session: parsed.data.session ?? globals.session } };
}

/** Handlers parse these themselves, which in a batch would be after the earlier entries had run. */
function checkSyntax({ args, platform }: Call): void {
  const texts = (...names: string[]): string[] =>
    names.flatMap((name) => args[name]).filter((value) => typeof value === "string");
  for (const target of texts("ref_id", "from", "to")) (looksLikeRef(target) ? parseRef : parseSelector)(target);
  for (const condition of texts("expect", "unless", "conditions")) parseCondition(condition);
  for (const combo of texts("combo")) parseCombo(combo, (name) => platform.input.knowsKey(name));
}

export const batch = defineCommand({
  name: "batch",
  summary: "Run several commands in order, in one call",
  capability: "none",
  args: {
    commands_json: z.preprocess((given) => Array.isArray(given) ? JSON.stringify(given) : given, z.string()).optional()
      .describe("A JSON array of {command, args}"),
    file: optionalText("Read the array from this file"),
    stop_on_error: flag("Stop at the first entry that fails"),
    ...timeoutArg(60_000),
  },
  positionals: ["commands_json"],
  conflicts: [["commands_json", "file"]],
  stdin: { arg: "commands_json", maxBytes: LIMITS.max_input_bytes },
  text: ({ results, stopped }: BatchData) =>
    [
      ...results.map((row) => `#${row.index} ${renderings.get(row)?.() ?? renderText(row)}`),
      ...stopped ? [`Stopped at #${stopped.index}: ${stopped.reason}`] : [],
    ].join("\n"),
  async run(call, args): Promise<BatchData> {
    // The dispatcher imports the table that holds this command.
    const { prepareCall, runCall } = await import("../../dispatch.ts");
    const caller = { ...call.caller, origin: { ...call.origin, byPerson: false } };
    const prepare = (request: Request): Call => prepareCall(call.engine, request, caller, call.deadline);
    const requests: Request[] = [];
    for (const [index, item] of (await entriesOf(call, args.commands_json, args.file)).entries()) {
      try {
        requests.push(await requestOf(call, item));
        checkSyntax(prepare(requests[index]!));
      } catch (thrown) {
        const { code, message, options } = DesktopError.from(thrown);
        const details = {
          batch_index: index,
          batch_command: entry.shape.command.safeParse((item as Request | null)?.command).data,
        };
        throw new DesktopError(code, `Entry ${index}: ${message}`, { ...options, details });
      }
    }

    const results: Row[] = [];
    let stopped: BatchData["stopped"];
    let [outputBytes, baseline]: [number, unknown] = [0, undefined];
    const skip = (index: number, reason: string, error: DesktopError): void => {
      results.push({
        ...failure(requests[index]!.command, error),
        index,
        execution: "not_started",
        not_started_reason: reason,
      });
      stopped = { reason, index };
    };
    for (const [index, request] of requests.entries()) {
      if (call.deadline.expired) {
        skip(index, "deadline", call.deadline.error("running the batch"));
        break;
      }
      const ownBaseline = baseline;
      try {
        using next = requests[index + 1] && prepare(requests[index + 1]!);
        baseline = await next?.command.baseline?.(next, next.args);
      } catch (thrown) {
        skip(index, "pre_action_baseline_failed", DesktopError.from(thrown));
        break;
      }
      const current = Object.assign(prepare(request), { baseline: ownBaseline });
      let envelope = await runCall(current);
      call.delivered ||= current.delivered;
      const overflows =
        (outputBytes += new TextEncoder().encode(JSON.stringify(envelope)).length) > LIMITS.max_output_bytes;
      if (overflows) envelope = withoutOutput(envelope);
      const error = envelope.ok ? undefined : envelope.error;
      const row: Row = error?.details?.kind === "session_ended"
        ? { ...envelope, index, execution: "not_started", not_started_reason: "session_ended" }
        : { ...envelope, index, execution: "completed" };
      renderings.set(row, () => renderText(envelope, current.command));
      results.push(row);
      const reason = overflows ? "output_limit" : error &&
        (STOPPING_CODES.includes(error.code) ? error.code.toLowerCase() : args.stop_on_error && "stop_on_error");
      if (reason) stopped = { reason, index };
      if (stopped) break;
    }
    const completed = results.filter(({ execution }) => execution === "completed").length;
    return {
      results,
      total_entries: requests.length,
      completed_entries: completed,
      not_started_entries: requests.length - completed,
      timeout_ms: args.timeout_ms,
      elapsed_ms: call.elapsedMs,
      limits: LIMITS,
      semantics: SEMANTICS,
      stopped,
    };
  },
});

/** The entry ran, so what it delivered is still reported. */
function withoutOutput(envelope: Envelope): Envelope {
  const delivery = envelope.ok ? deliveryOf(envelope.data) : envelope.error.disposition.delivery;
  const message = `The batch's output passed ${LIMITS.max_output_bytes} bytes, so this result is left out`;
  return failure(envelope.command, invalidArgs(message, { delivery, details: { kind: "output_limit" } }));
}
