/** Runs Windows programs: directly on Windows, and through Wine anywhere else. run.ts sets up what this needs. */
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { Cli, REPOSITORY } from "../support/cli.ts";
import { Program } from "../support/program.ts";
import { StateFile } from "../support/state.ts";

export const UNDER_WINE = Deno.build.os !== "windows";
/** Holds the built test programs. */
export const WORK = Deno.env.get("WINDOWS_WORK")!;

export const COMPILER = UNDER_WINE ? "x86_64-w64-mingw32-gcc" : "gcc";
export const WINE = "/usr/lib/wine/wine64";

/** Wine leaves its own standard error open in every descendant, the daemon too, so a pipe there would never end. */
const SCRIPT = `errors=$(mktemp); ${WINE} "$@" 2>"$errors"; status=$?; cat "$errors" >&2; rm "$errors"; exit $status`;
const LOADER = UNDER_WINE ? ["sh", "-c", SCRIPT, "wine"] : [];
const DENO_EXE = windowsPath(Deno.env.get("WINDOWS_DENO") ?? Deno.execPath());
export const DENO = [...LOADER, DENO_EXE];
/** The command line of the built CLI. */
export const PRODUCT = [
  DENO_EXE,
  "run",
  "--allow-all",
  "--quiet",
  "--no-config",
  windowsPath(join(REPOSITORY, "dist", "cli.js")),
];

export function windowsPath(path: string): string {
  return UNDER_WINE ? `Z:${path.replaceAll("/", "\\")}` : path;
}

export function windowsProgram(executable: string, args: readonly string[], env: Record<string, string> = {}): Program {
  return new Program([...LOADER, executable, ...args], { env: { ...Deno.env.toObject(), ...env } });
}

/** The built product, with a policy, a state folder and so a daemon of its own. */
export class Session implements AsyncDisposable {
  readonly folder = Deno.makeTempDirSync({ dir: WORK });
  readonly env = {
    AGENT_DESKTOP_HOME: windowsPath(join(this.folder, "state")),
    AGENT_DESKTOP_USER_HOME: windowsPath(this.folder),
    DENO_NO_UPDATE_CHECK: "1",
  };
  readonly cli = new Cli({
    executable: [...LOADER, ...PRODUCT],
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
  const { exit, stderr } = await new Program([COMPILER, ...args], {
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
