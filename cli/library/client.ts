import process from "node:process";
import type { Globals } from "../../core/args.ts";
import { callDaemon, type DaemonLink } from "../../core/daemon/client.ts";
import type { Answer, Origin, Request } from "../../core/daemon/protocol.ts";
import type { Disposition, Envelope, ErrorBody, Recovery } from "../../core/envelope.ts";
import { type ErrorCode, invalidArgs } from "../../platform/errors.ts";
import { Queue } from "../mcp/queue.ts";
import { cancelledBeforeSending, refusal, type ToolResult, toolResult } from "../mcp/results.ts";
import { AGENT_COMMANDS, desktopRequest } from "../mcp/tools.ts";
import { libraryLink } from "./link.ts";
import { type CommandName, type DataOf, methodName, type Methods, type Parameters } from "./methods.ts";

/** The rest wait here, so that one `Promise.all` cannot use up the daemon's seats. */
const MAX_CONCURRENT_CALLS = 64;

/** The command line's global flags, by their batch names. They apply to every call. */
export interface DesktopOptions extends Omit<Globals, "output" | "verbose"> {
  /** The agent's name in the highlight. */
  name?: string;
  /** The `agent-desktop` that starts the daemon. By default, the one that came with this library. */
  executable?: string;
  /** In place of this process's environment. */
  env?: Readonly<Record<string, string>>;
  /** What relative paths start from. */
  cwd?: string;
}

/** Global flags for one call. The daemon is chosen once, by the constructor. */
export interface CallOptions extends Omit<Globals, "output" | "verbose" | "desktop" | "socket"> {
  /** Cancels the call. It then fails with TIMEOUT, and its disposition says what may have been delivered. */
  signal?: AbortSignal;
}

/** A command's error envelope. Look at `disposition.retry` before trying again. */
export class CommandError extends Error {
  override readonly name = "CommandError";
  readonly code: ErrorCode;
  readonly disposition: Disposition;
  readonly suggestion?: string;
  readonly recovery?: Recovery;
  readonly platformDetail?: string;
  readonly details: Record<string, unknown>;

  constructor(readonly command: string, body: ErrorBody) {
    super(body.message);
    this.code = body.code;
    this.disposition = body.disposition;
    this.suggestion = body.suggestion;
    this.recovery = body.recovery;
    this.platformDetail = body.platform_detail;
    this.details = body.details ?? {};
  }
}

class Client implements Disposable {
  readonly #link: DaemonLink;
  readonly #origin: Omit<Origin, "cwd">;
  readonly #cwd: string | undefined;
  readonly #globals: Globals;
  readonly #running = new Set<AbortController>();
  readonly #calls = new Queue(MAX_CONCURRENT_CALLS);
  #disposed = false;

  constructor({ name, executable, env = { ...process.env } as Origin["env"], cwd, ...globals }: DesktopOptions = {}) {
    this.#link = libraryLink({ env, executable, desktop: globals.desktop, socket: globals.socket });
    this.#origin = { door: "library", env, label: name, attached: globals.socket !== undefined };
    this.#cwd = cwd;
    this.#globals = globals;
  }

  async #send(request: Request, text: boolean, { signal, ...flags }: CallOptions = {}): Promise<Answer> {
    if (this.#disposed) return refusal(request.command, invalidArgs("This AgentDesktop has been disposed of"));
    if (signal?.aborted) return refusal(request.command, cancelledBeforeSending());
    const cancellation = new AbortController();
    const cancel = (): void => cancellation.abort();
    signal?.addEventListener("abort", cancel);
    this.#running.add(cancellation);
    const origin = { ...this.#origin, cwd: this.#cwd ?? process.cwd() };
    const message = {
      origin,
      text,
      request: { ...request, globals: { ...this.#globals, ...request.globals, ...flags } },
    };
    const send = (): Promise<Answer> => callDaemon(this.#link, message, { signal: cancellation.signal });
    const answer = await this.#calls.run(cancellation.signal, send);
    this.#running.delete(cancellation);
    signal?.removeEventListener("abort", cancel);
    return answer ?? refusal(request.command, cancelledBeforeSending());
  }

  /** Runs a request and gives its envelope. It never throws. */
  async request(request: Request, options?: CallOptions): Promise<Envelope> {
    return (await this.#send(request, false, options)).envelope;
  }

  /** Runs a command by name. It gives the `data`, or throws a `CommandError`. */
  async call<Name extends CommandName>(
    command: Name,
    ...[args, options]: Parameters<Name, CallOptions>
  ): Promise<DataOf<Name>> {
    const envelope = await this.request({ command, args: args as Request["args"] }, options);
    if (!envelope.ok) throw new CommandError(command, envelope.error);
    return envelope.data as DataOf<Name>;
  }

  /** Runs a model's call of one of `desktopTools`, and gives what the MCP server would. It never throws. */
  async callTool(tool: string, args?: Request["args"], options?: CallOptions): Promise<ToolResult> {
    let request: Request;
    try {
      request = desktopRequest(tool, args);
    } catch (thrown) {
      return toolResult({ command: tool }, refusal("unknown", thrown));
    }
    return toolResult(request, await this.#send(request, true, options));
  }

  /** Cancels the calls in flight. The daemon is shared, and exits by itself when idle. */
  [Symbol.dispose](): void {
    this.#disposed = true;
    for (const cancellation of this.#running) cancellation.abort();
  }
}

for (const { name } of AGENT_COMMANDS) {
  Object.defineProperty(Client.prototype, methodName(name), {
    configurable: true,
    writable: true,
    value(this: Client, ...parameters: Parameters<CommandName, CallOptions>): Promise<unknown> {
      return this.call(name as CommandName, ...parameters);
    },
  });
}

/** A client of the daemon, with one method for each command. Nothing starts until the first call. */
export type AgentDesktop = Client & Methods<CallOptions>;
export const AgentDesktop = Client as new (options?: DesktopOptions) => AgentDesktop;
