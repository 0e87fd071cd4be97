import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { DesktopError } from "../errors.ts";
import type { OsName } from "../platform.ts";

type Environment = Readonly<Record<string, string>>;

/** Where Chrome, Chromium and Edge keep their program and their everyday data, in order of preference. */
const INSTALLS: Record<OsName, { programs: string[]; data: string[] }> = {
  linux: {
    programs: ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge"],
    data: ["google-chrome", "chromium", "microsoft-edge"],
  },
  macos: {
    programs: ["Google Chrome", "Chromium", "Microsoft Edge"].map((name) => `${name}.app/Contents/MacOS/${name}`),
    data: ["Google/Chrome", "Chromium", "Microsoft Edge"],
  },
  windows: {
    programs: [
      "Google/Chrome/Application/chrome.exe",
      "Chromium/Application/chrome.exe",
      "Microsoft/Edge/Application/msedge.exe",
    ],
    data: ["Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data"],
  },
};

function programFolders(os: OsName, env: Environment): (string | undefined)[] {
  if (os === "linux") return (env.PATH ?? "/usr/bin").split(delimiter);
  if (os === "macos") return ["/Applications", join(env.HOME ?? homedir(), "Applications")];
  return ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].map((name) => Deno.env.get(name));
}

/** `usual` is the program that made the profile: another browser could not decrypt its cookies. */
export function findBrowser(os: OsName, env: Environment, usual?: string): string {
  const chosen = env.AGENT_DESKTOP_BROWSER;
  const folders = programFolders(os, env).filter((folder): folder is string => !!folder && isAbsolute(folder));
  const installed = INSTALLS[os].programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const found = (chosen ? [chosen] : [...usual ? [usual] : [], ...installed]).find((path) => existsSync(path));
  if (found) return found;
  const message = chosen
    ? `AGENT_DESKTOP_BROWSER names ${JSON.stringify(chosen)}, which does not exist`
    : "Found no Chrome, Chromium or Edge";
  throw new DesktopError("APP_NOT_FOUND", message, {
    suggestion: "Install one, or set AGENT_DESKTOP_BROWSER to the full path of its program",
  });
}

export function everydayDataFolders(os: OsName, env: Environment): string[] {
  const home = env.HOME ?? homedir();
  const base = {
    linux: env.XDG_CONFIG_HOME ?? join(home, ".config"),
    macos: join(home, "Library/Application Support"),
    windows: env.LOCALAPPDATA ?? join(home, "AppData/Local"),
  }[os];
  return INSTALLS[os].data.map((folder) => join(base, folder));
}
