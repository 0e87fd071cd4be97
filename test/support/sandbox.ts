import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { Cli, EXECUTABLE } from "./cli.ts";
import { Program, type ProgramOptions } from "./program.ts";

/** A fresh home folder and state root, with no display. Nothing of the developer's own desktop is in its environment. */
export class Sandbox implements AsyncDisposable {
  /** Short, because the paths of the sockets below it are limited to about 100 bytes. */
  readonly dir = Deno.makeTempDirSync({ dir: "/tmp", prefix: "ad-" });
  readonly home = this.#folder("home");
  readonly stateRoot = this.#folder("state");
  /** What `spawn` and `output` give to programs. */
  env: Record<string, string>;
  cli: Cli;
  readonly #cleanup = new AsyncDisposableStack();

  constructor(env: Record<string, string> = {}) {
    this.env = {
      PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}`,
      LANG: "C.UTF-8",
      HOME: this.home,
      XDG_RUNTIME_DIR: this.#folder("run"),
      AGENT_DESKTOP_HOME: this.stateRoot,
      DENO_DIR: Deno.env.get("DENO_DIR") ?? join(homedir(), ".cache", "deno"),
      DENO_NO_UPDATE_CHECK: "1",
      GSETTINGS_BACKEND: "memory",
      ...env,
    };
    const cli = this.cli = new Cli({ executable: [EXECUTABLE], flags: [], env: this.env, cwd: this.dir });
    this.defer(() => rm(this.dir, { recursive: true, force: true, maxRetries: 10 }));
    this.defer(() => existsSync(EXECUTABLE) && cli.raw("daemon", "stop"));
  }

  #folder(name: string): string {
    Deno.mkdirSync(this.path(name), { mode: 0o700 });
    return this.path(name);
  }

  /** A path in the scratch folder, which is also every program's working directory. */
  path(...parts: string[]): string {
    return join(this.dir, ...parts);
  }

  /** Runs at disposal, newest first. */
  defer(cleanup: () => unknown): void {
    this.#cleanup.defer(async () => void await cleanup());
  }

  /** Disposes of it with the sandbox, at the latest. */
  own<T extends AsyncDisposable>(resource: T): T {
    return this.#cleanup.use(resource);
  }

  /** Starts a program in here, with `options.env` added. */
  spawn(command: readonly string[], options: Partial<ProgramOptions> = {}): Program {
    return this.own(new Program(command, { cwd: this.dir, ...options, env: { ...this.env, ...options.env } }));
  }

  /** The trimmed output of a program that must succeed, such as a witness: `output("xdotool", "getactivewindow")`. */
  async output(...command: (string | number)[]): Promise<string> {
    const { exit, stdout, stderr } = await new Program(command.map(String), { cwd: this.dir, env: this.env }).finish();
    assert.equal(exit, 0, `${command.join(" ")} failed: ${stderr}`);
    return stdout.trim();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#cleanup.disposeAsync();
  }
}
