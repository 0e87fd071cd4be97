/** Private desktops: Xvfb, a session bus, the accessibility bus and a window manager under one supervisor. */
import { Deadline } from "../../deadline.ts";
import {
  desktopEnv,
  type DesktopRecord,
  type DesktopSettings,
  type PrivateDesktops,
  type StartOptions,
} from "../../desktops.ts";
import { DesktopError, invalidArgs } from "../../errors.ts";
import { removeIfPresent } from "../../files.ts";
import { selfCommand } from "../../self.ts";
import { processState, signalProcess } from "../process.ts";
import { exec, spawn } from "./exec.ts";
import { endMembers, MEMBER_VARIABLE, membersFolder, spareSelf } from "./members.ts";
import { DesktopFolder } from "./records.ts";
import { defaultWindowManager, diagnose, findDesktopPrograms, WINDOW_MANAGERS } from "./requirements.ts";
import type { Order, Report } from "./supervisor.ts";

const CLEAN_UP_MS = 5000;

function running(folder: DesktopFolder): DesktopRecord | undefined {
  const record = folder.read();
  return record && processState(record.pid, record.processInstance) !== "exited" ? record : undefined;
}

function requireSameSettings(record: DesktopRecord, wanted: Partial<DesktopSettings>): void {
  const differs = Object.entries(wanted).some(([key, value]) =>
    value !== undefined && value !== record[key as keyof DesktopSettings]
  );
  if (!differs) return;
  throw invalidArgs(`The desktop "${record.name}" is already running with other options`, {
    suggestion: `agent-desktop desktop stop ${record.name}`,
    details: { kind: "desktop_running" },
  });
}

/** Clears away what is left when a supervisor was killed. */
async function clearRemains(
  folder: DesktopFolder,
  runtimeFolder: string | undefined,
  deadline: Deadline,
): Promise<void> {
  if (runtimeFolder) {
    await endMembers(runtimeFolder, [Deno.pid], deadline);
    removeIfPresent(runtimeFolder);
  }
  removeIfPresent(folder.recordPath);
}

async function readReport(supervisor: Deno.ChildProcess): Promise<Report> {
  let line = "";
  for await (const text of supervisor.stdout.pipeThrough(new TextDecoderStream())) {
    if ((line += text).endsWith("\n")) return JSON.parse(line);
  }
  throw new DesktopError("INTERNAL", `The desktop's supervisor exited with status ${(await supervisor.status).code}`);
}

async function launch(folder: DesktopFolder, options: StartOptions, deadline: Deadline): Promise<void> {
  const baseEnv = options.baseEnv ?? Deno.env.toObject();
  const settings = {
    width: options.width ?? 1920,
    height: options.height ?? 1080,
    windowManager: options.windowManager ?? defaultWindowManager(baseEnv),
    shareHome: options.shareHome ?? false,
    attended: options.attended ?? false,
  };
  const programs = findDesktopPrograms(settings.windowManager, baseEnv);
  Deno.mkdirSync(folder.path, { recursive: true, mode: 0o700 });
  removeIfPresent(folder.logPath);
  // A socket's path holds 107 bytes, which the state root or TMPDIR may not leave room for.
  const runtimeFolder = Deno.makeTempDirSync({ dir: "/tmp", prefix: "agent-desktop-" });
  Deno.mkdirSync(membersFolder(runtimeFolder));
  const { stateRoot, name } = folder;
  const order: Order = { stateRoot, name, settings, programs, runtimeFolder, timeoutMs: deadline.remainingMs };
  const { command, args } = selfCommand(["__desktop", JSON.stringify(order)]);
  const supervisor = new Deno.Command(command, {
    args,
    env: desktopEnv(baseEnv, { env: { [MEMBER_VARIABLE]: runtimeFolder, DENO_NO_UPDATE_CHECK: "1" } }),
    clearEnv: true,
    cwd: "/",
    detached: true,
    stdin: "null",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  try {
    const { error } = await deadline.race(readReport(supervisor), `starting the desktop "${name}"`);
    if (error) throw new DesktopError(error.code, error.message, error.options);
  } catch (thrown) {
    await clearRemains(folder, runtimeFolder, Deadline.after(CLEAN_UP_MS));
    throw thrown;
  }
  supervisor.unref();
}

async function stop(folder: DesktopFolder, deadline: Deadline): Promise<boolean> {
  const record = running(folder);
  const runtimeFolder = folder.read()?.env[MEMBER_VARIABLE];
  if (record && runtimeFolder) {
    // This process may itself be on the desktop, and has a reply to give.
    spareSelf(runtimeFolder);
    const supervisor = { pid: record.pid, instance: record.processInstance };
    signalProcess(supervisor, "SIGTERM");
    signalProcess(supervisor, "SIGCONT");
    while (processState(supervisor.pid, supervisor.instance) !== "exited") {
      deadline.throwIfExpired(`stopping the desktop "${folder.name}"`);
      await deadline.sleep(10);
    }
  }
  await clearRemains(folder, runtimeFolder, deadline);
  return record !== undefined;
}

export function createDesktops(stateRoot: string): PrivateDesktops {
  const folderOf = (name: string): DesktopFolder => new DesktopFolder(stateRoot, name);
  return {
    windowManagers: [...WINDOW_MANAGERS, "none"],
    list: () => DesktopFolder.all(stateRoot).flatMap((folder) => running(folder) ?? []),
    find: (name) => running(folderOf(name)),
    diagnose,
    exec,
    spawn,

    async start(name, options, deadline): Promise<DesktopRecord & { started: boolean }> {
      const folder = folderOf(name);
      return await folder.exclusively(deadline, async () => {
        const present = running(folder);
        if (present) {
          const { baseEnv: _, ...settings } = options;
          requireSameSettings(present, settings);
          return { ...present, started: false };
        }
        await clearRemains(folder, folder.read()?.env[MEMBER_VARIABLE], deadline);
        await launch(folder, options, deadline);
        const record = running(folder);
        if (!record) throw new DesktopError("ACTION_FAILED", `The desktop ended as it started; see ${folder.logPath}`);
        return { ...record, started: true };
      });
    },

    async stop(name, deadline): Promise<boolean> {
      const folder = folderOf(name);
      return folder.read() !== undefined && await folder.exclusively(deadline, () => stop(folder, deadline));
    },

    async purge(name, deadline): Promise<void> {
      const folder = folderOf(name);
      await folder.exclusively(deadline, async () => {
        await stop(folder, deadline);
        removeIfPresent(folder.path);
      });
    },

    async supervise([order = ""]): Promise<void> {
      const { supervise } = await import("./supervisor.ts");
      await supervise(JSON.parse(order));
    },
  };
}
