import { existsSync } from "node:fs";
import { win32 } from "node:path";
import type { Launched, LaunchPlan, LaunchRequest } from "../apps.ts";
import type { Deadline } from "../deadline.ts";
import { DesktopError, invalidArgs } from "../errors.ts";
import { Com, ComError } from "./bindings/com.ts";
import * as win from "./bindings/constants.ts";
import { CLSID_ApplicationActivationManager } from "./bindings/guids.ts";
import { IApplicationActivationManager } from "./bindings/interfaces.ts";
import { kernel32, systemFolder } from "./bindings/libraries.ts";
import { readOut, wide } from "./bindings/memory.ts";
import { PROCESS_INFORMATION, STARTUPINFOW } from "./bindings/structs.ts";
import { environmentBlock, quoteArgument } from "./command_line.ts";
import { packagedApp, type Program, registeredProgram, startMenuProgram } from "./installed_apps.ts";
import { programName } from "./processes.ts";
import { openProcess, type Owned, owned } from "./security.ts";
import { translate } from "./uia/errors.ts";

const EXIT_POLL_MS = 100;
/** Windows' own desktop apps, with the processes that their launchers hand over to. */
const STOCK_APPS = new Map([["notepad", []], ["mspaint", []], ["charmap", []], ["calc", [
  "CalculatorApp",
  "Calculator",
  "win32calc",
]]]);
const CHROMIUM_FILES = ["chrome_100_percent.pak", "chrome_proxy.exe", "msedge_proxy.exe", "resources\\app.asar"];
/** Chromium treats a covered window as a hidden tab, whose page stops updating and leaves the tree. */
const CHROMIUM_FLAGS = ["--force-renderer-accessibility", "--disable-backgrounding-occluded-windows"];
const BROWSERS = /^(chrome|msedge|brave|firefox)$/i;

function exitOf(process: Owned | undefined): Promise<number> {
  return new Promise((resolve) => {
    if (!process) return resolve(0);
    const poll = setInterval(() => {
      if (kernel32().WaitForSingleObject(process.handle, 0) !== 0) return;
      resolve(Number(readOut((out) => kernel32().GetExitCodeProcess(process.handle, out))));
      clearInterval(poll);
      process[Symbol.dispose]();
    }, EXIT_POLL_MS);
    Deno.unrefTimer(poll);
  });
}

async function createProcess(program: Program, args: readonly string[], request: LaunchRequest): Promise<Launched> {
  const line = [`"${program.executable}"`, program.arguments, ...args.map(quoteArgument)].filter(Boolean).join(" ");
  const show = request.activate ? win.SW_SHOWNORMAL : win.SW_SHOWNOACTIVATE;
  const startup = STARTUPINFOW.create({ cb: STARTUPINFOW.size, dwFlags: win.STARTF_USESHOWWINDOW, wShowWindow: show });
  const environment = wide(environmentBlock(request.baseEnv, request.env));
  const folder = wide(
    program.folder && request.args.length === 0 && existsSync(program.folder) ? program.folder : request.cwd,
  );
  const created = PROCESS_INFORMATION.create();
  // The daemon may be in its caller's job, which ends with the caller. Not every job lets a process leave.
  for (const leave of [win.CREATE_BREAKAWAY_FROM_JOB, 0]) {
    const flags = win.CREATE_UNICODE_ENVIRONMENT | win.CREATE_NEW_CONSOLE | leave;
    if (
      !await kernel32().CreateProcessW(
        wide(program.executable),
        wide(line),
        null,
        null,
        0,
        flags,
        environment,
        folder,
        startup,
        created,
      )
    ) continue;
    const { hProcess, hThread, dwProcessId } = PROCESS_INFORMATION.read(created);
    kernel32().CloseHandle(hThread);
    return { pid: dwProcessId, exited: exitOf(owned(hProcess)) };
  }
  throw new DesktopError("ACTION_FAILED", `Windows would not start ${program.executable}`, {
    suggestion: "Check that it is a Windows program that runs without administrator rights",
    delivery: "not_delivered",
  });
}

function planProgram(program: Program, request: LaunchRequest, arbitrary: boolean): LaunchPlan {
  // Windows would run a batch file through cmd.exe, which reads its arguments as commands.
  if (!/\.(exe|com)$/i.test(program.executable)) {
    throw invalidArgs(`${program.executable} is not a program`, {
      suggestion: "Open a document with `agent-desktop open`",
    });
  }
  const name = programName(program.executable);
  const chromium = CHROMIUM_FILES.some((file) => existsSync(win32.join(program.executable, "..", file)));
  const args = [
    ...chromium ? CHROMIUM_FLAGS : [],
    ...request.newWindow && BROWSERS.test(name) ? ["--new-window"] : [],
    ...request.args,
  ];
  return {
    label: "win32.CreateProcess",
    names: [name, request.app, ...STOCK_APPS.get(name.toLowerCase()) ?? []],
    arbitrary,
    renderer: chromium ? "chromium" : undefined,
    start: (deadline) => deadline.race(createProcess(program, args, request), "starting the app"),
  };
}

async function activatePackage(modelId: string, args: readonly string[]): Promise<Launched> {
  using manager = await Com.create(CLSID_ApplicationActivationManager, IApplicationActivationManager);
  const pid =
    (await manager.out("ActivateApplication", wide(modelId), wide(args.map(quoteArgument).join(" ")), win.AO_NOERRORUI))
      .readUInt32LE();
  return { pid, exited: exitOf(openProcess(pid, win.PROCESS_QUERY_LIMITED_INFORMATION | win.SYNCHRONIZE)) };
}

function fileIn(folders: readonly string[], name: string): Program | undefined {
  const executable = folders.flatMap((folder) => [`${name}.exe`, name].map((file) => win32.resolve(folder, file)))
    .find((path) => win32.extname(path) !== "" && existsSync(path));
  return executable ? { executable } : undefined;
}

async function findPlan(request: LaunchRequest): Promise<LaunchPlan | undefined> {
  const { app, baseEnv, env, cwd } = request;
  if (/[\\/]/.test(app)) {
    const program = fileIn([cwd], app);
    return program && planProgram(program, request, true);
  }
  const stock = STOCK_APPS.has(app.toLowerCase().replace(/\.exe$/, "")) ? fileIn([systemFolder()], app) : undefined;
  const installed = stock ?? await startMenuProgram(app) ?? registeredProgram(app);
  if (installed) return planProgram(installed, request, false);
  // Editions without the Store have no such folder.
  const packaged = await packagedApp(app).catch((thrown) =>
    thrown instanceof ComError ? undefined : Promise.reject(thrown)
  );
  if (packaged) {
    if (Object.keys(env).length > 0) {
      throw invalidArgs(`${packaged.name} is a packaged app, which cannot be given --env`);
    }
    const start = (deadline: Deadline): Promise<Launched> =>
      deadline.race(activatePackage(packaged.modelId, request.args).catch(translate), "starting the app");
    return { label: "shell.ActivateApplication", names: [packaged.modelId, packaged.name], arbitrary: false, start };
  }
  const path = Object.entries({ ...baseEnv, ...env }).findLast(([name]) => name.toUpperCase() === "PATH")?.[1] ?? "";
  const command = fileIn([systemFolder(), ...path.split(";").filter(win32.isAbsolute)], app);
  return command && planProgram(command, request, true);
}

export async function planLaunch(request: LaunchRequest, deadline: Deadline): Promise<LaunchPlan> {
  if ([request.app, ...request.args, ...Object.entries(request.env).flat()].some((text) => text.includes("\0"))) {
    throw invalidArgs("A program's name, arguments and variables cannot hold a NUL");
  }
  const plan = await deadline.race(findPlan(request), "looking for the app");
  if (plan) return plan;
  throw new DesktopError(
    "APP_NOT_FOUND",
    `Nothing in the Start menu or on the PATH is named ${JSON.stringify(request.app)}`,
    {
      suggestion: "Give the name as the Start menu shows it, or the path of the .exe",
    },
  );
}
