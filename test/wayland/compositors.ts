/** Real compositors, headless, each with its own buses. None has an X server unless asked for XWayland. */
import { existsSync } from "node:fs";
import { type Program, Sandbox, until } from "../support/mod.ts";

export interface SessionOptions {
  env?: Record<string, string>;
  xwayland?: boolean;
}

const SOCKET = "wayland-1";
const MONITOR = { width: 1280, height: 800 };

/** A sandbox in which `cli` and every program reach one compositor. */
export class Session extends Sandbox {
  readonly runtime = this.path("run");
  private readonly services = this.path("services");

  /** Adds to the environment of `cli` and of programs started from now on. */
  export(env: Record<string, string>): void {
    this.env = { ...this.env, ...env };
    this.cli = this.cli.with({ env });
  }

  async startBuses(): Promise<void> {
    Deno.mkdirSync(this.services);
    Deno.writeTextFileSync(
      this.path("bus.conf"),
      `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><servicedir>${this.services}</servicedir>
       <policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy>
       </busconfig>`,
    );
    for (const kind of ["SESSION", "SYSTEM"]) {
      const address = `unix:path=${this.runtime}/${kind}`;
      this.export({ [`DBUS_${kind}_BUS_ADDRESS`]: address });
      this.spawn(["dbus-daemon", "--nofork", `--config-file=${this.path("bus.conf")}`, `--address=${address}`]);
      await this.socket(kind);
    }
    this.spawn(["/usr/libexec/at-spi-bus-launcher", "--launch-immediately"]);
    await this.name("org.a11y.Bus");
  }

  /** Lets the bus start these installed services. */
  allow(...names: string[]): void {
    for (const name of names) {
      Deno.copyFileSync(`/usr/share/dbus-1/services/${name}.service`, `${this.services}/${name}.service`);
    }
  }

  async socket(name: string, server?: Program): Promise<void> {
    await until(`the socket ${name}`, () => server?.running === false || existsSync(`${this.runtime}/${name}`));
    if (server?.running === false) throw new Error(`${server.command.join(" ")} ended: ${server.stderr}`);
  }

  name(name: string): Promise<string> {
    return this.output("gdbus", "wait", "--session", "--timeout", 90, name);
  }

  async compositor(command: string[], env: Record<string, string> = {}): Promise<void> {
    await this.socket(SOCKET, this.spawn(command, { env }));
    this.export({ WAYLAND_DISPLAY: SOCKET, QT_QPA_PLATFORM: "wayland", XDG_SESSION_TYPE: "wayland" });
    const { cli } = this;
    this.defer(() => cli.raw("daemon", "stop"));
  }
}

async function sway(session: Session, { xwayland }: SessionOptions): Promise<void> {
  const config = `${session.runtime}/sway.conf`;
  Deno.writeTextFileSync(
    config,
    `xwayland ${xwayland ? "force" : "disable"}
     output * mode ${MONITOR.width}x${MONITOR.height}
     for_window [title=".*"] floating enable
     exec 'printenv DISPLAY > ${session.runtime}/display'`,
  );
  // sway does not run as root.
  const asNobody = Deno.uid() === 0 ? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] : [];
  if (asNobody.length > 0) {
    Deno.chmodSync(session.dir, 0o711);
    await session.output("chown", "nobody", session.runtime);
  }
  const env = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", WLR_LIBINPUT_NO_DEVICES: "1" };
  await session.compositor([...asNobody, "sway", "--config", config], env);
  await session.socket("display");
  const ipc = [...Deno.readDirSync(session.runtime)].find(({ name }) => name.startsWith("sway-ipc"))!;
  session.export({ SWAYSOCK: `${session.runtime}/${ipc.name}` });
  if (!xwayland) return;
  session.export({
    DISPLAY: await until("XWayland", () => Deno.readTextFileSync(`${session.runtime}/display`).trim()),
  });
}

async function mutter(session: Session, program: string): Promise<void> {
  await session.socket("pipewire-0", session.spawn(["pipewire"]));
  session.spawn(["wireplumber"]);
  const monitor = `${MONITOR.width}x${MONITOR.height}`;
  await session.compositor(
    [program, "--headless", "--wayland", "--no-x11", "--wayland-display", SOCKET, "--virtual-monitor", monitor],
  );
  await session.name("org.gnome.Mutter.RemoteDesktop");
  const keyboard = session.spawn(["/usr/bin/python3", "-B", `${import.meta.dirname}/mutter_seat.py`]);
  await until("a keyboard on the seat", () => keyboard.stdout.includes("ready"));
}

async function gnomeShell(session: Session): Promise<void> {
  session.export({ XDG_CURRENT_DESKTOP: "GNOME" });
  session.allow("org.gnome.Shell.Notifications");
  await mutter(session, "gnome-shell");

  await session.name("org.freedesktop.Notifications");
}

async function kwin(session: Session): Promise<void> {
  // The packaged file asks for a scheduling capability, which a container lacks. A copy runs without it.
  const program = session.path("kwin_wayland");
  Deno.copyFileSync("/usr/bin/kwin_wayland", program);
  const size = ["--width", String(MONITOR.width), "--height", String(MONITOR.height)];
  await session.compositor([program, "--virtual", "--no-lockscreen", "--socket", SOCKET, ...size], {
    KWIN_COMPOSE: "O2",
    // These stand for a person who has trusted the program, which Plasma records in a desktop file.
    KWIN_WAYLAND_NO_PERMISSION_CHECKS: "1",
    KWIN_SCREENSHOT_NO_PERMISSION_CHECKS: "1",
  });
  await session.name("org.kde.KWin.ScreenShot2");
}

const STARTERS = { sway, kwin, "mutter": (session: Session) => mutter(session, "mutter"), "gnome-shell": gnomeShell };

export type CompositorName = keyof typeof STARTERS;

export async function startSession(name: CompositorName, options: SessionOptions = {}): Promise<Session> {
  await using failure = new AsyncDisposableStack();
  const session = failure.use(
    new Session({ GSK_RENDERER: "cairo", GTK_USE_PORTAL: "0", GIO_USE_VFS: "local", ...options.env }),
  );
  await session.startBuses();
  await STARTERS[name](session, options);
  failure.move();
  return session;
}
