import type { Message, Properties } from "../dbus/mod.ts";

export const NOTIFICATIONS = {
  destination: "org.freedesktop.Notifications",
  path: "/org/freedesktop/Notifications",
  interface: "org.freedesktop.Notifications",
} as const;

const SERVER = NOTIFICATIONS.destination;

/** The bus resolves the server's name in these, so a reply or signal from anyone else never arrives. */
export const MONITOR_RULES = [
  `type='method_call',interface='${NOTIFICATIONS.interface}',member='Notify'`,
  `type='method_return',sender='${SERVER}'`,
  `type='signal',sender='${SERVER}',member='NotificationClosed'`,
  // GNOME's server is a relay for the shell, and tells only a sender that is still running.
  `type='signal',sender='org.gnome.Shell',interface='${NOTIFICATIONS.interface}',member='NotificationClosed'`,
  `type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='${SERVER}'`,
];

/** Bounds the memory that a server which never closes anything, or never answers, can cost. */
const MAX_KEPT = 500;

export interface Content {
  serverId: number;
  appName: string;
  title: string;
  body: string;
  actions: { key: string; label: string }[];
  /** The unique name of the app that sent it, if that was overheard. */
  sender?: string;
}

interface Overheard extends Content {
  /** New each time that the sender replaces the content. */
  revision: number;
}

type NotifyArgs = [string, number, string, string, string, string[], Properties, number];

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** A body as the person reads it, without the five tags that the specification allows. */
export function plainBody(markup: string): string {
  return markup.replace(/<\/?(?:b|i|u|a|img)(?:\s[^<>]*)?\/?>/g, "")
    .replace(/&(amp|lt|gt|quot|apos);/g, (_, name) => ENTITIES[name]!);
}

function keep<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MAX_KEPT) map.delete(map.keys().next().value!);
}

/** The notifications that are open, as far as the traffic between their senders and the server tells. */
export class NotificationLog {
  private readonly unanswered = new Map<string, NotifyArgs>();
  private readonly open = new Map<number, Overheard>();
  private revisions = 0;

  /** Newest first. */
  get notifications(): Overheard[] {
    return [...this.open.values()].reverse();
  }

  /** True when the list changed. */
  hear({ type, member, signature, sender, destination, serial, replySerial, args }: Message): boolean {
    if (type === "call") {
      if (signature === "susssasa{sv}i") keep(this.unanswered, `${sender} ${serial}`, args as NotifyArgs);
      return false;
    }
    if (type === "return") {
      const request = this.unanswered.get(`${destination} ${replySerial}`);
      this.unanswered.delete(`${destination} ${replySerial}`);
      if (!request || signature !== "u") return false;
      this.add(args[0] as number, destination, request);
      return true;
    }
    if (member === "NotificationClosed") return this.open.delete(args[0] as number);
    if (member !== "NameOwnerChanged") return false;
    this.open.clear();
    return true;
  }

  private add(serverId: number, sender: string, [appName, , , title, body, pairs]: NotifyArgs): void {
    const actions = Array.from({ length: pairs.length >> 1 }, (_, index) => ({
      key: pairs[index * 2]!,
      label: pairs[index * 2 + 1] || pairs[index * 2]!,
    }));
    const revision = ++this.revisions;
    keep(this.open, serverId, { serverId, sender, revision, appName, title, body: plainBody(body), actions });
  }
}
