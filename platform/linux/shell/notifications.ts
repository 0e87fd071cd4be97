import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import type { Notification, Notifications } from "../../shell.ts";
import { connectToSessionBus, isDBusError, LazyConnection, sessionBus } from "../dbus/mod.ts";
import { isReachable, ownerOf } from "../dbus_names.ts";
import { Dunst } from "./dunst.ts";
import { GnomeServer } from "./gnome_server.ts";
import { SHELL } from "./gnome_stage.ts";
import { Mako } from "./mako.ts";
import { MONITOR_RULES, NotificationLog, NOTIFICATIONS } from "./notification_log.ts";
import type { ShellParts } from "./parts.ts";
import { type Known, Server } from "./server.ts";

/** Those with an interface of their own, by the name that they give. */
const SERVERS = new Map<string, typeof Server>([["dunst", Dunst], ["mako", Mako]]);

function describe({ id, content, card }: Known): Notification {
  const { appName = "", title, body } = content ?? card!;
  const actions = content?.actions.map(({ label }) => label) ?? card!.buttons.map(({ name }) => name);
  return { id, appName, title, body: body || undefined, actions };
}

export class FreedesktopNotifications implements Notifications {
  private log = new NotificationLog();
  private readonly listeners = new Set<() => void>();
  private readonly monitor = new LazyConnection(async (deadline) => {
    const connection = await connectToSessionBus(deadline);
    const log = this.log = new NotificationLog();
    await connection.becomeMonitor(MONITOR_RULES, (message) => {
      if (log.hear(message)) this.listeners.forEach((listener) => listener());
    }, deadline).catch((error) => {
      connection.close();
      throw !isDBusError(error) ? error : new DesktopError("PERM_DENIED", "The session bus may not be monitored", {
        details: { kind: "bus_monitor_refused" },
        platformDetail: error.message,
      });
    });
    return connection;
  });

  constructor(private readonly parts: ShellParts) {}

  async list(deadline: Deadline): Promise<{ notifications: Notification[]; complete: boolean }> {
    using survey = await (await this.server(deadline)).survey(deadline);
    return { notifications: survey.known.map(describe), complete: survey.complete };
  }

  async planDismiss({ id }: Notification, deadline: Deadline): Promise<Plan> {
    return (await this.server(deadline)).planDismiss(id, deadline);
  }

  async planAction({ id }: Notification, label: string, deadline: Deadline): Promise<Plan> {
    return (await this.server(deadline)).planAction(id, label, deadline);
  }

  async watch(listener: () => void, deadline: Deadline): Promise<Disposable> {
    await this.monitor.get(deadline);
    this.listeners.add(listener);
    return { [Symbol.dispose]: () => void this.listeners.delete(listener) };
  }

  async post(title: string, body: string, deadline: Deadline): Promise<void> {
    await this.requireServer(deadline);
    const bus = await sessionBus.get(deadline);
    const [capabilities] = await bus.call<[string[]]>({ ...NOTIFICATIONS, member: "GetCapabilities" }, deadline);
    const text = capabilities.includes("body-markup")
      ? body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;")
      : body;
    const args = ["agent-desktop", 0, "", title, text, [], {}, -1];
    await bus.call({ ...NOTIFICATIONS, member: "Notify", signature: "susssasa{sv}i", args }, deadline);
  }

  close(): void {
    this.monitor.close();
  }

  private async requireServer(deadline: Deadline): Promise<void> {
    if (await isReachable(NOTIFICATIONS.destination, deadline)) return;
    throw new DesktopError("PLATFORM_NOT_SUPPORTED", "This desktop has no notification server", {
      suggestion: "Start one, such as dunst",
      details: { kind: "no_notification_server" },
    });
  }

  private async server(deadline: Deadline): Promise<Server> {
    await this.monitor.get(deadline);
    await this.requireServer(deadline);
    if (await ownerOf(SHELL.destination, deadline)) return new GnomeServer(this.parts, this.log);
    // One that starts on demand is not started just to be asked.
    const call = { ...NOTIFICATIONS, member: "GetServerInformation", autoStart: false };
    const [name] = await (await sessionBus.get(deadline)).call<[string]>(call, deadline)
      .catch((error) => isDBusError(error) ? [""] : Promise.reject(error));
    return new (SERVERS.get(name!) ?? Server)(this.parts, this.log);
  }
}
