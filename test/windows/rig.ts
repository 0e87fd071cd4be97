/** Runs Windows programs: directly on Windows, and through Wine anywhere else. run.ts sets up what this needs. */
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { Cli, REPOSITORY } from "../support/cli.ts";
import { Program } from "../support/program.ts";
import { StateFile } from "../support/state.ts";

export const UNDER_WINE = Deno.build.os !== "windows";
/** Holds the built test programs. */
export const WORK = Deno.env.get("WINDOWS_WORK")!;

/** Wine leaves its own standard error open in every descendant, the daemon too, so a pipe there would never end. */
const WINE = 'errors=$(mktemp); /usr/lib/wine/wine64 "$@" 2>"$errors"; status=$?; cat "$errors" >&2; rm "$errors"; exit $status';
const LOADER = UNDER_WINE ? ["sh", "-c", WINE, "wine"] : [];
export const DENO = [...LOADER, Deno.env.get("WINDOWS_DENO") ?? Deno.execPath()];

export function windowsPath(path: string): string {
  return UNDER_WINE ? `Z:${path.replaceAll("/", "\\")}` : path;
}

export function windowsProgram(executable: string, args: readonly string[], env: Record<string, string> = {}): Program {
  return new Program([...LOADER, executable, ...args], { env: { ...Deno.env.toObject(), ...env } });
}

/** The built product, with a state folder and so a daemon of its own. */
export class Session implements AsyncDisposable {
  readonly folder = Deno.makeTempDirSync({ dir: WORK });
  readonly env = { AGENT_DESKTOP_HOME: windowsPath(join(this.folder, "state")) };
  readonly cli = new Cli({
    executable: [
      ...DENO,
      "run",
      "--allow-all",
      "--quiet",
      "--no-config",
      windowsPath(join(REPOSITORY, "dist", "cli.js")),
    ],
    flags: [],
    env: { ...Deno.env.toObject(), ...this.env },
    cwd: this.folder,
  });
  readonly #pids: number[] = [];

  /** Starts the fixture, which lasts as long as the session. */
  async fixture(): Promise<StateFile> {
    const app = new StateFile(join(this.folder, `fixture-${this.#pids.length}.json`));
    windowsProgram(join(WORK, "fixture.exe"), [windowsPath(app.statePath)]);
    this.endLater((await app.until(({ ready }) => ready)).pid);
    return app;
  }

  endLater(pid: number): void {
    this.#pids.push(pid);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const pid of this.#pids) await windowsProgram("taskkill", ["/f", "/pid", String(pid)]).finish();
    assert.ok((await this.cli.run("daemon", "stop")).ok);
  }
}

export async function compile(...args: string[]): Promise<void> {
  const { exit, stderr } = await new Program([UNDER_WINE ? "x86_64-w64-mingw32-gcc" : "gcc", ...args], {
    env: Deno.env.toObject(),
  }).finish();
  assert.equal(exit, 0, stderr);
}

/** One file with no imports to fetch, since Deno under Wine has no cache of packages. */
export async function bundle(entry: string): Promise<string> {
  const script = join(WORK, `${basename(entry, ".ts")}.js`);
  const { exit, stderr } = await new Program([Deno.execPath(), "bundle", "--quiet", "--output", script, entry], {
    env: Deno.env.toObject(),
  }).finish();
  assert.equal(exit, 0, stderr);
  return script;
}
