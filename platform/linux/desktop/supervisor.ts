/** The process that holds one private desktop up, and clears it away when its display, its bus or its record goes. */
import { homedir } from "node:os";
import { basename } from "node:path";
import { Deadline } from "../../deadline.ts";
import type { DesktopSettings } from "../../desktops.ts";
import { DesktopError, type ErrorCode, type ErrorOptions } from "../../errors.ts";
import { removeIfPresent } from "../../files.ts";
import { readProcess } from "../process.ts";
import { endMembers, MEMBER_VARIABLE } from "./members.ts";
import { DesktopFolder } from "./records.ts";
import type { DesktopPrograms } from "./requirements.ts";
import { type Service, Services } from "./services.ts";

/** The supervisor's one argument, as JSON. */
export interface Order {
  stateRoot: string;
  name: string;
  settings: DesktopSettings;
  programs: DesktopPrograms;
  runtimeFolder: string;
  timeoutMs: number;
}

/** The one line that the supervisor prints. */
export interface Report {
  error?: { code: ErrorCode; message: string; options: ErrorOptions };
}

const RECORD_CHECK_MS = 2000;
const TEARDOWN_MS = 10_000;

function ownHome(home: string): Record<string, string> {
  const folders = {
    HOME: home,
    XDG_CONFIG_HOME: `${home}/.config`,
    XDG_CACHE_HOME: `${home}/.cache`,
    XDG_DATA_HOME: `${home}/.local/share`,
    XDG_STATE_HOME: `${home}/.local/state`,
  };
  for (const folder of Object.values(folders)) Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folders;
}

/** Starts the desktop and writes its record. `essentials` gets the services that it cannot live without. */
async function bringUp(order: Order, folder: DesktopFolder, essentials: Service[], deadline: Deadline): Promise<void> {
  const { name, settings, runtimeFolder } = order;
  const services = new Services(order.programs, folder.logPath, deadline);
  const authority = `${runtimeFolder}/Xauthority`;
  const bus = `unix:path=${runtimeFolder}/bus`;
  const server = await services.startDisplay(`${settings.width}x${settings.height}`, authority, Deno.env.toObject());
  essentials.push(server);
  const env = {
    DISPLAY: server.display,
    XAUTHORITY: authority,
    DBUS_SESSION_BUS_ADDRESS: bus,
    XDG_RUNTIME_DIR: runtimeFolder,
    XDG_SESSION_TYPE: "x11",
    // There is no GPU, and portals and GVfs would each start a tree of helpers that nobody can see or answer.
    GSK_RENDERER: "cairo",
    GTK_USE_PORTAL: "0",
    GIO_USE_VFS: "local",
    ...settings.shareHome ? {} : ownHome(folder.homePath),
    AGENT_DESKTOP_DESKTOP: name,
    AGENT_DESKTOP_HOME: order.stateRoot,
    // Policy, pause and approvals stay where the person's are, whatever HOME is here.
    AGENT_DESKTOP_USER_HOME: Deno.env.get("AGENT_DESKTOP_USER_HOME") ?? homedir(),
    [MEMBER_VARIABLE]: runtimeFolder,
  };
  for (const [variable, value] of Object.entries(env)) Deno.env.set(variable, value);
  const whole = Deno.env.toObject();
  essentials.push(await services.startSessionBus(bus, whole));
  await services.startAccessibilityBus(whole);
  await services.startWindowManager(whole);
  folder.write({
    name,
    instance: basename(runtimeFolder).split("-").at(-1)!,
    ...settings,
    env,
    pid: Deno.pid,
    processInstance: readProcess(Deno.pid)!.instance,
    startedAt: Date.now(),
    logPath: folder.logPath,
  });
}

async function report(message: Report): Promise<void> {
  // The starter may have gone, which is no reason to stop.
  await new Blob([JSON.stringify(message), "\n"]).stream().pipeTo(Deno.stdout.writable).catch(() => {});
}

export async function supervise(order: Order): Promise<void> {
  const folder = new DesktopFolder(order.stateRoot, order.name);
  const isOnRecord = (): boolean => folder.read()?.pid === Deno.pid;
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const stopped = new Promise((resolve) => stopping.signal.addEventListener("abort", resolve));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"] as const) Deno.addSignalListener(signal, stop);

  const essentials: Service[] = [];
  let failure: DesktopError | undefined;
  try {
    await bringUp(order, folder, essentials, Deadline.after(order.timeoutMs, stopping.signal));
    await report({});
    const check = setInterval(() => isOnRecord() || stop(), RECORD_CHECK_MS);
    await Promise.race([stopped, ...essentials.map(({ ended }) => ended)]);
    clearInterval(check);
  } catch (thrown) {
    failure = DesktopError.from(thrown);
  }

  // Apps go first, so that they can still save their state.
  const deadline = Deadline.after(TEARDOWN_MS);
  await endMembers(order.runtimeFolder, [Deno.pid, ...essentials.map(({ pid }) => pid)], deadline);
  await endMembers(order.runtimeFolder, [Deno.pid], deadline);
  removeIfPresent(order.runtimeFolder);
  if (isOnRecord()) removeIfPresent(folder.recordPath);
  if (failure) await report({ error: { code: failure.code, message: failure.message, options: failure.options } });
  Deno.exit(failure ? 1 : 0);
}
