/** Desktop entries: the launchers of installed apps. */
import { basename } from "node:path";
import { dataFolders, type Environment } from "../programs.ts";

export interface DesktopEntry {
  /** The file's name without `.desktop`. */
  id: string;
  name: string;
  /** Its name in each other language. */
  translations: readonly string[];
  /** The command's words, with field codes such as `%U` still in them. */
  exec: readonly string[];
  newWindowExec?: readonly string[];
  windowClass?: string;
  workingFolder?: string;
  terminal: boolean;
  /** False for an entry that menus leave out. */
  listed: boolean;
}

const ESCAPES: Record<string, string> = { s: " ", n: "\n", t: "\t", r: "\r", "\\": "\\" };

/** Not INI: `;` and `#` are ordinary characters in a value, and quotes are kept. */
function parseGroups(text: string): Map<string, Map<string, string>> {
  const groups = new Map<string, Map<string, string>>();
  let group = new Map<string, string>();
  for (const [, header, key, value] of text.matchAll(/^(?:\[(.+)\]|([\w[\]@.-]+)[ \t]*=[ \t]*(.*?))[ \t]*$/gm)) {
    if (header) groups.set(header, group = new Map());
    else group.set(key!, value!.replace(/\\([sntr\\])/g, (_, letter) => ESCAPES[letter]!));
  }
  return groups;
}

/** The specification has double quotes alone, but launchers accept a shell's single quotes, and entries use them. */
export function splitExec(line: string): string[] {
  const words = line.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+/gs) ?? [];
  return words.map((word) =>
    word.replace(
      /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs,
      (_, double, single, escaped) => double?.replace(/\\(["`$\\])/g, "$1") ?? single ?? escaped,
    )
  );
}

/** Undefined for a link, a deleted entry or one with no command. */
export function parseEntry(id: string, text: string): DesktopEntry | undefined {
  const groups = parseGroups(text);
  const keys = groups.get("Desktop Entry");
  const exec = splitExec(keys?.get("Exec") ?? "");
  if (keys?.get("Type") !== "Application" || keys.get("Hidden") === "true" || exec.length === 0) return undefined;
  const newWindow = [...groups].find(([name]) => /^Desktop Action new-?(empty-)?window$/i.test(name))?.[1].get("Exec");
  return {
    id,
    name: keys.get("Name") ?? id,
    translations: [...keys].filter(([key]) => key.startsWith("Name[")).map(([, name]) => name),
    exec,
    newWindowExec: newWindow ? splitExec(newWindow) : undefined,
    windowClass: keys.get("StartupWMClass"),
    workingFolder: keys.get("Path") || undefined,
    terminal: keys.get("Terminal") === "true",
    listed: keys.get("NoDisplay") !== "true",
  };
}

function* entryFiles(folder: string, prefix = ""): Generator<[id: string, path: string]> {
  let children: Deno.DirEntry[];
  try {
    children = [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
  } catch {
    return;
  }
  for (const { name, isDirectory } of children) {
    if (isDirectory) yield* entryFiles(`${folder}/${name}`, `${prefix}${name}-`);
    else if (name.endsWith(".desktop")) yield [prefix + basename(name, ".desktop"), `${folder}/${name}`];
  }
}

/** Undefined also when the file cannot be read, as with a link left by an app that was removed. */
export function readEntry(id: string, path: string): DesktopEntry | undefined {
  try {
    return parseEntry(id, Deno.readTextFileSync(path));
  } catch {
    return undefined;
  }
}

/** The entries that these environments see. Of several with one id, the first counts. */
export function installedEntries(...environments: Environment[]): DesktopEntry[] {
  const entries = new Map<string, DesktopEntry | undefined>();
  for (const folder of new Set(environments.flatMap(dataFolders))) {
    for (const [id, path] of entryFiles(`${folder}/applications`)) {
      if (!entries.has(id)) entries.set(id, readEntry(id, path));
    }
  }
  return [...entries.values()].flatMap((entry) => entry ?? []);
}

/** The command with `args` where the entry takes files, or else at its end. */
export function expandExec(exec: readonly string[], args: readonly string[]): string[] {
  const words = exec.flatMap((word) => /^%[a-zA-Z]$/.test(word) ? [] : word.replace(/%([%a-zA-Z])/g, keepPercent));
  const slot = exec.findIndex((word) => /^%[fFuU]$/.test(word));
  const before = slot < 0 ? words.length : exec.slice(0, slot).filter((word) => !/^%[a-zA-Z]$/.test(word)).length;
  return [...words.slice(0, before), ...args, ...words.slice(before)];
}

function keepPercent(_code: string, letter: string): string {
  return letter === "%" ? "%" : "";
}

/** The program's name, where the entry runs it with no arguments of its own and so stands for all of it. */
function plainCommand(entry: DesktopEntry): string | undefined {
  const [program = "", ...args] = expandExec(entry.exec, []);
  return args.length === 0 && !entry.terminal ? basename(program) : undefined;
}

type Key = (entry: DesktopEntry) => string | undefined | readonly string[];

const byId: Key = ({ id }) => id;
const byClass: Key = ({ windowClass }) => windowClass;
const byShortId: Key = ({ id }) => id.replace(/^.*\.(?=\D)|-(esr|stable|browser)$/g, "");

function findBy(entries: readonly DesktopEntry[], word: string, keys: readonly Key[]): DesktopEntry | undefined {
  const wanted = word.toLowerCase();
  for (const key of keys) {
    const matches = entries.filter((entry) => [key(entry) ?? []].flat().some((it) => it.toLowerCase() === wanted));
    if (matches.length > 0) return matches.find(({ listed }) => listed) ?? matches[0];
  }
  return undefined;
}

/** The entry that a person means by an id, a name or a command. */
export function entryCalled(entries: readonly DesktopEntry[], name: string): DesktopEntry | undefined {
  const keys: Key[] = [byId, plainCommand, (it) => it.name, byClass, byShortId, (it) => it.translations];
  return findBy(entries, name.replace(/\.desktop$/, ""), keys);
}

/** The entry of a running app that has this window class or program name. */
export function entryOfRunning(entries: readonly DesktopEntry[], name: string): DesktopEntry | undefined {
  return findBy(entries, name, [byClass, byId, plainCommand, byShortId]);
}
