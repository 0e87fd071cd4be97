/** Starting an app, and opening a file or URL with its default one. */
import { basename, resolve } from "node:path";
import type { Launched, LaunchPlan, LaunchRequest } from "../../apps.ts";
import type { Deadline } from "../../deadline.ts";
import { DesktopError, ignoring, invalidArgs } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import { readProcess } from "../process.ts";
import { type Environment, findProgram, startProgram } from "../programs.ts";
import { type DesktopEntry, entryCalled, expandExec, installedEntries, readEntry } from "./entries.ts";
import { appEnvironment, currentDesktop } from "./environment.ts";
import { programNames, useEntries } from "./identity.ts";
import { announceQuietLaunch } from "./startup.ts";
import { familyOf, javaVariables } from "./toolkits.ts";

/** How long a program is watched for a failure that it reports by exiting at once. */
const EARLY_EXIT_MS = 1500;

function notFound(app: string, entries: readonly DesktopEntry[]): DesktopError {
  const word = basename(app).toLowerCase();
  const similar = entries
    .filter(({ id, name, listed }) => listed && `${id} ${name}`.toLowerCase().includes(word))
    .slice(0, 10)
    .map(({ id }) => id);
  return new DesktopError("APP_NOT_FOUND", `No installed app or program is called ${JSON.stringify(app)}`, {
    suggestion: similar[0] ? `agent-desktop launch ${similar[0]}` : "Give an app's name, desktop id, command or path",
    details: similar[0] ? { similar } : undefined,
  });
}

function start(path: string, args: readonly string[], env: Environment, cwd: string): Launched {
  const child = startProgram(path, args, { env, cwd });
  child.unref();
  return {
    pid: child.pid,
    exited: child.status.then(({ code }) => code),
    // It leads a session of its own, which its descendants inherit.
    started: (pid) => readProcess(pid)?.session === child.pid,
  };
}

/** The environment with which an app leaves the focus where it is. On an unattended desktop it may as well take it. */
async function unobtrusive(
  env: Environment,
  windowClass: string | undefined,
  deadline: Deadline,
): Promise<Environment> {
  if (!env.DISPLAY || currentDesktop()?.attended === false) return env;
  const id = await announceQuietLaunch(env.DISPLAY, windowClass, deadline);
  return id ? { DESKTOP_STARTUP_ID: id, ...env } : env;
}

function earlyExit({ exited }: Launched, deadline: Deadline): Promise<number | undefined> {
  return deadline.within(EARLY_EXIT_MS).race(exited, "starting the app").catch(ignoring("TIMEOUT"));
}

/** Whether to run without the sandbox is the caller's choice, so the flag is named and never added. */
async function explainRootRefusal(launched: Launched, app: string, deadline: Deadline): Promise<void> {
  if (!await earlyExit(launched, deadline)) return;
  throw new DesktopError("APP_UNRESPONSIVE", `${app} exited at once: Chromium's sandbox does not run as root`, {
    suggestion: "Run as another user, or launch it with --arg=--no-sandbox",
    details: { kind: "chromium_as_root", retryable: false },
    delivery: "delivered_unverified",
  });
}

export function planLaunch(request: LaunchRequest): LaunchPlan {
  const { app, newWindow } = request;
  const env = { ...appEnvironment(request.baseEnv), ...request.env };
  const entries = installedEntries(request.baseEnv, Deno.env.toObject());
  useEntries(entries);

  const isPath = app.includes("/");
  const entryFile = isPath && app.endsWith(".desktop") ? resolve(request.cwd, app) : undefined;
  const entry = entryFile
    ? readEntry(basename(app, ".desktop"), entryFile)
    : isPath
    ? undefined
    : entryCalled(entries, app);
  const newWindowExec = newWindow ? entry?.newWindowExec : undefined;
  const commandWith = (args: readonly string[]): string[] => {
    const words = entry ? expandExec(newWindowExec ?? entry.exec, args) : [app, ...args];
    return entry?.terminal ? ["x-terminal-emulator", "-e", ...words] : words;
  };
  const cwd = entry?.workingFolder ?? request.cwd;
  const program = findProgram(commandWith([])[0]!, env, cwd);
  if (!program) throw notFound(entry ? commandWith([])[0]! : app, entries);

  const commandNames = programNames(commandWith(request.args));
  const family = familyOf(program, commandNames);
  const flags = [
    ...family.flags,
    ...currentDesktop()?.shareHome === false ? family.freshHomeFlags : [],
    ...newWindow && !newWindowExec ? family.newWindowFlags : [],
  ].filter((flag) => !request.args.some((arg) => arg.split("=")[0] === flag.split("=")[0]));
  const args = commandWith([...flags, ...request.args]).slice(1);

  // An entry that gives its program arguments, as Writer's does, is not running merely because the program is.
  const isPartOfProgram = entry?.windowClass !== undefined && commandWith([]).length > 1;
  const names = [
    entry?.id,
    entry?.name,
    entry?.windowClass,
    ...isPartOfProgram ? [] : [...commandNames, ...family.names],
  ];
  return {
    label: entry ? "desktop_entry" : "exec",
    names: [...new Set(names.flatMap((name) => name || []))],
    arbitrary: !entry || isPath || entry.terminal,
    renderer: family.renderer,
    async start(deadline): Promise<Launched> {
      const base = request.activate ? env : await unobtrusive(env, entry?.windowClass ?? commandNames[0], deadline);
      const launched = start(program, args, { ...base, ...javaVariables(program, env), ...request.env }, cwd);
      if (family.renderer && Deno.uid() === 0 && !args.includes("--no-sandbox")) {
        await explainRootRefusal(launched, app, deadline);
      }
      return launched;
    },
  };
}

export function planOpen(target: string, baseEnv: Environment): Plan {
  if (/^(\/|file:).*\.desktop$/i.test(target)) {
    throw invalidArgs("Opening a desktop entry would run it", { suggestion: "Start it with agent-desktop launch" });
  }
  const env = appEnvironment(baseEnv);
  // gio returns as soon as it has an answer. Outside the big desktops, xdg-open lasts as long as the app.
  const gio = findProgram("gio", env);
  const opener = gio ?? findProgram("xdg-open", env);
  if (!opener) {
    throw new DesktopError("PLATFORM_NOT_SUPPORTED", "Opening a file or URL needs gio or xdg-open", {
      suggestion: "sudo apt-get install xdg-utils",
    });
  }
  return {
    label: basename(opener),
    async deliver(deadline): Promise<void> {
      const launched = start(
        opener,
        gio ? ["open", target] : [target],
        await unobtrusive(env, undefined, deadline),
        "/",
      );
      const status = await earlyExit(launched, deadline);
      if (!status) return;
      throw new DesktopError("APP_NOT_FOUND", `No app opened ${JSON.stringify(target)}`, {
        suggestion: "Name the app: agent-desktop launch APP --arg FILE",
        platformDetail: `${basename(opener)} exited with status ${status}`,
        delivery: gio ? "not_delivered" : "delivery_uncertain",
      });
    },
  };
}
