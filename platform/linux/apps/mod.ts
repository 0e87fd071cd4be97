/** Linux apps: naming running ones, launching, closing and opening. */
import type { Apps } from "../../apps.ts";
import type { Deadline } from "../../deadline.ts";
import type { Windows } from "../../windows.ts";
import { processState } from "../process.ts";
import { describeApps, type RunningApp } from "./identity.ts";

export { describeApp, type RunningApp } from "./identity.ts";

export interface AppSources {
  /** A process may appear several times. */
  running(deadline: Deadline): Promise<RunningApp[]>;
  windows: Windows;
}

export function createApps({ running, windows }: AppSources): Apps {
  return {
    list: async (deadline) => describeApps(await running(deadline)),
    processState,
    planLaunch: async (request) => (await import("./launch.ts")).planLaunch(request),
    planOpen: async (target, baseEnv) => (await import("./launch.ts")).planOpen(target, baseEnv),
    planClose: async (app, force, deadline) => (await import("./close.ts")).planClose(windows, app, force, deadline),
  };
}
