/** Starts the programs that make up a desktop, each once the one before it is ready. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Deadline } from "../../deadline.ts";
import { DesktopError, hasCode } from "../../errors.ts";
import type { Environment } from "../programs.ts";
import { rootHasProperty } from "./bindings/xcb.ts";
import type { DesktopPrograms } from "./requirements.ts";
import { writeXAuthority } from "./x_authority.ts";

/** Apps write to the log too, when the bus or the window manager starts them. */
const MAX_LOG_BYTES = 1 << 20;

export interface Service {
  pid: number;
  ended: Promise<unknown>;
}

export class Services {
  private logged = 0;

  constructor(
    private readonly programs: DesktopPrograms,
    private readonly logPath: string,
    private readonly deadline: Deadline,
  ) {}

  /** Gives the display's name with the server. */
  async startDisplay(size: string, authority: string, env: Environment): Promise<Service & { display: string }> {
    for (let attempt = 1;; attempt++) {
      // Left to itself, Xvfb takes the lowest free number, which a person's session or a stale DISPLAY may want.
      const number = 100 + Math.floor(Math.random() * 30000);
      if (existsSync(`/tmp/.X11-unix/X${number}`) || existsSync(`/tmp/.X${number}-lock`)) continue;
      writeXAuthority(authority, number);
      const display = `:${number}`;
      // A reset, which comes when the last client leaves, would drop the root property that names the accessibility bus.
      const args = [display, "-displayfd", "1", "-auth", authority, "-nolisten", "tcp", "-noreset"];
      try {
        return { ...await this.start(this.programs.xvfb, [...args, "-screen", "0", `${size}x24`], env), display };
      } catch (error) {
        if (attempt >= 3 || !hasCode(error, "ACTION_FAILED")) throw error;
      }
    }
  }

  startSessionBus(address: string, env: Environment): Promise<Service> {
    const args = ["--session", "--nofork", "--nopidfile", "--print-address", `--address=${address}`];
    return this.start(this.programs.dbusDaemon, args, env);
  }

  startAccessibilityBus(env: Environment): Promise<Service> {
    const isReady = async (): Promise<boolean> => {
      const question = ["--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", "string:org.a11y.Bus"];
      const args = ["--session", "--print-reply=literal", ...question];
      const { stdout } = await new Deno.Command(this.programs.dbusSend, { args, env, clearEnv: true }).output();
      return new TextDecoder().decode(stdout).includes("true") && rootHasProperty("AT_SPI_BUS");
    };
    // The launcher saves its switches in GSettings, which with a shared home folder are the person's.
    const unsaved = { ...env, GSETTINGS_BACKEND: "memory" };
    return this.start(this.programs.busLauncher, ["--launch-immediately", "--a11y=1"], unsaved, isReady);
  }

  async startWindowManager(env: Environment): Promise<void> {
    const { windowManager } = this.programs;
    if (windowManager) await this.start(windowManager, [], env, () => rootHasProperty("_NET_SUPPORTING_WM_CHECK"));
  }

  /** Without `isReady`, a program is ready once it has printed something. */
  private async start(
    path: string,
    args: string[],
    env: Environment,
    isReady?: () => boolean | Promise<boolean>,
  ): Promise<Service> {
    const stdio = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command(path, { args, env, clearEnv: true, cwd: env.HOME, ...stdio }).spawn();
    let printed = false;
    let complaints = "";
    let status: Deno.CommandStatus | undefined;
    this.log(child.stdout, () => printed = true);
    const drained = this.log(child.stderr, (text) => complaints = (complaints + text).slice(-2000));
    const ended = child.status.then((result) => status = result);
    while (!await (isReady?.() ?? printed)) {
      if (status) {
        await Promise.race([drained, this.deadline.sleep(200)]);
        throw new DesktopError("ACTION_FAILED", `${basename(path)} exited with status ${status.code} as it started`, {
          suggestion: `Read ${this.logPath}`,
          platformDetail: complaints.trim() || undefined,
          details: { kind: "desktop_start_failed" },
        });
      }
      this.deadline.throwIfExpired(`waiting for ${basename(path)} to start`);
      await this.deadline.sleep(10);
    }
    return { pid: child.pid, ended };
  }

  private async log(output: ReadableStream<Uint8Array>, onText: (text: string) => void): Promise<void> {
    for await (const chunk of output) {
      onText(new TextDecoder().decode(chunk));
      if ((this.logged += chunk.length) > MAX_LOG_BYTES) continue;
      // A full disk, or a state root that was deleted, must not stop the reading and so block the program.
      await Deno.writeFile(this.logPath, chunk, { append: true, mode: 0o600 }).catch(() => {});
    }
  }
}
