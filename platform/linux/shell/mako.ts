import type { Deadline } from "../../deadline.ts";
import type { Plan } from "../../plan.ts";
import { type Properties, sessionBus } from "../dbus/mod.ts";
import { type Content, NOTIFICATIONS, plainBody } from "./notification_log.ts";
import { Server, type Survey } from "./server.ts";

const MAKO = { destination: NOTIFICATIONS.destination, path: "/fr/emersion/Mako", interface: "fr.emersion.Mako" };

function contentFrom(properties: Properties): Content {
  const field = <T>(name: string): T => properties.get(name)!.value as T;
  return {
    serverId: field("id"),
    appName: field("app-name"),
    title: field("summary"),
    body: plainBody(field("body")),
    actions: [...field<Map<string, string>>("actions")].reverse().map(([key, label]) => ({ key, label: label || key })),
  };
}

/** mako lists what is open and runs any action, so nothing need have been overheard. */
export class Mako extends Server {
  override async survey(deadline: Deadline): Promise<Survey> {
    const call = { ...MAKO, member: "ListNotifications", returns: "aa{sv}" };
    const [listed] = await (await sessionBus.get(deadline)).call<[Properties[]]>(call, deadline);
    const known = listed.map(contentFrom).sort((a, b) => b.serverId - a.serverId)
      // A sender may replace the content and keep the id.
      .map((content) => ({ id: JSON.stringify(content), content }));
    return { known, complete: true, [Symbol.dispose](): void {} };
  }

  override async planAction(id: string, label: string, deadline: Deadline): Promise<Plan> {
    const { serverId, actions } = (await this.contentOf(id, deadline))!;
    const args = [serverId, actions.find((action) => action.label === label)!.key];
    const call = { ...MAKO, member: "InvokeAction", signature: "us", args };
    return {
      label: "mako.InvokeAction",
      deliver: async (deadline) => void await (await sessionBus.get(deadline)).call(call, deadline),
    };
  }
}
