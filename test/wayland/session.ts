import { existsSync } from "node:fs";
import { type Cli, type Program, Sandbox, until } from "../support/mod.ts";

export const SOCKET = "wayland-1";

/** A sandbox with buses of its own, in which `cli` and every program reach one compositor. */
export class Session extends Sandbox {
  readonly runtime = this.path("run");
  /** Where Mutter keeps its GSettings. */
  readonly settings = `${this.home}/.config/glib-2.0/settings/keyfile`;
  private readonly services = this.path("services");
  private readonly report = `${this.runtime}/report`;
  setScale!: (scale: number) => Promise<unknown>;

  get headed(): Cli {
    return this.cli.with({ flags: ["--headed"] });
  }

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

  /** The real portal, with this desktop's back end. */
  async startPortal(backEnd: "gnome" | "kde"): Promise<void> {
    const [bus, portal] = ["org.freedesktop.DBus", "org.freedesktop.portal.Desktop"];
    this.allow(portal, `org.freedesktop.impl.portal.desktop.${backEnd}`, "org.freedesktop.impl.portal.PermissionStore");
    await this.output("dbus-update-activation-environment", "--all");
    await this.output("dbus-send", "--print-reply", `--dest=${bus}`, "/", `${bus}.ReloadConfig`);
    await this.output("gdbus", "wait", "--session", "--activate", portal, "--timeout", 90);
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
    this.defer(() => this.cli.raw("daemon", "stop"));
  }

  /** A program for the compositor to start, since it tells only its own children where its other sockets are. */
  reporter(afterwards = ""): string {
    const path = `${this.runtime}/reporter`;
    const script = `#!/bin/sh\nenv > ${this.report}.part && mv ${this.report}.part ${this.report}\n${afterwards}\n`;
    Deno.writeTextFileSync(path, script, { mode: 0o755 });
    return path;
  }

  async adoptReport(): Promise<void> {
    const report = await until("the compositor's child", () => Deno.readTextFileSync(this.report));
    const sockets = report.matchAll(/^(DISPLAY|XAUTHORITY|SWAYSOCK)=(.*)$/gm);
    this.export(Object.fromEntries([...sockets].map(([, name, value]) => [name, value])));
  }
}
