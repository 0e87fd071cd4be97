/** The programs that a private desktop is made of, and the packages that hold them. */
import { existsSync } from "node:fs";
import { DesktopError } from "../../errors.ts";
import { failedCheck } from "../../findings.ts";
import type { Finding } from "../../platform.ts";
import { dataFolders, type Environment, findProgram } from "../programs.ts";

export interface DesktopPrograms {
  xvfb: string;
  dbusDaemon: string;
  dbusSend: string;
  busLauncher: string;
  windowManager?: string;
}

/** Tried in this order when none is named. */
export const WINDOW_MANAGERS = ["openbox", "xfwm4", "metacity", "marco", "icewm", "fluxbox"];

/** It is on no PATH, and each distribution keeps it elsewhere; its service file says where. */
function findBusLauncher(env: Environment): string | undefined {
  const service = dataFolders(env).map((folder) => `${folder}/dbus-1/services/org.a11y.Bus.service`).find(existsSync);
  return service && findProgram(/^Exec=(\S+)/m.exec(Deno.readTextFileSync(service))?.[1] ?? "", env);
}

export function defaultWindowManager(env: Environment): string {
  return WINDOW_MANAGERS.find((name) => findProgram(name, env)) ?? "openbox";
}

/** Throws PLATFORM_NOT_SUPPORTED, naming every missing package at once. */
export function findDesktopPrograms(windowManager: string, env: Environment): DesktopPrograms {
  const missing = new Map<string, string>();
  const need = (program: string, debianPackage: string, path = findProgram(program, env)): string => {
    if (!path) missing.set(program, debianPackage);
    return path ?? program;
  };
  const programs = {
    xvfb: need("Xvfb", "xvfb"),
    dbusDaemon: need("dbus-daemon", "dbus"),
    dbusSend: need("dbus-send", "dbus"),
    busLauncher: need("at-spi-bus-launcher", "at-spi2-core", findBusLauncher(env)),
    windowManager: windowManager === "none"
      ? undefined
      : need(windowManager, WINDOW_MANAGERS.includes(windowManager) ? windowManager : ""),
  };
  if (missing.size === 0) return programs;
  const packages = [...new Set(missing.values())].filter(Boolean);
  throw new DesktopError("PLATFORM_NOT_SUPPORTED", `A private desktop needs ${[...missing.keys()].join(", ")}`, {
    suggestion: packages.length > 0
      ? `sudo apt-get install ${packages.join(" ")}`
      : "Install that window manager, or leave out --window-manager",
    details: { kind: "missing_programs", programs: [...missing.keys()], packages },
  });
}

export function diagnose(env: Environment): Finding {
  const check = "private_desktops";
  try {
    findDesktopPrograms(defaultWindowManager(env), env);
    return { check, ok: true, detail: "All that they need is installed" };
  } catch (thrown) {
    return failedCheck(check, thrown);
  }
}
