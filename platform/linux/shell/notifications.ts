import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { Notification, Notifications } from "../../shell.ts";
import { connectToSessionBus, isDBusError, LazyConnection, sessionBus } from "../dbus/mod.ts";
import { isReachable, ownerOf, pidOf } from "../dbus_names.ts";
import { type Card, Trees, windowCard } from "./cards.ts";
import { dunstCounts, planDunstAction } from "./dunst.ts";
import { planGnomePress } from "./gnome_pointer.ts";
import { GnomeStage, SHELL } from "./gnome_stage.ts";
import { MONITOR_RULES, NotificationLog, NOTIFICATIONS, type Overheard } from "./notification_log.ts";
import type { ShellParts } from "./parts.ts";

/** One notification, known from the bus, from the server's tree, or from both. */
interface Known {
  id: string;
  overheard?: Overheard;
  card?: Card;
}

interface Survey extends Disposable {
  known: Known[];
  onGnome: boolean;
}

function pair(overheard: readonly Overheard[], cards: readonly Card[]): Known[] {
  const unpaired = new Set(cards);
  const heard = overheard.map((note): Known => {
    const titled = cards.filter(({ title }) => title === note.title);
    const alike = titled.length > 1 ? titled.filter(({ body }) => body === note.body) : titled;
    alike.forEach((card) => unpaired.delete(card));
    // Which of two identical cards is whose cannot be told, so neither's buttons are used.
    return {
      id: `${note.serverId}.${note.revision}`,
      overheard: note,
      card: alike.length === 1 ? alike[0] : undefined,
    };
  });
  return [...heard, ...[...unpaired].map((card) => ({ id: card.node.handle.key, card }))];
}

function describe({ id, overheard, card }: Known): Notification {
  const { title, body } = overheard ?? card!;
  const actions = overheard?.actions.map(({ label }) => label) ?? card!.buttons.map(({ name }) => name);
  return { id, appName: overheard?.appName ?? card!.appName ?? "", title, body: body || undefined, actions };
}

function noWayTo(what: string): DesktopError {
  return new DesktopError("ACTION_NOT_SUPPORTED", `This notification server gives no way to ${what}`, {
    suggestion: "Do it in the app that sent the notification: agent-desktop list-windows",
    details: { kind: "no_action_interface" },
    delivery: "not_delivered",
  });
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
    await this.monitor.get(deadline);
    await this.requireServer(deadline);
    const dunst = await dunstCounts(deadline);
    using survey = await this.survey(deadline);
    const complete = dunst ? dunst.displayed + dunst.waiting === survey.known.length : survey.onGnome;
    return { notifications: survey.known.map(describe), complete };
  }

  async planDismiss({ id }: Notification, deadline: Deadline): Promise<Plan> {
    const { overheard } = await this.withKnown(id, deadline, (known) => known);
    // GNOME lets no program close the notification of another that is still running.
    if (!overheard || (await ownerOf(SHELL.destination, deadline) && await ownerOf(overheard.sender, deadline))) {
      return this.planPress(id, "dismiss this notification", (card) => card.closeButton, deadline);
    }
    // Ids start again with each server, so the call goes to the one that issued this id.
    const destination = await ownerOf(NOTIFICATIONS.destination, deadline);
    const call = { ...NOTIFICATIONS, destination, member: "CloseNotification", signature: "u" };
    return {
      label: "notifications.CloseNotification",
      deliver: async (deadline) => {
        await (await sessionBus.get(deadline)).call({ ...call, args: [overheard.serverId] }, deadline);
      },
    };
  }

  async planAction({ id }: Notification, label: string, deadline: Deadline): Promise<Plan> {
    const { overheard } = await this.withKnown(id, deadline, (known) => known);
    if (overheard && await dunstCounts(deadline)) {
      return planDunstAction(overheard, label, () => this.log.notifications.includes(overheard), deadline);
    }
    // No server draws a button for the default action, which a click on the notification itself runs.
    const isDefault = overheard?.actions.find((action) => action.label === label)?.key === "default";
    const button = (card: Card): UiNode | undefined =>
      card.buttons.find(({ name }) => name === label) ?? (isDefault ? card.banner ?? card.node : undefined);
    return this.planPress(id, `press ${JSON.stringify(label)}`, button, deadline);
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

  private async survey(deadline: Deadline): Promise<Survey> {
    const stage = await GnomeStage.read(this.parts, deadline);
    if (stage) {
      const known = pair(this.log.notifications, stage.cards());
      return { known, onGnome: true, [Symbol.dispose]: () => stage[Symbol.dispose]() };
    }
    const server = await pidOf(NOTIFICATIONS.destination, deadline);
    const frames = server === undefined ? [] : await this.parts.framesOf(server, deadline);
    const trees = await Trees.read(frames, deadline);
    const cards = [...trees.roots].flatMap(([window, root]) => windowCard(window, root) ?? []);
    return {
      known: pair(this.log.notifications, cards),
      onGnome: false,
      [Symbol.dispose]: () => trees[Symbol.dispose](),
    };
  }

  /** The card's nodes last only as long as `use`. */
  private async withKnown<T>(id: string, deadline: Deadline, use: (known: Known) => T | Promise<T>): Promise<T> {
    using survey = await this.survey(deadline);
    const known = survey.known.find((each) => each.id === id);
    if (known) return await use(known);
    throw new DesktopError("NOTIFICATION_NOT_FOUND", "The notification has closed or changed", {
      suggestion: "agent-desktop list-notifications",
      delivery: "not_delivered",
    });
  }

  private async planPress(
    id: string,
    what: string,
    pick: (card: Card) => UiNode | undefined,
    deadline: Deadline,
  ): Promise<Plan> {
    if (await ownerOf(SHELL.destination, deadline)) {
      if (!await this.withKnown(id, deadline, ({ card }) => card && pick(card))) throw noWayTo(what);
      const find = (stage: GnomeStage): Card | undefined =>
        pair(this.log.notifications, stage.cards()).find((known) => known.id === id)?.card;
      return planGnomePress(this.parts, find, pick, deadline);
    }
    const withPlan = <T>(deadline: Deadline, use: (plan: Plan) => T | Promise<T>): Promise<T> =>
      this.withKnown(id, deadline, async ({ card }) => {
        const button = card && pick(card);
        const plan = button && await card.window.provider.plan(card.window, button, { kind: "click" }, deadline);
        if (!plan) throw noWayTo(what);
        return use(plan);
      });
    return withPlan(deadline, ({ label, takesFocus }): Plan => ({
      label,
      takesFocus,
      deliver: (deadline) => withPlan(deadline, (plan) => plan.deliver(deadline)),
    }));
  }
}
