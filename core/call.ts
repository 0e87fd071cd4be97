import { extname, resolve } from "node:path";
import type { Deadline } from "../platform/deadline.ts";
import { invalidArgs } from "../platform/errors.ts";
import type { Platform } from "../platform/platform.ts";
import type { WindowInfo } from "../platform/windows.ts";
import type { Globals } from "./args.ts";
import type { Capability, Command } from "./command.ts";
import type { InterimMessage, Origin } from "./daemon/protocol.ts";
import type { Engine } from "./engine.ts";
import { Guards } from "./guards/guards.ts";
import { Tracer } from "./sessions/tracer.ts";

/** The client at the other end of a connection. */
export interface Caller {
  origin: Origin;
  /** As the OS gives it. */
  pid: number | undefined;
  signal: AbortSignal;
  tell(news: InterimMessage): Promise<unknown>;
}

let calls = 0;

/** One run of one command. */
export class Call {
  /** The window that it read or acted on. */
  window?: WindowInfo;
  /** What `Command.baseline` gave, in a batch. */
  baseline?: unknown;
  /** The text came from stdin or is a secret, so results leave values out. */
  withholdValues = false;
  /** Its change has been sent, so whatever fails from now on must not pass for a refusal. */
  delivered = false;
  readonly startedAt: number = performance.now();
  /** Ties together the trace events of one call. */
  readonly serial: number = ++calls;
  private readonly owned: Disposable[] = [];

  constructor(
    readonly engine: Engine,
    readonly command: Command,
    /** Checked, with defaults filled in. */
    readonly args: Readonly<Record<string, unknown>>,
    /** With the session and agent id from the environment filled in. */
    readonly globals: Globals,
    readonly caller: Caller,
    /** It starts afresh only when the call is repeated after waiting for an approval. */
    public deadline: Deadline,
  ) {}

  get platform(): Platform {
    return this.engine.platform;
  }

  get origin(): Origin {
    return this.caller.origin;
  }

  /** Whether it may take the focus and use the real pointer and keyboard. */
  get headed(): boolean {
    return this.globals.headed === true || this.engine.unattended;
  }

  /** Tells agents apart: the session and the agent id. */
  get agentKey(): string {
    return `${this.globals.session ?? ""}/${this.globals.agent_id ?? ""}`;
  }

  get elapsedMs(): number {
    return Math.round(performance.now() - this.startedAt);
  }

  /** A path that the caller gave, made absolute. */
  path(path: string): string {
    return resolve(this.origin.cwd, path);
  }

  /** A path to write to. Under a name of its choice, such as a shell's start-up file, a caller could get code run. */
  outputPath(given: string, extension: "png" | "html"): string {
    const path = this.path(given);
    if (extname(path).toLowerCase() === `.${extension}` || this.engine.service(Guards).allows(this, "shell")) {
      return path;
    }
    throw invalidArgs(`Without the shell capability, the file's name must end in .${extension}`);
  }

  /** Throws unless this caller has that grant, for that window's app if one is given. */
  require(capability: Capability, window?: WindowInfo): void {
    this.engine.service(Guards).require(this, capability, window);
  }

  /** The window as this caller may see it: one that it may not read has no title, which can say much. */
  censored(window: WindowInfo): WindowInfo {
    return this.engine.service(Guards).allows(this, "read", window)
      ? window
      : { ...window, title: "", accessible: false };
  }

  trace(event: string, fields?: Record<string, unknown>): void {
    this.engine.service(Tracer).emit(this, event, fields);
  }

  /** Keeps a resource until the call ends. */
  own<T extends Disposable>(resource: T): T {
    this.owned.push(resource);
    return resource;
  }

  [Symbol.dispose](): void {
    for (const resource of this.owned.splice(0).reverse()) resource[Symbol.dispose]();
  }
}
