/** Where things live, worked out alike by clients and the daemon. On the CLI's fast path, so it imports nothing. */

declare const AGENT_DESKTOP_BUILD: string | undefined;

/** A hash of the bundle's sources, so that a newer build never talks to an older daemon. */
export const BUILD: string = typeof AGENT_DESKTOP_BUILD === "string" ? AGENT_DESKTOP_BUILD : import.meta.url;

export type Env = Readonly<Record<string, string | undefined>>;

export interface Locale {
  env: Env;
  /** Null on Windows. */
  uid: number | null;
  desktop?: string;
}

/** `__CFBundleIdentifier` and `AGENT_DESKTOP_RIGHTS`, which the CLI sets, name the rights that a daemon inherits. */
const SESSION_VARIABLES = [
  "DISPLAY",
  "WAYLAND_DISPLAY",
  "DBUS_SESSION_BUS_ADDRESS",
  "XDG_RUNTIME_DIR",
  "SESSIONNAME",
  "__CFBundleIdentifier",
  "AGENT_DESKTOP_RIGHTS",
  "AGENT_DESKTOP_BACKEND",
];

/** The person's own home, also when seen from a private desktop that has another. */
function userHome(env: Env): string {
  return env.AGENT_DESKTOP_USER_HOME ?? env.USERPROFILE ?? env.HOME ?? "";
}

export function stateRootPath(env: Env): string {
  return env.AGENT_DESKTOP_HOME ?? `${userHome(env)}/.agent-desktop`;
}

/** Policy, pause and approvals: one place for each user, whatever the state root. */
export function userFolderPath(env: Env): string {
  return `${userHome(env)}/.config/agent-desktop`;
}

/** Sockets and locks. A socket's path must be short, so it cannot be under the state root. */
export function runtimeFolderPath({ env, uid }: Locale): string {
  return uid === null ? `${env.LOCALAPPDATA ?? userHome(env)}/agent-desktop` : `/tmp/agent-desktop-${uid}`;
}

/** A guess, made without a parser. The daemon parses properly, and sends back a command line that is not for it. */
export function desktopFlag(argv: readonly string[]): string | undefined {
  const index = argv.findIndex((arg) => arg === "--desktop" || arg.startsWith("--desktop="));
  return index < 0 ? undefined : argv[index]!.slice("--desktop=".length) || argv[index + 1];
}

export function desktopName({ env, desktop }: Locale): string | undefined {
  return desktop ?? (env.AGENT_DESKTOP_DESKTOP || undefined);
}

/** One daemon for each state root, desktop session and build. */
export function daemonAddress(locale: Locale): string {
  const { env, uid } = locale;
  const session = desktopName(locale) ?? SESSION_VARIABLES.map((name) => env[name]);
  const key = shortHash(JSON.stringify([BUILD, userHome(env), stateRootPath(env), session]));
  return uid === null ? `\\\\.\\pipe\\agent-desktop-${key}` : `${runtimeFolderPath(locale)}/${key}.sock`;
}

/** 64 bits from two multiplicative hashes. It tells things apart, and hides nothing. */
export function shortHash(text: string): string {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b) ^ (high >>> 13);
  }
  return (low >>> 0).toString(36) + "-" + (high >>> 0).toString(36);
}
