/** Real compositors, headless. None has an X server unless asked for XWayland. */
import { userInfo } from "node:os";
import { dirname } from "node:path";
import { writePolicy } from "../e2e/guards/support.ts";
import { until } from "../support/mod.ts";
import { Session, SOCKET } from "./session.ts";

export interface SessionOptions {
  env?: Record<string, string>;
  xwayland?: boolean;
}

const MONITOR = { width: 1280, height: 800 };

function python(script: string): string[] {
  return ["/usr/bin/python3", "-B", `${import.meta.dirname}/${script}`];
}

async function sway(session: Session, { xwayland }: SessionOptions): Promise<void> {
  const config = `${session.runtime}/sway.conf`;
  Deno.writeTextFileSync(
    config,
    `xwayland ${xwayland ? "force" : "disable"}
     output * mode ${MONITOR.width}x${MONITOR.height}
     for_window [title=".*"] floating enable
     exec 'xhost +si:localuser:${userInfo().username}; ${session.reporter()}'`,
  );
  // sway does not run as root.
  const asNobody = Deno.uid() === 0 ? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] : [];
  if (asNobody.length > 0) {
    Deno.chmodSync(session.dir, 0o711);
    await session.output("chown", "nobody", session.runtime);
  }
  const env = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", WLR_LIBINPUT_NO_DEVICES: "1" };
  await session.compositor([...asNobody, "sway", "--config", config], env);
  await session.adoptReport();
  session.setScale = (scale) => session.output("swaymsg", `output * scale ${scale}`);
}

async function pipewire(session: Session): Promise<void> {
  await session.socket("pipewire-0", session.spawn(["pipewire"]));
  session.spawn(["wireplumber"]);
}

async function mutter(session: Session, { xwayland }: SessionOptions, program = "mutter"): Promise<void> {
  await pipewire(session);
  Deno.mkdirSync(dirname(session.settings), { recursive: true });
  Deno.writeTextFileSync(
    session.settings,
    `[org/gnome/mutter]
     experimental-features=['scale-monitor-framebuffer']
     [org/gnome/shell]
     welcome-dialog-last-shown-version='999'`,
  );
  const output = ["--wayland-display", SOCKET, "--virtual-monitor", `${MONITOR.width}x${MONITOR.height}`];
  const x11 = xwayland ? ["--", session.reporter("sleep infinity")] : ["--no-x11"];
  await session.compositor([program, "--headless", "--wayland", ...output, ...x11], { GSETTINGS_BACKEND: "keyfile" });
  await session.name("org.gnome.Mutter.RemoteDesktop");
  if (xwayland) await session.adoptReport();
  const seat = session.spawn(python("mutter_seat.py"));
  await until("a keyboard on the seat", () => seat.stdout.includes("ready"));
  session.setScale = (scale) => session.output(...python("mutter_scale.py"), scale);
}

async function gnomeShell(session: Session): Promise<void> {
  session.export({ XDG_CURRENT_DESKTOP: "GNOME" });
  session.allow("org.gnome.Shell.Notifications");
  await mutter(session, {}, "gnome-shell");
  await session.name("org.freedesktop.Notifications");
}

/** These stand for a person who has trusted the program, which Plasma records in a desktop file. */
const TRUSTED = { KWIN_WAYLAND_NO_PERMISSION_CHECKS: "1", KWIN_SCREENSHOT_NO_PERMISSION_CHECKS: "1" };

async function kwin(session: Session, { xwayland }: SessionOptions, trust: object = TRUSTED): Promise<void> {
  // The packaged file asks for a scheduling capability, which a container lacks. A copy runs without it.
  const program = session.path("kwin_wayland");
  Deno.copyFileSync("/usr/bin/kwin_wayland", program);
  const output = ["--socket", SOCKET, `--width=${MONITOR.width}`, `--height=${MONITOR.height}`];
  const x11 = xwayland ? ["--xwayland", session.reporter()] : [];
  const env = { KWIN_COMPOSE: "O2", ...trust };
  await session.compositor([program, "--virtual", "--no-lockscreen", ...output, ...x11], env);
  await session.name("org.kde.KWin.ScreenShot2");
  if (xwayland) await session.adoptReport();
  session.setScale = (scale) =>
    session.output("env", "KSCREEN_BACKEND_INPROCESS=1", "kscreen-doctor", `output.1.scale.${scale}`);
}

/** KWin as it comes, which gives input and pictures only to the portal. */
async function kwinUntrusting(session: Session): Promise<void> {
  session.export({ XDG_CURRENT_DESKTOP: "KDE" });
  await pipewire(session);
  await kwin(session, {}, {});
}

const STARTERS = { sway, mutter, "gnome-shell": gnomeShell, kwin, "kwin-untrusting": kwinUntrusting };

export type CompositorName = keyof typeof STARTERS;

export async function startSession(name: CompositorName, options: SessionOptions = {}): Promise<Session> {
  await using failure = new AsyncDisposableStack();
  const session = failure.use(
    new Session({ GSK_RENDERER: "cairo", GTK_USE_PORTAL: "0", GIO_USE_VFS: "local", ...options.env }),
  );
  // Where no point can be traced to an element, each click might be on the fixture's "Send".
  writePolicy(session, "ask_before_send = false");
  await session.startBuses();
  await STARTERS[name](session, options);
  failure.move();
  return session;
}
