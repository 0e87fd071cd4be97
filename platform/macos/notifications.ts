import type { Deadline } from "../deadline.ts";
import { DesktopError, ignoring } from "../errors.ts";
import type { Plan } from "../plan.ts";
import { poll } from "../shared/poll.ts";
import type { Notification, Notifications } from "../shell.ts";
import type { Session } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import type { Desktop } from "./desktop.ts";
import { type Found, search } from "./reader.ts";
import { isPanelOpen, NOTIFICATION_CENTER } from "./shell.ts";
import { runTool } from "./tools.ts";
import { appWithBundleId } from "./workspace.ts";

const ENTRY_SUBROLES = ["AXNotificationCenterBanner", "AXNotificationCenterAlert"];
/** A stack shows the newest of one app's notifications, and hides the rest until it is pressed. */
const STACK_SUBROLES = ["AXNotificationCenterBannerStack", "AXNotificationCenterAlertStack"];
/** Notification Center's own actions, as an English system names them. */
const OWN_ACTIONS = ["Close", "Clear", "Clear All", "Show Details", "Hide Details"];
const UNFOLD_MS = 1500;

// The text travels as arguments, so it is never read as AppleScript.
const POST_SCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

interface Entry extends Notification {
  element: Element;
  stacked: boolean;
  /** Each button's accessibility action, by its label. */
  buttons: Map<string, string>;
}

function centrePid(): number {
  const app = appWithBundleId(NOTIFICATION_CENTER);
  if (!app) throw new DesktopError("PLATFORM_NOT_SUPPORTED", "Notification Center is not running");
  return app.pid;
}

async function describe(session: Session, { element, attributes }: Found): Promise<Entry> {
  const parts = await search(
    session,
    element,
    ["AXRole", "AXIdentifier", "AXValue"],
    (it) => it.string("AXRole") === "AXStaticText",
  );
  const part = (id: string): string | undefined =>
    parts.find((it) => it.attributes.string("AXIdentifier") === id)?.attributes.string("AXValue");
  // A custom action is named "Name:Reply\nTarget:0x0\nSelector:(null)".
  const buttons = new Map((await session.actions(element)).flatMap((action) => {
    const label = /^Name:(.*)/.exec(action)?.[1];
    return label ? [[label, action] as const] : [];
  }));
  // The description runs "App, title, subtitle, body".
  const description = attributes.string("AXDescription") ?? "";
  const title = part("title") ?? parts[0]?.attributes.string("AXValue") ?? "";
  const titleAt = description.indexOf(`, ${title}`);
  return {
    id: attributes.string("AXIdentifier") || description,
    appName: titleAt > 0 ? description.slice(0, titleAt) : description.split(", ")[0]!,
    title,
    body: [part("subtitle"), part("body")].filter(Boolean).join("\n") || undefined,
    actions: [...buttons.keys()].filter((label) => !OWN_ACTIONS.includes(label)),
    element,
    stacked: STACK_SUBROLES.includes(attributes.string("AXSubrole") ?? ""),
    buttons,
  };
}

async function entries(session: Session): Promise<Entry[]> {
  const found = await search(
    session,
    session.application(centrePid()),
    ["AXSubrole", "AXIdentifier", "AXDescription"],
    (it) => [...ENTRY_SUBROLES, ...STACK_SUBROLES].includes(it.string("AXSubrole") ?? ""),
  );
  const described = await Promise.all(found.map((entry) => describe(session, entry).catch(ignoring("STALE_REF"))));
  return described.filter((entry) => entry !== undefined);
}

async function entryOf(session: Session, { id }: Notification): Promise<Entry> {
  const entry = (await entries(session)).find((candidate) => candidate.id === id);
  if (!entry) throw new DesktopError("NOTIFICATION_NOT_FOUND", "The notification is no longer shown");
  return entry;
}

function actionOf({ buttons }: Entry, labels: readonly string[]): string {
  const action = labels.map((label) => buttons.get(label)).find(Boolean);
  if (action) return action;
  throw new DesktopError("ACTION_NOT_SUPPORTED", `The notification has no ${JSON.stringify(labels[0])} button`, {
    details: { available: [...buttons.keys()] },
  });
}

/** Reads the banners on screen, and the whole list while Notification Center's panel is open. */
export class MacNotifications implements Notifications {
  constructor(private readonly desktop: Desktop) {}

  list(deadline: Deadline): Promise<{ notifications: Notification[]; complete: boolean }> {
    return this.desktop.ask(deadline, async (session) => {
      const shown = await entries(session);
      return {
        notifications: shown.map(({ id, appName, title, body, actions }) => ({ id, appName, title, body, actions })),
        complete: !shown.some(({ stacked }) => stacked) && await isPanelOpen(session, centrePid()),
      };
    });
  }

  planDismiss(notification: Notification): Promise<Plan> {
    return Promise.resolve(this.desktop.plan("ax.Close", async (session) => {
      let entry = await entryOf(session, notification);
      if (entry.stacked) {
        // A stack offers only Clear All, which would take the others with it.
        await session.perform(entry.element, "AXPress");
        entry = await poll(session.deadline.within(UNFOLD_MS), async () => {
          return (await entries(session)).find(({ id, stacked }) => id === notification.id && !stacked);
        }) ?? entry;
      }
      await session.perform(entry.element, actionOf(entry, ["Close", "Clear"]));
    }));
  }

  async planAction(notification: Notification, label: string, deadline: Deadline): Promise<Plan> {
    await this.desktop.ask(deadline, async (session) => actionOf(await entryOf(session, notification), [label]));
    return this.desktop.plan("ax.Custom action", async (session) => {
      const entry = await entryOf(session, notification);
      await session.perform(entry.element, actionOf(entry, [label]));
    });
  }

  async watch(listener: () => void, deadline: Deadline): Promise<Disposable> {
    return await this.desktop.observers.watch(centrePid(), listener, deadline);
  }

  post(title: string, body: string, deadline: Deadline): Promise<void> {
    return runTool("osascript", [...POST_SCRIPT.flatMap((line) => ["-e", line]), "--", title, body], deadline);
  }
}
