import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { AppInfo, Apps, Launched, LaunchPlan, LaunchRequest } from "../apps.ts";
import type { Deadline } from "../deadline.ts";
import { DesktopError, invalidArgs } from "../errors.ts";
import type { Plan } from "../plan.ts";
import { poll } from "../shared/poll.ts";
import { processInstance, processStatus } from "./bindings/libproc.ts";
import { toolkitOf } from "./toolkits.ts";
import { runTool } from "./tools.ts";
import { askToQuit, bundleIdAt, installedApp, runningApps } from "./workspace.ts";

/** The session ends or misbehaves without these. */
const PROTECTED = new Set([
  "com.apple.loginwindow",
  "com.apple.dock",
  "com.apple.finder",
  "com.apple.systemuiserver",
  "com.apple.controlcenter",
  "com.apple.notificationcenterui",
  "com.apple.WindowManager",
]);

const EXIT_POLL_MS = 200;

function processState(pid: number, instance: string): "running" | "stopped" | "exited" {
  const status = processStatus(pid);
  if (!status || processInstance(pid) !== instance) return "exited";
  return status.stopped ? "stopped" : "running";
}

/** launchd is the app's parent, so its exit status is not ours to see. Only an exit during the launch matters. */
function endOf(pid: number, deadline: Deadline): Promise<number> {
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      const ended = !processStatus(pid);
      if (ended || deadline.expired) clearInterval(timer);
      if (ended) resolve(1);
    }, EXIT_POLL_MS);
    Deno.unrefTimer(timer);
  });
}

/** The environment without what says which app started the caller, which the new app would take for its own name. */
function inherited({ __CFBundleIdentifier: _, ...env }: Readonly<Record<string, string>>): Record<string, string> {
  return env;
}

function planBundle(path: string, request: LaunchRequest, arbitrary: boolean): LaunchPlan {
  const bundleId = bundleIdAt(path);
  const realPath = Deno.realPathSync(path);
  const copies = (): number[] =>
    runningApps().filter((app) => app.bundlePath === realPath || (bundleId && app.bundleId === bundleId))
      .map(({ pid }) => pid);
  return {
    label: "open",
    names: [basename(path, ".app"), ...(bundleId ? [bundleId] : [])],
    arbitrary,
    renderer: toolkitOf(path) === "chromium" ? "chromium" : undefined,
    async start(deadline): Promise<Launched> {
      const before = request.newWindow ? copies() : [];
      const flags = [...(request.activate ? [] : ["-g"]), ...(before.length > 0 ? ["-n"] : [])];
      const args = request.args.length > 0 ? ["--args", ...request.args] : [];
      // The app inherits open's environment, which keeps the values off any command line.
      await runTool("open", [...flags, "-a", path, ...args], deadline, {
        ...inherited(request.baseEnv),
        ...request.env,
      });
      const pid = await poll(deadline, () => copies().find((it) => !before.includes(it)));
      if (pid === undefined) throw deadline.error("waiting for the app to start");
      return { pid, exited: endOf(pid, deadline) };
    },
  };
}

function planExecutable(path: string, { args, baseEnv, env, cwd }: LaunchRequest): LaunchPlan {
  return {
    label: "spawn",
    names: [basename(path)],
    arbitrary: true,
    start(): Promise<Launched> {
      const options = { args: [...args], cwd, env: { ...inherited(baseEnv), ...env }, clearEnv: true, detached: true };
      const child = new Deno.Command(path, { ...options, stdin: "null", stdout: "null", stderr: "null" }).spawn();
      child.unref();
      return Promise.resolve({ pid: child.pid, exited: child.status.then(({ code }) => code) });
    },
  };
}

function isExecutable(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
}

function planLaunch(request: LaunchRequest): LaunchPlan {
  const { app, cwd, baseEnv } = request;
  const isPath = app.includes("/");
  const bundle = isPath ? resolve(cwd, app) : installedApp(app);
  if (bundle?.endsWith(".app") && existsSync(bundle)) return planBundle(bundle, request, isPath);
  const folders = isPath ? [cwd] : (baseEnv.PATH ?? "").split(":").filter(Boolean);
  const executable = folders.map((folder) => resolve(cwd, folder, app)).find(isExecutable);
  if (executable) return planExecutable(executable, request);
  throw new DesktopError("APP_NOT_FOUND", `No app is named ${JSON.stringify(app)}`, {
    suggestion: "Give the app's name as the Applications folder shows it, its bundle id or its path",
  });
}

function planClose({ name, pid, processInstance, bundleId }: AppInfo, force: boolean): Plan {
  if (PROTECTED.has(bundleId ?? "")) throw invalidArgs(`${name} is part of the desktop, and is not closed`);
  return {
    label: force ? "SIGKILL" : "NSRunningApplication.terminate",
    deliver: () =>
      Promise.try(() => {
        if (processState(pid, processInstance) === "exited") return;
        if (force) return Deno.kill(pid, "SIGKILL");
        if (askToQuit(pid)) return;
        throw new DesktopError("ACTION_FAILED", `${name} could not be asked to quit`, {
          suggestion: "Add --force to kill it, which loses unsaved work",
          delivery: "not_delivered",
        });
      }),
  };
}

export const apps: Apps = {
  list: () => Promise.try(runningApps),
  processState,
  planLaunch: (request) => Promise.try(planLaunch, request),
  planClose: (app, force) => Promise.try(planClose, app, force),
  planOpen: (target, baseEnv) =>
    Promise.resolve({
      label: "open",
      deliver: (deadline) => runTool("open", ["-g", "--", target], deadline, inherited(baseEnv)),
    }),
};
