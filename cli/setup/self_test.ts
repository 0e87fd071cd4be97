/** Tries each capability on a calculator of our own, through the daemon, as an agent would. */
import { setTimeout as sleep } from "node:timers/promises";
import type { LaunchData } from "../../core/commands/apps/launch.ts";
import type { ReadData } from "../../core/commands/observe/read.ts";
import { Deadline } from "../../platform/deadline.ts";
import { DesktopError, hasCode, ignoring } from "../../platform/errors.ts";
import { failedCheck } from "../../platform/findings.ts";
import type { Finding, OsName } from "../../platform/platform.ts";
import { CALCULATORS, displays, type Key, refOfKey } from "./calculator.ts";

/** Gives a command's data, or throws its error. */
export type Send = <Data>(command: string, args?: Record<string, unknown>) => Promise<Data>;

const STEP_MS = 15_000;
const POLL_MS = 100;

async function launchCalculator(send: Send, os: OsName): Promise<LaunchData> {
  for (const app of CALCULATORS[os]) {
    const launched = await send<LaunchData>("launch", { app, new_window: true }).catch(ignoring("APP_NOT_FOUND"));
    if (launched) return launched;
  }
  throw new DesktopError("APP_NOT_FOUND", `No calculator is installed; tried ${CALCULATORS[os].join(", ")}`, {
    suggestion: "sudo apt-get install galculator",
  });
}

/** Each gives what it saw. They run in this order, and later ones build on earlier ones. */
function trialsOn(send: Send, window_id: string): Record<string, () => Promise<string>> {
  const scope = { window_id, timeout_ms: STEP_MS };
  const readUntil = async (wanted: string, holds: (view: ReadData) => unknown): Promise<ReadData> => {
    for (const deadline = Deadline.after(STEP_MS); !deadline.expired; await sleep(POLL_MS)) {
      const view = await send<ReadData>("read", scope);
      if (holds(view)) return view;
    }
    throw new DesktopError("ACTION_FAILED", `The calculator never showed ${wanted}`);
  };
  const viewWith = (key: Key): Promise<ReadData> => readUntil(`a key named ${key}`, (view) => refOfKey(view, key));
  return {
    read: async () => `Read ${(await viewWith("7")).text.split("\n").length} lines`,
    async input(): Promise<string> {
      for (const key of ["7", "6"] as const) await send("click", { ref_id: refOfKey(await viewWith(key), key) });
      await readUntil("76", (view) => displays(view, "76"));
      return "Clicked 7 and 6, and read 76 back";
    },
    async keyboard(): Promise<string> {
      await send("press", { combo: "5", window_id });
      await readUntil("765", (view) => displays(view, "765"));
      return "Typed 5, and read 765 back";
    },
    async screenshot(): Promise<string> {
      const { width, height } = await send<{ width: number; height: number }>("screenshot", { window_id });
      return `Captured ${width}x${height} pixels`;
    },
    // Writing would replace what the person has copied.
    clipboard: () => send("clipboard-get").then(() => "Read it, and wrote nothing"),
    notifications: () => send<{ count: number }>("list-notifications").then(({ count }) => `Listed ${count}`),
  };
}

async function attempt(check: string, trial: () => Promise<string>): Promise<Finding & { skipped?: true }> {
  try {
    return { check, ok: true, detail: await trial() };
  } catch (thrown) {
    // Many desktops have no notification service, or show its list only with --headed.
    const optional = check === "notifications" && hasCode(thrown, "PLATFORM_NOT_SUPPORTED", "POLICY_DENIED");
    return { ...failedCheck(check, thrown), ...optional && { ok: true, skipped: true } };
  }
}

export async function selfTest(send: Send, os: OsName): Promise<Finding[]> {
  let windowId: string | undefined;
  const findings = [
    await attempt("apps", async () => {
      const { app, window } = await launchCalculator(send, os);
      windowId = window?.id;
      return `Launched ${app}`;
    }),
  ];
  if (windowId === undefined) return findings;
  for (const [check, trial] of Object.entries(trialsOn(send, windowId))) findings.push(await attempt(check, trial));
  findings.push(await attempt("windows", () => send("close-window", { window_id: windowId }).then(() => "Closed it")));
  return findings;
}
