import type { Deadline } from "./deadline.ts";
import type { Finding } from "./platform.ts";

/** Also a folder's name, so it holds no dot or slash. */
export const DESKTOP_NAME = /^[A-Za-z0-9_][A-Za-z0-9_-]{0,63}$/;

export interface DesktopSettings {
  width: number;
  height: number;
  /** A window manager's command, or `none`. */
  windowManager: string;
  /** Apps use the person's home folder, and so their profiles and running copies. */
  shareHome: boolean;
  /** Treated as a person's desktop: input is not headed unless asked for. */
  attended: boolean;
}

export interface DesktopRecord extends DesktopSettings {
  name: string;
  /** New at each start. */
  instance: string;
  /** What a program needs in its environment to run on this desktop. */
  env: Record<string, string>;
  /** The supervising process. */
  pid: number;
  processInstance: string;
  /** Epoch milliseconds. */
  startedAt: number;
  logPath: string;
}

export interface StartOptions extends Partial<DesktopSettings> {
  /** The caller's environment, for its PATH and language. The default is this process's. */
  baseEnv?: Readonly<Record<string, string>>;
}

export interface ExecRequest {
  command: readonly string[];
  baseEnv: Readonly<Record<string, string>>;
  /** Wins over the desktop's own variables. */
  env?: Readonly<Record<string, string>>;
  cwd: string;
}

export interface ExecResult {
  /** 128 plus the signal's number when a signal ended it. */
  exitCode: number;
  stdout: string;
  stderr: string;
  truncated: boolean;
}

/** Invisible desktops, each with its own display and buses. */
export interface PrivateDesktops {
  /** The values of `windowManager` that are known to be one, and so are not just any program. */
  readonly windowManagers: readonly string[];
  /** `started` is false when it was running already. Options that differ from a running desktop's are INVALID_ARGS. */
  start(name: string, options: StartOptions, deadline: Deadline): Promise<DesktopRecord & { started: boolean }>;
  /** Whether what they are made of is installed. */
  diagnose(baseEnv: Readonly<Record<string, string>>): Finding;
  list(): DesktopRecord[];
  /** Cheap. Undefined when it is not running. */
  find(name: string): DesktopRecord | undefined;
  /** Runs a command to its end. When time runs out, the command is killed. */
  exec(desktop: DesktopRecord, request: ExecRequest, deadline: Deadline): Promise<ExecResult>;
  /** Starts a command that runs until the desktop stops, and gives its pid. */
  spawn(desktop: DesktopRecord, request: ExecRequest): number;
  /** Ends the desktop and everything started on it. False when it was not running. Its home folder stays. */
  stop(name: string, deadline: Deadline): Promise<boolean>;
  /** Stops the desktop, and deletes its home folder and log. */
  purge(name: string, deadline: Deadline): Promise<void>;
  /** The body of the hidden `__desktop` command, given the arguments after that word. It lasts as long as the desktop. */
  supervise(args: string[]): Promise<void>;
}

/** Variables that tie a program to the session that it came from. */
// deno-fmt-ignore
export const SESSION_VARIABLES = [
  "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "SWAYSOCK", "I3SOCK", "HYPRLAND_INSTANCE_SIGNATURE",
  "DBUS_SESSION_BUS_ADDRESS", "DBUS_SESSION_BUS_PID", "DBUS_STARTER_ADDRESS", "DBUS_STARTER_BUS_TYPE",
  "AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "GTK_A11Y", "SESSION_MANAGER", "DESKTOP_SESSION", "DESKTOP_STARTUP_ID",
  "XDG_ACTIVATION_TOKEN", "XDG_CURRENT_DESKTOP", "XDG_SESSION_DESKTOP", "XDG_SESSION_TYPE", "XDG_SESSION_ID",
  "GNOME_DESKTOP_SESSION_ID", "GNOME_SETUP_DISPLAY", "GNOME_KEYRING_CONTROL", "GNOME_TERMINAL_SCREEN",
  "GNOME_TERMINAL_SERVICE", "KDE_FULL_SESSION", "KDE_SESSION_VERSION", "GDK_BACKEND", "QT_QPA_PLATFORM",
  "CLUTTER_BACKEND", "SDL_VIDEODRIVER", "MOZ_ENABLE_WAYLAND", "ELECTRON_OZONE_PLATFORM_HINT", "NIXOS_OZONE_WL",
  "GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS",
] as const;

/** `base`, pointed at the desktop. */
export function desktopEnv(
  base: Readonly<Record<string, string>>,
  desktop: Pick<DesktopRecord, "env">,
): Record<string, string> {
  const env = { ...base };
  for (const name of SESSION_VARIABLES) delete env[name];
  return { ...env, ...desktop.env };
}
