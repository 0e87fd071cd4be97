import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import { sessionBus } from "../dbus/mod.ts";
import { ownerOf, pidOf } from "../dbus_names.ts";
import { type Card, Trees, windowCard } from "./cards.ts";
import { type Content, type NotificationLog, NOTIFICATIONS } from "./notification_log.ts";
import type { ShellParts } from "./parts.ts";

/** One notification, known from the bus, from the server's tree, or from both. */
export interface Known {
  id: string;
  content?: Content;
  card?: Card;
}

/** What is open, newest first. Its cards' nodes last until it is disposed of. */
export interface Survey extends Disposable {
  known: Known[];
  complete: boolean;
}

export type Part = (card: Card) => UiNode | undefined;

export function noWayTo(what: string): DesktopError {
  return new DesktopError("ACTION_NOT_SUPPORTED", `This notification server gives no way to ${what}`, {
    suggestion: "Do it in the app that sent the notification: agent-desktop list-windows",
    details: { kind: "no_action_interface" },
    delivery: "not_delivered",
  });
}

/** Any freedesktop server. The specification can only close a notification, so the rest is overheard or read. */
export class Server {
  constructor(protected readonly parts: ShellParts, protected readonly log: NotificationLog) {}

  async survey(deadline: Deadline): Promise<Survey> {
    const pid = await pidOf(NOTIFICATIONS.destination, deadline);
    const trees = await Trees.read(pid === undefined ? [] : await this.parts.framesOf(pid, deadline), deadline);
    const cards = [...trees.roots].flatMap(([window, root]) => windowCard(window, root) ?? []);
    return { known: this.pair(cards), complete: false, [Symbol.dispose]: () => trees[Symbol.dispose]() };
  }

  async planDismiss(id: string, deadline: Deadline): Promise<Plan> {
    const content = await this.contentOf(id, deadline);
    if (!content || !await this.letsClose(content, deadline)) {
      return this.planPress(id, "dismiss this notification", (card) => card.closeButton, deadline);
    }
    // Ids start again with each server, so the call goes to the one that issued this id.
    const destination = await ownerOf(NOTIFICATIONS.destination, deadline) ?? NOTIFICATIONS.destination;
    const call = { ...NOTIFICATIONS, destination, member: "CloseNotification", signature: "u" };
    return {
      label: "notifications.CloseNotification",
      deliver: async (deadline) =>
        void await (await sessionBus.get(deadline)).call({ ...call, args: [content.serverId] }, deadline),
    };
  }

  async planAction(id: string, label: string, deadline: Deadline): Promise<Plan> {
    // No server draws a button for the default action, which a click on the notification itself runs.
    const { actions = [] } = await this.contentOf(id, deadline) ?? {};
    const isDefault = actions.find((action) => action.label === label)?.key === "default";
    const button: Part = (card) =>
      card.buttons.find(({ name }) => name === label) ?? (isDefault ? card.banner ?? card.node : undefined);
    return this.planPress(id, `press ${JSON.stringify(label)}`, button, deadline);
  }

  protected letsClose(_content: Content, _deadline: Deadline): Promise<boolean> {
    return Promise.resolve(true);
  }

  protected planPress(id: string, what: string, part: Part, deadline: Deadline): Promise<Plan> {
    const withPlan = <T>(deadline: Deadline, use: (plan: Plan) => T | Promise<T>): Promise<T> =>
      this.withKnown(id, deadline, async ({ card }) => {
        const button = card && part(card);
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

  /** Joins what was overheard with these cards. */
  protected pair(cards: readonly Card[]): Known[] {
    const unpaired = new Set(cards);
    const heard = this.log.notifications.map((content): Known => {
      const titled = cards.filter(({ title }) => title === content.title);
      const alike = titled.length > 1 ? titled.filter(({ body }) => body === content.body) : titled;
      alike.forEach((card) => unpaired.delete(card));
      // Which of two identical cards is whose cannot be told, so neither's buttons are used.
      const card = alike.length === 1 ? alike[0] : undefined;
      return { id: `${content.serverId}.${content.revision}`, content, card };
    });
    return [...heard, ...[...unpaired].map((card) => ({ id: card.node.handle.key, card }))];
  }

  protected contentOf(id: string, deadline: Deadline): Promise<Content | undefined> {
    return this.withKnown(id, deadline, ({ content }) => content);
  }

  protected async withKnown<T>(id: string, deadline: Deadline, use: (known: Known) => T | Promise<T>): Promise<T> {
    using survey = await this.survey(deadline);
    const known = survey.known.find((each) => each.id === id);
    if (known) return await use(known);
    throw new DesktopError("NOTIFICATION_NOT_FOUND", "The notification has closed or changed", {
      suggestion: "agent-desktop list-notifications",
      delivery: "not_delivered",
    });
  }
}
