import { spawn } from "node:child_process";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { OpenRequest } from "../browser.ts";
import { Deadline } from "../deadline.ts";
import { DesktopError, ignoring, invalidArgs } from "../errors.ts";
import type { OsName } from "../platform.ts";
import { Connection } from "./connection.ts";
import { ProtocolError, unlessRefused } from "./failures.ts";
import { findBrowser } from "./installs.ts";
import { identify, type Identity } from "./instance.ts";
import { readRecord, writeRecord } from "./store.ts";

/** `profile.json`, beside the folder `data`, which is the browser's and which we never read or write. */
interface ProfileRecord {
  program: string;
}

export interface Profile {
  name: string;
  folder: string;
  program: string;
}

export interface Started {
  connection: Connection;
  identity: Identity;
  /** Resolves once the browser has written its cookies out and let go of the profile. */
  quit(deadline: Deadline): Promise<void>;
}

const SWITCHES = [
  "--remote-debugging-pipe",
  "--no-startup-window",
  "--no-first-run",
  "--no-default-browser-check",
  "--hide-crash-restore-bubble",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-pings",
  // Keeps cookies that have no expiry date. With no start-up window, no tab is restored.
  "--restore-last-session",
  // Its window is usually behind the person's.
  "--disable-backgrounding-occluded-windows",
];

/** Chromium refuses to start as root with its sandbox on. */
export const LACKS_SANDBOX: boolean = Deno.build.os === "linux" && Deno.uid() === 0;

export function findProfile(stateRoot: string, name: string, os: OsName, env: OpenRequest["env"]): Profile {
  // Lower case alone, since two spellings would be one folder on Windows and macOS.
  if (!/^[a-z0-9][a-z0-9_-]{0,63}$/.test(name)) {
    throw invalidArgs(`A profile's name is lower-case letters, digits, "-" and "_", and not ${JSON.stringify(name)}`);
  }
  const folder = join(stateRoot, "browser", "profiles", name);
  const record = readRecord<ProfileRecord>(join(folder, "profile.json"));
  return { name, folder, program: findBrowser(os, env, record?.program) };
}

/** The browser quits by itself when the pipe closes, so it never outlives the daemon. */
export async function startBrowser(profile: Profile, headless: boolean, deadline: Deadline): Promise<Started> {
  const { name, folder, program } = profile;
  writeRecord(join(folder, "profile.json"), { program } satisfies ProfileRecord);
  const args = [
    ...SWITCHES,
    `--user-data-dir=${join(folder, "data")}`,
    ...headless ? ["--headless", "--window-size=1280,900"] : [],
    ...LACKS_SANDBOX ? ["--no-sandbox"] : [],
  ];
  // Deno.Command cannot hand a child the two extra descriptors.
  const child = spawn(program, args, {
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    env: { ...Deno.env.toObject(), ACCESSIBILITY_ENABLED: "1" },
  });
  let complaints = "";
  child.stderr!.setEncoding("utf8").on("data", (text: string) => complaints = (complaints + text).slice(-600));
  const exited = new Promise<void>((resolve) => {
    child.on("exit", () => resolve()).on("error", ({ message }) => resolve(void (complaints = message)));
  });
  if (child.pid === undefined) {
    await exited;
    throw failedToStart(name, complaints);
  }
  const connection = Connection.overPipe(child.stdio[3] as Writable, child.stdio[4] as Readable);
  exited.then(() => connection.close());
  const quit = async (within: Deadline): Promise<void> => {
    connection.send("Browser.close").catch(unlessRefused);
    await within.race(exited, "waiting for the browser to quit");
  };
  try {
    return { connection, quit, identity: await identify(connection, deadline) };
  } catch (thrown) {
    child.kill();
    await Deadline.after(1000).race(exited, "waiting for the browser to quit").catch(ignoring("TIMEOUT"));
    throw thrown instanceof ProtocolError ? failedToStart(name, complaints) : thrown;
  }
}

function failedToStart(name: string, complaints: string): DesktopError {
  return new DesktopError("ACTION_FAILED", `The browser ended as it started on the profile "${name}"`, {
    suggestion: "If that profile is open on another desktop, close it there or choose another with --profile",
    details: { kind: "browser_exited" },
    platformDetail: complaints.trim(),
  });
}
