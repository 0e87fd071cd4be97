/** What each toolkit needs at launch in order to expose its tree. */
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Environment, findProgram } from "../programs.ts";

const ACCESSIBILITY_VARIABLES = {
  /** Chromium and Electron. */
  ACCESSIBILITY_ENABLED: "1",
  /** Firefox and Thunderbird. */
  GNOME_ACCESSIBILITY: "1",
  /** Qt 5 and 6. */
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
};

const GTK2_MODULES = ["gail", "atk-bridge"];
const GTK2_BRIDGES = ["lib", "lib64", `lib/${Deno.build.arch}-linux-gnu`]
  .map((folder) => `/usr/${folder}/gtk-2.0/modules/libatk-bridge.so`);

/** Set for every app, as its toolkit is not known beforehand. None of them changes a saved setting. */
export function accessibilityVariables(env: Environment): Environment {
  if (!GTK2_BRIDGES.some((path) => existsSync(path))) return ACCESSIBILITY_VARIABLES;
  const modules = new Set([...env.GTK_MODULES?.split(":").filter(Boolean) ?? [], ...GTK2_MODULES]);
  return { ...ACCESSIBILITY_VARIABLES, GTK_MODULES: [...modules].join(":") };
}

const JAVA_WRAPPER = "/usr/share/java/java-atk-wrapper.jar";
const MAX_SCRIPT_BYTES = 256 * 1024;

/** The runtime that a program is, or that a script from the distribution starts. Others may bring their own. */
function javaRuntimeOf(program: string, env: Environment): string | undefined {
  const real = realpathSync(program);
  if (basename(real) === "java") return dirname(dirname(real));
  if (!/^\/usr\/(bin|games)\//.test(program) || statSync(real).size > MAX_SCRIPT_BYTES) return undefined;
  if (!/^#!.*(\b|_)java\b/s.test(readFileSync(real, "latin1"))) return undefined;
  const java = findProgram("java", env);
  return env.JAVA_HOME || java && dirname(dirname(realpathSync(java)));
}

/** Swing has a tree only through java-atk-wrapper. A runtime that is told to load it, and cannot, fails to start. */
export function javaVariables(program: string, env: Environment): Environment {
  const runtime = existsSync(JAVA_WRAPPER) && javaRuntimeOf(program, env);
  if (!runtime || !existsSync(join(runtime, "lib", "libatk-wrapper.so"))) return {};
  const options = [
    "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
    `-Xbootclasspath/a:${JAVA_WRAPPER}`,
    env.JAVA_TOOL_OPTIONS,
  ];
  return { JAVA_TOOL_OPTIONS: options.filter(Boolean).join(" ") };
}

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
