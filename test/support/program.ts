import { type ChildProcess, spawn } from "node:child_process";
import process from "node:process";
import { PATIENCE_MS } from "./wait.ts";

export interface ProgramOptions {
  /** The whole environment: nothing is inherited. */
  env: Record<string, string>;
  cwd?: string;
  /** Left out, the program has no standard input. */
  stdin?: string | Uint8Array;
  /** Leaves standard input open, for the caller to write to `child.stdin`. */
  keepStdin?: boolean;
}

export interface Outcome {
  /** Null when a signal ended it. */
  exit: number | null;
  stdout: string;
  stderr: string;
}

/** A process in a group of its own, so that disposing of it also ends whatever it started. */
export class Program implements AsyncDisposable {
  readonly child: ChildProcess;
  /** The exit status. Children that it leaves behind do not delay this. */
  readonly exited: Promise<number | null>;
  readonly #closed: Promise<unknown>;
  stdout = "";
  stderr = "";

  constructor(readonly command: readonly string[], { env, cwd, stdin, keepStdin }: ProgramOptions) {
    const input = stdin === undefined && !keepStdin ? "ignore" : "pipe";
    this.child = spawn(command[0]!, command.slice(1), { env, cwd, detached: true, stdio: [input, "pipe", "pipe"] });
    this.child.stdout?.setEncoding("utf8").on("data", (text: string) => this.stdout += text);
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => this.stderr += text);
    // A program may exit without reading its input, and its outcome then tells why.
    this.child.stdin?.on("error", () => {});
    if (stdin !== undefined) this.child.stdin?.end(stdin);
    this.exited = new Promise((resolve, reject) => this.child.on("exit", resolve).on("error", reject));
    this.#closed = new Promise((resolve) => this.child.on("close", resolve));
  }

  get pid(): number {
    return this.child.pid!;
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Signals the whole group. */
  kill(signal: NodeJS.Signals = "SIGKILL"): void {
    try {
      process.kill(-this.pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
  }

  /** Waits for its exit and the end of its output. One that hangs is killed, and fails the test. */
  async finish(timeoutMs = 2 * PATIENCE_MS): Promise<Outcome> {
    let timer;
    const hung = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`Hung: ${this.command.join(" ")}\n${this.stderr}`)), timeoutMs);
    });
    try {
      const [exit] = await Promise.race([Promise.all([this.exited, this.#closed]), hung]);
      return { exit, stdout: this.stdout, stderr: this.stderr };
    } catch (error) {
      await this[Symbol.asyncDispose]();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.child.pid) return;
    this.kill();
    await this.exited;
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
  }
}
