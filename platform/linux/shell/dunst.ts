import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import { isDBusError, sessionBus } from "../dbus/mod.ts";
import { NOTIFICATIONS } from "./notification_log.ts";
import { Server, type Survey } from "./server.ts";

const DUNST = { ...NOTIFICATIONS, interface: "org.dunstproject.cmd0", autoStart: false };

/** How many notifications it shows, and how many wait for room. Old releases do not tell. */
async function counts(deadline: Deadline): Promise<{ displayed: number; waiting: number } | undefined> {
  const bus = await sessionBus.get(deadline);
  const count = (name: string): Promise<number> => bus.getProperty(DUNST, name, deadline);
  try {
    const [displayed, waiting] = await Promise.all([count("displayedLength"), count("waitingLength")]);
    return { displayed, waiting };
  } catch (error) {
    if (isDBusError(error)) return undefined;
    throw error;
  }
}

/** dunst has no tree, and lists only the notifications that have closed. It does count the open ones. */
export class Dunst extends Server {
  override async survey(deadline: Deadline): Promise<Survey> {
    const open = await counts(deadline);
    const known = this.pair([]);
    const complete = open !== undefined && open.displayed + open.waiting === known.length;
    return { known, complete, [Symbol.dispose](): void {} };
  }

  /** It runs a notification's default or only action, and takes it by a position that its own sorting decides. */
  override async planAction(id: string, label: string, deadline: Deadline): Promise<Plan> {
    const { actions } = (await this.contentOf(id, deadline))!;
    const runs = actions.find(({ key }) => key === "default") ?? (actions.length === 1 ? actions[0] : undefined);
    if (runs?.label !== label) {
      throw new DesktopError("ACTION_NOT_SUPPORTED", "dunst lets only a notification's default or only action be run", {
        suggestion: "Do it in the app that sent the notification, or ask the person to run: dunstctl context",
        details: { kind: "no_action_interface" },
      });
    }
    await this.requireAlone(id, deadline);
    return {
      label: "dunst.NotificationAction",
      deliver: async (deadline) => {
        await this.requireAlone(id, deadline);
        const bus = await sessionBus.get(deadline);
        await bus.call({ ...DUNST, member: "NotificationAction", signature: "u", args: [0] }, deadline);
      },
    };
  }

  private async requireAlone(id: string, deadline: Deadline): Promise<void> {
    const open = await counts(deadline);
    if (open?.displayed === 1 && open.waiting === 0 && this.pair([]).some((known) => known.id === id)) return;
    throw new DesktopError("ACTION_NOT_SUPPORTED", "dunst can run an action only when it shows one notification", {
      suggestion: "Dismiss the others first: agent-desktop list-notifications",
      details: { kind: "notification_position_unknown" },
      delivery: "not_delivered",
    });
  }
}
