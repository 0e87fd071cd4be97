import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Plan } from "../../plan.ts";
import { isDBusError, sessionBus } from "../dbus/mod.ts";
import { NOTIFICATIONS, type Overheard } from "./notification_log.ts";

const DUNST = { ...NOTIFICATIONS, interface: "org.dunstproject.cmd0", autoStart: false };

/** How many notifications dunst has open. Undefined when the server is another one. */
export async function dunstCounts(deadline: Deadline): Promise<{ displayed: number; waiting: number } | undefined> {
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

/** dunst runs a notification's default or only action, and takes it by a position that its own sorting decides. */
export async function planDunstAction(
  { actions }: Overheard,
  label: string,
  stillOpen: () => boolean,
  deadline: Deadline,
): Promise<Plan> {
  const runs = actions.find(({ key }) => key === "default") ?? (actions.length === 1 ? actions[0] : undefined);
  if (runs?.label !== label) {
    throw new DesktopError("ACTION_NOT_SUPPORTED", "dunst lets only a notification's default or only action be run", {
      suggestion: "Do it in the app that sent the notification, or ask the person to run: dunstctl context",
      details: { kind: "no_action_interface" },
    });
  }
  const requireAlone = async (deadline: Deadline): Promise<void> => {
    const counts = await dunstCounts(deadline);
    if (counts?.displayed === 1 && counts.waiting === 0 && stillOpen()) return;
    throw new DesktopError("ACTION_NOT_SUPPORTED", "dunst can run an action only when it shows one notification", {
      suggestion: "Dismiss the others first: agent-desktop list-notifications",
      details: { kind: "notification_position_unknown" },
      delivery: "not_delivered",
    });
  };
  await requireAlone(deadline);
  return {
    label: "dunst.NotificationAction",
    async deliver(deadline): Promise<void> {
      await requireAlone(deadline);
      const bus = await sessionBus.get(deadline);
      await bus.call({ ...DUNST, member: "NotificationAction", signature: "u", args: [0] }, deadline);
    },
  };
}
