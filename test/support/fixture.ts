import { join } from "node:path";
import { servePage } from "../fixtures/serve.ts";
import { type Browser, type BrowserOptions, openBrowser } from "./browser.ts";
import { type Cli, REPOSITORY } from "./cli.ts";
import type { Program } from "./program.ts";
import type { Sandbox } from "./sandbox.ts";
import { StateFile } from "./state.ts";
import { eventually, until } from "./wait.ts";

export const NATIVE_TOOLKITS = ["gtk3", "gtk4", "qt5", "qt6"] as const;
export const BROWSERS = ["chromium", "firefox"] as const;
export const TOOLKITS = [...NATIVE_TOOLKITS, ...BROWSERS] as const;
export type Toolkit = (typeof TOOLKITS)[number];

export interface FixtureOptions extends BrowserOptions {
  title?: string;
  /** A native fixture's app name. */
  name?: string;
  csd?: boolean;
  blockMs?: number;
}

/** A running fixture app. */
export class Fixture extends StateFile implements AsyncDisposable {
  /** What `--app` takes. */
  app = "";
  windowId = "";

  constructor(statePath: string, readonly program: Program, private readonly cli: Cli, readonly url?: string) {
    super(statePath);
  }

  get pid(): number {
    return this.program.pid;
  }

  /** The flags that aim a command at its main window. */
  get scope(): string[] {
    return ["--window-id", this.windowId];
  }

  /** A ref to the control with this role and exact name, counting from 0 among its twins. */
  async ref(role: string, name: string, nth = 0): Promise<string> {
    const { match } = await this.cli.ok("find", ...this.scope, "--role", role, "--name", name, "--exact", "--nth", nth);
    if (!match?.ref_id) throw new Error(`There is no ${role} "${name}" with a ref`);
    return match.ref_id;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.program[Symbol.asyncDispose]();
  }
}

export function startPython(sandbox: Sandbox, script: string, args: string[], env?: Record<string, string>): Program {
  const command = ["/usr/bin/python3", "-B", join(REPOSITORY, "test", "fixtures", script), ...args];
  return sandbox.spawn(command, { env: { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1", ...env } });
}

/** Waits for the app to say that it is shown. One that dies first fails at once, with what it printed. */
export async function shown(file: StateFile, program: Program): Promise<void> {
  await until(`${program.command.join(" ")} to show its window`, () => !program.running || file.state.ready);
  if (!program.running) throw new Error(`${program.command.join(" ")} ended: ${program.stderr}`);
}

function startNative(sandbox: Sandbox, toolkit: Toolkit, statePath: string, options: FixtureOptions): Fixture {
  const { title, name, csd, blockMs, args = [], env } = options;
  const qt = /^qt(\d)$/.exec(toolkit)?.[1];
  const flags = Object.entries({ title, name, qt, "block-ms": blockMs })
    .flatMap(([flag, value]) => value === undefined ? [] : [`--${flag}=${value}`]);
  const all = [statePath, ...flags, ...(csd ? ["--csd"] : []), ...args];
  return new Fixture(statePath, startPython(sandbox, qt ? "qt.py" : `${toolkit}.py`, all, env), sandbox.cli);
}

function startPage(sandbox: Sandbox, browser: Browser, statePath: string, options: FixtureOptions): Fixture {
  const url = new URL(sandbox.own(servePage(statePath)).url);
  if (options.title) url.searchParams.set("title", options.title);
  if (options.blockMs) url.searchParams.set("block-ms", String(options.blockMs));
  return new Fixture(statePath, openBrowser(sandbox, browser, url.href, options), sandbox.cli, url.href);
}

/** Works in any sandbox whose `env` and `cli` reach a display. */
export async function startFixture(sandbox: Sandbox, toolkit: Toolkit, options: FixtureOptions = {}): Promise<Fixture> {
  const statePath = sandbox.path(`${toolkit}-${crypto.randomUUID().slice(0, 8)}.json`);
  const fixture = toolkit === "chromium" || toolkit === "firefox"
    ? startPage(sandbox, toolkit, statePath, options)
    : startNative(sandbox, toolkit, statePath, options);
  await shown(fixture, fixture.program);
  await eventually(async () => {
    const windows: { id: string; pid: number; title: string; app_name: string }[] = await sandbox.cli.ok(
      "list-windows",
    );
    const window = windows.find(({ pid, title }) => pid === fixture.pid && title.includes(options.title ?? "Fixture"));
    if (!window) throw new Error(`No window of process ${fixture.pid} is among ${JSON.stringify(windows)}`);
    [fixture.windowId, fixture.app] = [window.id, window.app_name];
    await fixture.ref("button", "Press");
  });
  return fixture;
}
