import type { Deadline } from "./deadline.ts";
import type { Plan } from "./plan.ts";

export interface AppInfo {
  name: string;
  pid: number;
  processInstance: string;
  /** A bundle id, desktop id or application user model id. */
  bundleId?: string;
  /** Other names that `--app` accepts: the executable's, the window class, the launcher entry's. Never a title. */
  aliases: readonly string[];
  presentation: "foreground" | "background";
}

export interface LaunchRequest {
  /** A display name, bundle or desktop id, command or path. */
  app: string;
  args: readonly string[];
  /** The caller's environment, which the back end points at this desktop. */
  baseEnv: Readonly<Record<string, string>>;
  /** What `--env` asked for. It wins over everything else. */
  env: Readonly<Record<string, string>>;
  cwd: string;
  /** False asks the OS not to give the app the focus. */
  activate: boolean;
  /** A fresh window even where the app is running. */
  newWindow: boolean;
}

export interface Launched {
  pid: number;
  /** Resolves with the exit status if the process is seen to end. A launcher that hands over ends with 0. */
  exited: Promise<number>;
  /** Whether it started that process, directly or through others. Absent where that cannot be told. */
  started?(pid: number): boolean;
}

export interface LaunchPlan {
  label: string;
  /** Names that the app may have once it runs, to find a running copy or the process that a launcher hands over to. */
  names: readonly string[];
  /** Not an installed desktop app but a path or a bare command, which needs the `shell` grant. */
  arbitrary: boolean;
  renderer?: "chromium";
  /** Starts it, with what its toolkit needs to expose a tree, so that it outlives the daemon. */
  start(deadline: Deadline): Promise<Launched>;
}

export interface Apps {
  /** Running apps. On the path of every `--app` call, so it is fast and waits for no app. */
  list(deadline: Deadline): Promise<AppInfo[]>;
  /** `stopped` is a suspended process. */
  processState(pid: number, processInstance: string): "running" | "stopped" | "exited";
  /** Throws APP_NOT_FOUND when nothing launchable has that name. */
  planLaunch(request: LaunchRequest, deadline: Deadline): Promise<LaunchPlan>;
  /** Asks the app to quit, or with `force` kills it. A process that the desktop needs is INVALID_ARGS. */
  planClose(app: AppInfo, force: boolean, deadline: Deadline): Promise<Plan>;
  /** Opens an absolute path or a URL with its default app. */
  planOpen(target: string, baseEnv: Readonly<Record<string, string>>, deadline: Deadline): Promise<Plan>;
}
