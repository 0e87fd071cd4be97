import type { Apps } from "./apps.ts";
import type { Clipboard } from "./clipboard.ts";
import type { Deadline } from "./deadline.ts";
import type { Display } from "./display.ts";
import type { Input } from "./input.ts";
import type { Notifications, Shell } from "./shell.ts";
import type { Windows } from "./windows.ts";

export type OsName = "linux" | "windows" | "macos";

/** What the daemon offers a back end. The desktop to drive is the one in the process's environment. */
export interface Host {
  /** A folder that is open to this user alone. It may not exist yet. */
  readonly stateRoot: string;
  /** True on a private desktop, whose settings are ours to change. */
  readonly privateDesktop: boolean;
  /** Keeps the daemon from going idle until disposed. */
  stayAwake(): Disposable;
  /** Until disposed, a watchdog process passes this JSON value to `Platform.undo` should the daemon die. */
  undoOnDeath(record: unknown): Promise<Disposable>;
}

export interface Permission {
  state: "granted" | "denied" | "not_required" | "unknown";
  suggestion?: string;
}

export interface Permissions {
  accessibility: Permission;
  screen_recording: Permission;
  automation: Permission;
}

/** One thing that `doctor` and `status` report about this desktop. */
export interface Finding {
  check: string;
  ok: boolean;
  detail: string;
  suggestion?: string;
}

export interface ProcessLink {
  pid: number;
  executable: string;
  /** The whole command line, with the program's own name first. */
  args: readonly string[];
}

export interface System {
  /** With `request`, prompts the person or turns accessibility on. */
  permissions(request: boolean, deadline: Deadline): Promise<Permissions>;
  /** Opens the settings page that a missing grant needs. Only where there is one. */
  guide?(deadline: Deadline): Promise<"started" | "already_running" | "not_needed">;
  /** What works here and what is missing. It never throws. */
  diagnose(deadline: Deadline): Promise<Finding[]>;
  /** The program at the other end of the daemon's socket, and its ancestors, as the OS knows them. */
  processChain(pid: number): ProcessLink[];
}

/**
 * One operating system's desktop. A back end translates and reports what it can do; choosing, waiting, verifying and
 * policy are the engine's. Creating one loads no library and opens no connection: each part does so on first use, and
 * again after a connection was lost.
 */
export interface Platform {
  readonly os: OsName;
  readonly apps: Apps;
  readonly windows: Windows;
  readonly input: Input;
  readonly display: Display;
  readonly clipboard: Clipboard;
  readonly shell: Shell;
  readonly notifications: Notifications;
  readonly system: System;
  /** Runs in the watchdog, with the records that the dead daemon left, newest first. */
  undo(records: readonly unknown[]): Promise<void>;
  close(): Promise<void>;
}
