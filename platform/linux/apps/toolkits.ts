/** What each toolkit needs at launch in order to expose its tree. */
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Set for every app, as its toolkit is not known beforehand. None of them changes a saved setting. */
export const ACCESSIBILITY_VARIABLES = {
  /** Chromium and Electron. */
  ACCESSIBILITY_ENABLED: "1",
  /** Firefox and Thunderbird. */
  GNOME_ACCESSIBILITY: "1",
  /** Qt 5 and 6. */
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
};

/** GTK 3's and GTK 4's switches for turning accessibility off. */
export const OPT_OUT_VARIABLES = ["NO_AT_BRIDGE", "GTK_A11Y"];

export interface Family {
  renderer?: "chromium";
  flags: readonly string[];
  /** Added with an empty home folder, where a welcome page or a keyring prompt would hold the app up. */
  freshHomeFlags: readonly string[];
  newWindowFlags: readonly string[];
  /** Names that the running app has, beside its command's. */
  names: readonly string[];
}

const PLAIN: Family = { flags: [], freshHomeFlags: [], newWindowFlags: [], names: [] };
const ELECTRON: Family = { ...PLAIN, renderer: "chromium", flags: ["--force-renderer-accessibility"] };

const FAMILIES: readonly [RegExp, Family][] = [
  [/^(chromium|chrome|google-chrome|brave|microsoft-edge|vivaldi|opera)(-[a-z]+)*$/i, {
    ...ELECTRON,
    freshHomeFlags: ["--no-first-run", "--no-default-browser-check", "--password-store=basic"],
    newWindowFlags: ["--new-window"],
  }],
  [/^(firefox|librewolf)(-[a-z]+)*$/i, { ...PLAIN, newWindowFlags: ["--new-window"] }],
  [/^(libreoffice[\d.]*|soffice|lo(writer|calc|impress|draw|base|math))$/i, { ...PLAIN, names: ["soffice"] }],
];

/** Whether Chromium's resource file lies by the program, or by what its wrapper script usually starts. */
function embedsChromium(program: string): boolean {
  const real = realpathSync(program);
  const name = basename(real);
  const folders = [dirname(real), dirname(dirname(real)), `/usr/lib/${name}`, `/usr/share/${name}`, `/opt/${name}`];
  return folders.some((folder) => existsSync(join(folder, "chrome_100_percent.pak")));
}

/** `names` are the command's. A Flatpak id counts by its last part. */
export function familyOf(program: string, names: readonly string[]): Family {
  const candidates = names.flatMap((name) => [name, name.split(".").at(-1)!]);
  const known = FAMILIES.find(([pattern]) => candidates.some((name) => pattern.test(name)));
  return known?.[1] ?? (embedsChromium(program) ? ELECTRON : PLAIN);
}
