/** Finds what a name launches: a Start menu entry, a registered program or a packaged app. */
import { readdir } from "node:fs/promises";
import { win32 } from "node:path";
import { check, Com, type Instance, wideAt } from "./bindings/com.ts";
import * as win from "./bindings/constants.ts";
import { BHID_EnumItems, CLSID_ShellLink } from "./bindings/guids.ts";
import { IEnumShellItems, IPersistFile, IShellItem, IShellLinkW } from "./bindings/interfaces.ts";
import { advapi32, kernel32, ole32, shell32 } from "./bindings/libraries.ts";
import { allocate, dword, guid, readWide, wide } from "./bindings/memory.ts";
import { LONGEST_PATH, programName } from "./processes.ts";

export interface Program {
  executable: string;
  /** Arguments from a shortcut, as they stand in a command line. */
  arguments?: string;
  folder?: string;
}

const START_MENU = "Microsoft\\Windows\\Start Menu\\Programs";
const APP_PATHS = "Software\\Microsoft\\Windows\\CurrentVersion\\App Paths";

function expand(text: string): string {
  return readWide(LONGEST_PATH, (out, size) => kernel32().ExpandEnvironmentStringsW(wide(text), out, size));
}

async function readShortcut(path: string): Promise<Program | undefined> {
  using link = await Com.create(CLSID_ShellLink, IShellLinkW);
  using file = link.as(IPersistFile);
  await file.call("Load", wide(path), win.STGM_READ);
  const executable = expand(readWide(win.MAX_PATH, (out, size) => link.local("GetPath", out, size, 0n, 0)));
  const text = (method: "GetArguments" | "GetWorkingDirectory"): string =>
    expand(readWide(LONGEST_PATH, (out, size) => link.local(method, out, size)));
  // Windows Installer's own kind of shortcut gives the file that holds its icon.
  return /\.exe$/i.test(executable) && !/\\Installer\\\{/i.test(executable)
    ? { executable, arguments: text("GetArguments"), folder: text("GetWorkingDirectory") || undefined }
    : undefined;
}

export async function startMenuProgram(name: string): Promise<Program | undefined> {
  for (const root of ["%APPDATA%", "%ProgramData%"].map((base) => win32.join(expand(base), START_MENU))) {
    const entries = await readdir(root, { recursive: true }).catch(() => []);
    const entry = entries.find((entry) => win32.basename(entry).toLowerCase() === `${name.toLowerCase()}.lnk`);
    const program = entry && await readShortcut(win32.join(root, entry)).catch(() => undefined);
    if (program) return program;
  }
  return undefined;
}

/** A program that its installer registered under a short name, as "chrome" and "winword" are. */
export function registeredProgram(name: string): Program | undefined {
  const key = wide(`${APP_PATHS}\\${name.replace(/(\.exe)?$/i, ".exe")}`);
  const executable = [win.HKEY_CURRENT_USER, win.HKEY_LOCAL_MACHINE]
    .map((hive) =>
      readWide(
        LONGEST_PATH,
        (out) => advapi32().RegGetValueW(hive, key, null, win.RRF_RT_REG_SZ, null, out, dword(out.length)),
      )
    )
    .find((path) => path !== "")?.replaceAll('"', "");
  return executable && programName(executable) ? { executable } : undefined;
}

async function nameOf(item: Instance<typeof IShellItem>, form: number): Promise<string> {
  const address = (await item.out("GetDisplayName", form | 0)).readBigUInt64LE();
  const name = wideAt(address);
  ole32().CoTaskMemFree(address);
  return name;
}

/** The packaged app with this Start menu name or application user model id. Such apps have no shortcut file. */
export async function packagedApp(name: string): Promise<{ name: string; modelId: string } | undefined> {
  ole32();
  const out = allocate(8);
  check(
    "SHCreateItemFromParsingName",
    await shell32().SHCreateItemFromParsingName(wide("shell:AppsFolder"), 0n, guid(IShellItem.iid), out),
  );
  using folder = Com.take(IShellItem, out);
  using items = await folder?.object(
    IEnumShellItems,
    "BindToHandler",
    0n,
    guid(BHID_EnumItems),
    guid(IEnumShellItems.iid),
  );
  while (items) {
    await items.call("Next", 1, out.fill(0), null);
    using item = Com.take(IShellItem, out);
    if (!item) break;
    const app = {
      name: await nameOf(item, win.SIGDN_NORMALDISPLAY),
      modelId: await nameOf(item, win.SIGDN_PARENTRELATIVEPARSING),
    };
    if (app.modelId.includes("!") && Object.values(app).some((known) => known.toLowerCase() === name.toLowerCase())) {
      return app;
    }
  }
  return undefined;
}
