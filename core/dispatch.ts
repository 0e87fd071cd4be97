/** From a request to its envelope. Every door comes through here. */
import { Deadline } from "../platform/deadline.ts";
import { DesktopError, hasCode, invalidArgs } from "../platform/errors.ts";
import { skippedByUnless } from "./actions/expectations.ts";
import { globalArgs, type Globals } from "./args.ts";
import { Call, type Caller } from "./call.ts";
import { checkArgs, type Command } from "./command.ts";
import { findCommand } from "./commands/table.ts";
import { withDebugPicture } from "./commands/screen/debug.ts";
import { withPostWait } from "./conditions/post_wait.ts";
import type { Env } from "./daemon/address.ts";
import type { Answer, Origin, Request } from "./daemon/protocol.ts";
import { Seats } from "./daemon/seats.ts";
import type { Engine } from "./engine.ts";
import { deliveryOf, type Envelope, failure, success } from "./envelope.ts";
import { Approvals } from "./guards/approvals.ts";
import { Guards } from "./guards/guards.ts";
import { renderText } from "./render.ts";
import { Sessions } from "./sessions/sessions.ts";

const MAX_ARG_CHARS = 65_536;
const MAX_LIST_ITEMS = 1000;
const DEFAULT_TIMEOUT_MS = 5000;
/** A limit of 0 means one try, and one try still takes time. */
const SINGLE_TRY_MS = 5000;

export function checkGlobals(globals: Readonly<Record<string, unknown>> | undefined, env: Env): Globals {
  return checkArgs({ name: "help", args: globalArgs, conflicts: [["wait_for", "wait_for_gone"]] }, {
    ...globals,
    session: globals?.session ?? env.AGENT_DESKTOP_SESSION,
    agent_id: globals?.agent_id ?? env.AGENT_DESKTOP_AGENT_ID,
  });
}

/** For every argument at once, so that none is searched for, or quoted back, at any size. `payload` has its own limit. */
function checkSizes(args: Readonly<Record<string, unknown>>, payload: string | undefined): void {
  for (const [name, value] of Object.entries(args)) {
    if (name === payload) continue;
    const items = [value].flat();
    const chars = items.reduce<number>((sum, item) => sum + (typeof item === "string" ? item.length : 0), 0);
    if (items.length > MAX_LIST_ITEMS) throw invalidArgs(`${name} has more than ${MAX_LIST_ITEMS} items`);
    if (chars > MAX_ARG_CHARS) throw invalidArgs(`${name} is longer than ${MAX_ARG_CHARS} characters`);
  }
}

/** Checks a request and makes its call, without running it. `limit` is an enclosing batch's deadline. */
export function prepareCall(engine: Engine, request: Request, caller: Caller, limit?: Deadline): Call {
  const command = findCommand(request.command);
  const { from_stdin: fromStdin, ...given } = request.args ?? {};
  checkSizes({ ...request.globals, ...given }, command.stdin?.arg);
  const args = checkArgs(command, given);
  const globals = checkGlobals(request.globals, caller.origin.env);
  const timeoutMs = (command.timeoutMs?.(args) ?? args.timeout_ms as number | undefined ?? DEFAULT_TIMEOUT_MS) ||
    SINGLE_TRY_MS;
  const deadline = limit?.within(timeoutMs) ?? Deadline.after(timeoutMs, caller.signal);
  const call = new Call(engine, command, args, globals, caller, deadline);
  call.withholdValues = fromStdin === true || args.secret === true;
  return call;
}

function requireDesktop({ engine, command, globals }: Call): void {
  if (globals.desktop !== undefined && globals.desktop !== engine.desktopName) {
    throw invalidArgs(`This daemon does not serve the desktop ${JSON.stringify(globals.desktop)}`, {
      suggestion: "Choose the desktop where the client is made, not for one call",
    });
  }
  if (engine.desktopName === undefined || engine.desktop || /^(desktop|daemon) /.test(command.name)) return;
  throw engine.desktops
    ? invalidArgs(`No private desktop named ${JSON.stringify(engine.desktopName)} is running`, {
      suggestion: `agent-desktop desktop start ${engine.desktopName}`,
      details: { kind: "desktop_not_running" },
    })
    : new DesktopError("PLATFORM_NOT_SUPPORTED", "Private desktops exist only on Linux");
}

async function runHandler(call: Call): Promise<unknown> {
  const { engine, command, args } = call;
  if (!command.standalone) {
    requireDesktop(call);
    await engine.service(Guards).admit(call);
  }
  const run = async (): Promise<unknown> => await skippedByUnless(call) ?? await command.run(call, args);
  return await withPostWait(call, () => withDebugPicture(call, run));
}

/** With `--approval-timeout`, waits for the person's answer and then starts again, so that all is checked afresh. */
async function withApproval(call: Call, run: () => Promise<unknown>): Promise<unknown> {
  const patience = Deadline.after(call.globals.approval_timeout ?? 0, call.caller.signal);
  const budgetMs = call.deadline.remainingMs;
  for (;;) {
    try {
      return await run();
    } catch (error) {
      if (!hasCode(error, "APPROVAL_REQUIRED", "CALLER_NOT_APPROVED") || patience.expired || call.delivered) {
        throw error;
      }
      await call.engine.service(Approvals).wait(call, error.options.details!.approval_id as string, patience);
      call.deadline = Deadline.after(budgetMs, call.caller.signal);
    }
  }
}

function failureOf({ command, delivered }: Call, error: DesktopError): Envelope {
  const looksRefused = (error.options.delivery ?? "not_delivered") === "not_delivered";
  return failure(command.name, delivered && looksRefused ? error.with({ delivery: "delivered_unverified" }) : error);
}

export async function runCall(call: Call): Promise<Envelope> {
  using _call = call;
  const command = call.command.name;
  let envelope: Envelope;
  try {
    if (!call.command.standalone) call.engine.service(Sessions).admit(call);
    call.trace("command.start", { command });
    envelope = success(command, await withApproval(call, () => runHandler(call)));
  } catch (thrown) {
    envelope = failureOf(call, DesktopError.from(thrown));
  }
  try {
    const code = envelope.ok ? undefined : envelope.error.code;
    call.trace("command.end", { command, ok: envelope.ok, duration_ms: call.elapsedMs, code });
  } catch (thrown) {
    if (!envelope.ok) return envelope;
    return failureOf(call, DesktopError.from(thrown).with({ delivery: deliveryOf(envelope.data) }));
  }
  return envelope;
}

export async function answer(engine: Engine, request: Request, caller: Caller, wantsText = false): Promise<Answer> {
  let call: Call;
  try {
    call = prepareCall(engine, request, caller);
    call.own(engine.service(Seats).take(call));
  } catch (thrown) {
    return withText(failure(request.command, DesktopError.from(thrown)), undefined, wantsText);
  }
  return withText(await runCall(call), call.command, wantsText);
}

/** For a command that needs no daemon. */
export async function answerStandalone(request: Request, origin: Origin, wantsText: boolean): Promise<Answer> {
  const command = findCommand(request.command);
  const data = await command.run({ origin } as Call, checkArgs(command, request.args ?? {}));
  return withText(success(command.name, data), command, wantsText);
}

function withText(envelope: Envelope, command: Command | undefined, wanted: boolean): Answer {
  return { envelope, text: wanted ? renderText(envelope, command) : undefined };
}
