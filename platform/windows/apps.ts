import { win32 } from "node:path";
import type { AppInfo, Apps } from "../apps.ts";
import { DesktopError, invalidArgs } from "../errors.ts";
import type { Plan } from "../plan.ts";
import * as win from "./bindings/constants.ts";
import { kernel32, ole32, shell32, shlwapi, user32 } from "./bindings/libraries.ts";
import { addressOf, readOut, wide } from "./bindings/memory.ts";
import { SHELLEXECUTEINFOW } from "./bindings/structs.ts";
import { hasStyle, type Hwnd, pidOf, topLevelWindows } from "./hwnd.ts";
import { planLaunch } from "./launch.ts";
import { post } from "./messages.ts";
import { fileDescription, isRunning, processInfo } from "./processes.ts";
import { elevatedError, isAboveUs, openProcess } from "./security.ts";
import { appPidOf, kindOf } from "./windows.ts";

const DESKTOP_PROCESSES =
  /^(dwm|winlogon|sihost|ApplicationFrameHost|ShellExperienceHost|StartMenuExperienceHost|ShellHost)$/i;
/** Opening one of these runs it. Windows' own list, AssocIsDangerous, adds to them. */
const RUNNABLE =
  /^\.(exe|com|bat|cmd|lnk|url|scr|pif|msi|msc|cpl|hta|reg|ps1|vbs|vbe|js|jse|wsf|wsh|jar|pyw?|appref-ms)$/i;

function appWindows(): Hwnd[] {
  return topLevelWindows().filter((hwnd) => kindOf(hwnd) !== undefined);
}

function describeApp(pid: number, windows: readonly Hwnd[]): AppInfo {
  const { name, instance, executable, modelId } = processInfo(pid);
  // "Microsoft.WindowsCalculator_8wekyb3d8bbwe!App" answers to "Calculator".
  const packageName = modelId?.split("_")[0]?.split(".").at(-1)?.replace(/^Windows/, "");
  const aliases = [win32.basename(executable), fileDescription(executable), packageName].filter((alias) =>
    !!alias
  ) as string[];
  const presentation = windows.some((hwnd) => kindOf(hwnd) === "window") ? "foreground" : "background";
  return { name, pid, processInstance: instance, bundleId: modelId, aliases, presentation };
}

function isNeededByDesktop({ pid, name }: AppInfo): boolean {
  using process = openProcess(pid);
  const critical = process !== undefined &&
    readOut((out) => kernel32().IsProcessCritical?.(process.handle, out)) !== 0n;
  return critical || pid === Deno.pid || pid === pidOf(user32().GetShellWindow()) || DESKTOP_PROCESSES.test(name);
}

function terminate({ pid, processInstance, name }: AppInfo): void {
  using process = openProcess(pid, win.PROCESS_TERMINATE);
  // While the handle is open the pid cannot pass to another process.
  if (!isRunning(pid, processInstance) || process && kernel32().TerminateProcess(process.handle, 1)) return;
  throw elevatedError(name);
}

function planClose(app: AppInfo, force: boolean): Plan {
  if (isNeededByDesktop(app)) {
    throw invalidArgs(`${app.name} is part of the desktop and is not closed`, {
      suggestion: "Close one of its windows with `agent-desktop close-window`",
    });
  }
  if (isAboveUs(app.pid)) throw elevatedError(app.name);
  if (force) return { label: "win32.TerminateProcess", deliver: () => Promise.try(() => terminate(app)) };
  const windows = appWindows().filter((hwnd) => appPidOf(hwnd) === app.pid && kindOf(hwnd) === "window");
  if (windows.some((hwnd) => hasStyle(hwnd, win.WS_DISABLED))) {
    throw new DesktopError("ACTION_FAILED", `A dialog in ${app.name} must be answered first`, {
      suggestion: "agent-desktop list-windows",
    });
  }
  const close = (hwnd: Hwnd): unknown => user32().IsWindow(hwnd) && post(hwnd, win.WM_CLOSE, 0, 0);
  return { label: "win32.WM_CLOSE", deliver: () => Promise.try(() => windows.forEach(close)) };
}

async function open(target: string): Promise<void> {
  ole32();
  const file = wide(target);
  const request = SHELLEXECUTEINFOW.create({
    fMask: win.SEE_MASK_NOASYNC | win.SEE_MASK_FLAG_NO_UI,
    lpFile: addressOf(file),
    nShow: win.SW_SHOWNOACTIVATE,
  });
  const opened = await shell32().ShellExecuteExW(request);
  // Used here so that it lives for as long as the request points at it.
  file.fill(0);
  if (!opened) {
    throw new DesktopError("APP_NOT_FOUND", `Windows has no app that opens ${JSON.stringify(target)}`, {
      delivery: "not_delivered",
    });
  }
}

function planOpen(target: string): Plan {
  const path = /^file:/i.test(target)
    ? decodeURIComponent(new URL(target).pathname)
    : win32.isAbsolute(target)
    ? target
    : "";
  // Windows ignores dots and spaces at the end of a name.
  const extension = win32.extname(path.replace(/[. ]+$/, ""));
  if (RUNNABLE.test(extension) || extension !== "" && shlwapi().AssocIsDangerous(wide(extension))) {
    throw invalidArgs(`Opening a ${extension} file would run it`, {
      suggestion: "Start a program with `agent-desktop launch`",
    });
  }
  return { label: "shell.ShellExecute", deliver: (deadline) => deadline.race(open(target), "opening it") };
}

export const apps: Apps = {
  list: () =>
    Promise.resolve([...Map.groupBy(appWindows(), appPidOf)].map(([pid, windows]) => describeApp(pid, windows))),
  processState: (pid, instance) => isRunning(pid, instance) ? "running" : "exited",
  planLaunch,
  planClose: (app, force) => Promise.try(() => planClose(app, force)),
  planOpen: (target) => Promise.try(() => planOpen(target)),
};
