/** The names of a running app. */
import { basename } from "node:path";
import type { AppInfo } from "../../apps.ts";
import { commandLine, executableOf, readProcess } from "../process.ts";
import { type DesktopEntry, entryOfRunning, installedEntries } from "./entries.ts";

/** A process as the accessibility bus and the window system know it. */
export interface RunningApp {
  pid: number;
  atspiName?: string;
  classes: readonly string[];
  hasWindow: boolean;
}

/** Programs whose name says nothing about the app that they run. */
const HOSTS = /^(python[\d.]*|perl|ruby|node|deno|gjs(-console)?|java|mono|(ba|da|z)?sh|env|flatpak|snap|electron\d*)$/;

/** What java-atk-wrapper calls every app. */
const ANY_JAVA_APP = "Java Application";

const MAX_REMEMBERED = 512;
const remembered = new Map<string, AppInfo>();
let entries: readonly DesktopEntry[] | undefined;

/** Takes a newer list of entries, so that an app installed since the last one is known by its names. */
export function useEntries(installed: readonly DesktopEntry[]): void {
  entries = installed;
}

/** What a command line's program is called: the script's name, where an interpreter runs one. */
export function programNames([program = "", ...args]: readonly string[]): string[] {
  const name = basename(program);
  if (!HOSTS.test(name)) return [name];
  const script = args.find((arg) => !/^-|=|^run$/.test(arg));
  return script ? [basename(script), basename(script).replace(/\.(py|pl|rb|js|ts|jar|sh)$/, "")] : [];
}

function identify(app: RunningApp, processInstance: string, kernelName: string): AppInfo {
  const [program = "", ...args] = commandLine(app.pid);
  // Chromium rewrites its command line as one string.
  const invoked = programNames([program.split(" -")[0]!, ...args]);
  const executable = programNames([executableOf(app.pid) ?? ""]);
  const isJava = basename(program) === "java";
  const own = [app.atspiName === ANY_JAVA_APP ? "" : app.atspiName ?? "", ...app.classes, ...invoked, ...executable]
    .filter(Boolean);
  const installed = entries ??= installedEntries(Deno.env.toObject());
  // One process can stand for several entries, as LibreOffice does for Writer and Calc.
  const launchers = own.flatMap((name) => entryOfRunning(installed, name) ?? []);
  return {
    // Java names its windows after its main class.
    name: (isJava ? launchers[0]?.id : undefined) ?? own[0] ?? kernelName,
    pid: app.pid,
    processInstance,
    bundleId: launchers[0]?.id,
    aliases: [...new Set([...own, ...launchers.flatMap(({ id, name }) => [id, `${id}.desktop`, name])])],
    presentation: app.hasWindow ? "foreground" : "background",
  };
}

/** Undefined when the process has ended. */
export function describeApp(app: RunningApp): AppInfo | undefined {
  const process = readProcess(app.pid);
  if (!process || process.state === "exited") return undefined;
  const key = JSON.stringify([process.instance, app.pid, app.atspiName, app.classes, app.hasWindow]);
  if (remembered.size > MAX_REMEMBERED) remembered.clear();
  if (!remembered.has(key)) remembered.set(key, identify(app, process.instance, process.name));
  return remembered.get(key);
}

/** One app for each process, however many times it appears. */
export function describeApps(running: readonly RunningApp[]): AppInfo[] {
  const merged = new Map<number, RunningApp>();
  for (const app of running) {
    const known = merged.get(app.pid);
    merged.set(app.pid, {
      pid: app.pid,
      atspiName: known?.atspiName || app.atspiName,
      classes: [...new Set([...known?.classes ?? [], ...app.classes])],
      hasWindow: known?.hasWindow || app.hasWindow,
    });
  }
  return [...merged.values()].flatMap((app) => describeApp(app) ?? []);
}
