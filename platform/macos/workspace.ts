import { basename } from "node:path";
import type { AppInfo } from "../apps.ts";
import { readArray, readString } from "./bindings/core_foundation.ts";
import type { Ref } from "./bindings/library.ts";
import { executablePath, processInstance, processStatus } from "./bindings/libproc.ts";
import { AutoreleasePool, NSApplicationActivationPolicyRegular, pump, send } from "./bindings/objc.ts";

export interface MacApp extends AppInfo {
  /** The `.app` folder. A bare executable has none. */
  bundlePath?: string;
}

function describe(app: Ref): MacApp[] {
  const pid = send(app, "processIdentifier");
  // The list lags behind an exit, and it includes the daemon once that has drawn an overlay.
  if (pid <= 0 || pid === Deno.pid || !processStatus(pid)) return [];
  const executable = basename(executablePath(pid));
  const path = readString(send(send(app, "bundleURL"), "path"));
  const bundlePath = path.endsWith(".app") ? path : undefined;
  return [{
    name: readString(send(app, "localizedName")) || executable,
    pid,
    processInstance: processInstance(pid),
    bundleId: readString(send(app, "bundleIdentifier")) || undefined,
    bundlePath,
    aliases: bundlePath ? [executable, basename(bundlePath, ".app")] : [executable],
    presentation: send(app, "activationPolicy") === NSApplicationActivationPolicyRegular ? "foreground" : "background",
  }];
}

export function runningApps(): MacApp[] {
  pump();
  using _pool = new AutoreleasePool();
  return readArray(send(send("NSWorkspace", "sharedWorkspace"), "runningApplications")).flatMap(describe);
}

export function runningApp(pid: number): MacApp | undefined {
  using _pool = new AutoreleasePool();
  const app = send("NSRunningApplication", "runningApplicationWithProcessIdentifier:", pid);
  return app === 0n ? undefined : describe(app)[0];
}

export function appWithBundleId(bundleId: string): MacApp | undefined {
  return runningApps().find((app) => app.bundleId === bundleId);
}

/** The app that gets the keyboard, or 0. */
export function frontmostPid(): number {
  pump();
  using _pool = new AutoreleasePool();
  return send(send(send("NSWorkspace", "sharedWorkspace"), "frontmostApplication"), "processIdentifier");
}

/** The `.app` folder that Launch Services knows by this bundle id or name. */
export function installedApp(name: string): string | undefined {
  using pool = new AutoreleasePool();
  const [workspace, text] = [send("NSWorkspace", "sharedWorkspace"), pool.string(name)];
  return readString(send(send(workspace, "URLForApplicationWithBundleIdentifier:", text), "path")) ||
    readString(send(workspace, "fullPathForApplication:", text)) || undefined;
}

export function bundleIdAt(path: string): string | undefined {
  using pool = new AutoreleasePool();
  return readString(send(send("NSBundle", "bundleWithPath:", pool.string(path)), "bundleIdentifier")) || undefined;
}

/** Sends the Quit event. False when it could not be sent. */
export function askToQuit(pid: number): boolean {
  using _pool = new AutoreleasePool();
  return send(send("NSRunningApplication", "runningApplicationWithProcessIdentifier:", pid), "terminate") !== 0;
}
