/** The daemon's entry: it puts the engine, a back end and the command-line parser together. */
import { join } from "node:path";
import type { Caller } from "../core/call.ts";
import { Presence } from "../core/commands/screen/presence.ts";
import {
  daemonAddress,
  desktopName,
  runtimeFolderPath,
  stateRootPath,
  userFolderPath,
} from "../core/daemon/address.ts";
import { Lifetime } from "../core/daemon/lifetime.ts";
import type { FinalMessage } from "../core/daemon/protocol.ts";
import { type Listener, serve } from "../core/daemon/server.ts";
import { Watchdog } from "../core/daemon/watchdog.ts";
import { answer } from "../core/dispatch.ts";
import { Engine } from "../core/engine.ts";
import { PrivateFolder } from "../core/private_folder.ts";
import { withDevTools } from "../platform/chromium/mod.ts";
import { Deadline } from "../platform/deadline.ts";
import { desktopEnv, type DesktopRecord } from "../platform/desktops.ts";
import { lockFile } from "../platform/files.ts";
import type { Host } from "../platform/platform.ts";
import { parseArgv } from "./argv.ts";
import { listen, loadBackEnd, loadDesktops, loadFolderRestriction } from "./back_end.ts";
import { invoke, printoutWithoutCommand } from "./invoke.ts";
import { connect } from "./line.ts";

/** Notifications are listened for after the first call, which they must not slow. */
const LISTEN_DELAY_MS = 500;
const IDLE_MS = 10 * 60_000;
const MISSING_DESKTOP_IDLE_MS = 3000;
const OUTDATED_CHECK_MS = 500;

/** Undefined when another daemon won the race to start. */
async function claim(address: string, runtimeFolder: PrivateFolder): Promise<Listener | undefined> {
  using _lock = await lockFile(join(runtimeFolder.open(), "start.lock"), "exclusive", Deadline.after(20_000));
  const rival = await connect(address);
  rival?.close();
  return rival ? undefined : await listen(address);
}

/** Back ends, and the libraries that they load, find the desktop in the process's environment. */
function adopt(desktop: DesktopRecord): void {
  const before = Deno.env.toObject();
  const after = desktopEnv(before, desktop);
  for (const name of Object.keys(before)) if (!(name in after)) Deno.env.delete(name);
  for (const [name, value] of Object.entries(after)) Deno.env.set(name, value);
}

async function runArgv(
  engine: Engine,
  argv: readonly string[],
  caller: Caller,
  readStdin: (maxBytes: number) => Promise<string>,
): Promise<FinalMessage> {
  const parsed = parseArgv(argv);
  if (parsed.kind !== "command") return printoutWithoutCommand(parsed);
  const { desktop, socket } = parsed.globals;
  const meant = desktopName({ env: caller.origin.env, uid: null, desktop });
  if ("open" in parsed.command || socket !== undefined || meant !== engine.desktopName) return { runLocally: true };
  return await invoke(parsed, readStdin, (request, text) => answer(engine, request, caller, text));
}

export async function runDaemon(name: string | undefined): Promise<void> {
  // One call's stray rejection must not take every other call, and all refs, with it.
  addEventListener("unhandledrejection", (event) => event.preventDefault());
  const env = Deno.env.toObject();
  const locale = { env, uid: Deno.uid(), desktop: name };
  const restrict = await loadFolderRestriction();
  const stateRoot = new PrivateFolder(stateRootPath(env), restrict);
  const userFolder = new PrivateFolder(userFolderPath(env), restrict);
  const runtimeFolder = new PrivateFolder(runtimeFolderPath(locale), restrict);
  const address = daemonAddress(locale);
  const listener = await claim(address, runtimeFolder);
  if (!listener) return;

  const desktops = await loadDesktops(stateRoot.path);
  const findDesktop = (): DesktopRecord | undefined => name === undefined ? undefined : desktops?.find(name);
  const desktop = findDesktop();
  if (desktop) adopt(desktop);
  const lifetime = new Lifetime(name !== undefined && !desktop ? MISSING_DESKTOP_IDLE_MS : IDLE_MS);
  const watchdog = new Watchdog();
  const host: Host = {
    stateRoot: stateRoot.path,
    privateDesktop: desktop !== undefined,
    stayAwake: () => lifetime.stayAwake(),
    undoOnDeath: (record) => watchdog.undoOnDeath(record),
  };
  const engine = new Engine({
    ...withDevTools(await loadBackEnd(host), host),
    desktops,
    desktop,
    desktopName: name,
    stateRoot,
    userFolder,
    runtimeFolder,
    address,
    lifetime,
  });

  // It only listens for changes, so nothing else would bring it into being.
  engine.service(Presence);

  const isOutdated = (): boolean => findDesktop()?.instance !== desktop?.instance;
  if (desktop) setInterval(() => isOutdated() && lifetime.end(), OUTDATED_CHECK_MS);
  // Most Linux notification servers cannot list theirs, so the back end knows only those that it has seen.
  if (engine.platform.os === "linux") {
    setTimeout(() => engine.platform.notifications.watch(() => {}, Deadline.after(5000)), LISTEN_DELAY_MS);
  }
  if (Deno.build.os !== "windows") {
    for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) Deno.addSignalListener(signal, () => lifetime.end());
  }
  await serve(engine, listener, { isOutdated, runArgv: (...call) => runArgv(engine, ...call) });
  await engine.close();
}
