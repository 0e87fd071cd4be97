import { z } from "zod";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import type { Plan } from "../../../platform/plan.ts";
import type { Notification } from "../../../platform/shell.ts";
import type { Change } from "../../actions/change.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { type ActionResult, skipped } from "../../actions/result.ts";
import { requireHeaded } from "../../actions/routes.ts";
import { optionalText } from "../../args.ts";
import type { Call } from "../../call.ts";
import { type ArgsOf, defineChange, defineCommand } from "../../command.ts";
import { disposition } from "../../envelope.ts";
import { normalize } from "../../tree/query.ts";

const DISMISS_ALL_MS = 60_000;
const ONE_MS = 15_000;

/** The contract's NOTE. */
export interface Note {
  index: number;
  app_name: string;
  title: string;
  body?: string;
  actions?: readonly string[];
}

interface Listed {
  notification: Notification;
  note: Note;
}

export function noteOf({ appName, title, body, actions }: Notification, position: number): Note {
  return { index: position + 1, app_name: appName, title, body, actions: actions.length > 0 ? actions : undefined };
}

async function listed(call: Call): Promise<{ all: Listed[]; complete: boolean }> {
  const { notifications, complete } = await call.platform.notifications.list(call.deadline);
  const all = notifications.map((notification, position) => ({ notification, note: noteOf(notification, position) }));
  return { all, complete };
}

function is(actual: string, wanted: string | undefined): boolean {
  return wanted === undefined || normalize(actual) === normalize(wanted);
}

function holds(actual: string, wanted: string | undefined): boolean {
  return wanted === undefined || normalize(actual).includes(normalize(wanted));
}

const oneArgs = {
  index: z.int().min(1).describe("Its index in list-notifications"),
  expected_app: optionalText("Refuse unless this app sent it"),
  expected_title: optionalText("Refuse unless it has this title"),
};

/** Indexes shift as notifications come and go, so the caller must also say what it expects to find there. */
async function pick(call: Call, args: ArgsOf<typeof oneArgs> & { app?: string }): Promise<Listed> {
  const suggestion = "agent-desktop list-notifications";
  if (!args.expected_app && !args.expected_title) {
    throw invalidArgs("Give --expected-app or --expected-title, since indexes shift", { suggestion });
  }
  const found = (await listed(call)).all[args.index - 1];
  const { app_name = "", title = "" } = found?.note ?? {};
  if (found && is(app_name, args.app) && is(app_name, args.expected_app) && is(title, args.expected_title)) {
    return found;
  }
  const message = found
    ? `Notification ${args.index} is not the expected one`
    : `There is no notification ${args.index}`;
  throw new DesktopError("NOTIFICATION_NOT_FOUND", message, { suggestion });
}

function changeOf(call: Call, { appName }: Notification, plan: Plan): Change {
  if (plan.takesFocus) requireHeaded(call, "focus_steal");
  return { route: plan.takesFocus ? "headed" : "system", plan, app: appName ? { name: appName } : undefined };
}

async function dismiss(call: Call, notification: Notification, preliminary = false): Promise<ActionResult> {
  const { notifications } = call.platform;
  return applyChange(call, {
    ...changeOf(call, notification, await notifications.planDismiss(notification, call.deadline)),
    preliminary,
    verifyMs: 3000,
    verify: async (deadline) =>
      (await notifications.list(deadline)).notifications.some(({ id }) => id === notification.id)
        ? { outcome: "contradicted", message: "The notification is still there" }
        : { outcome: "verified", details: { verification_scope: "notification_absent" } },
  });
}

export const listNotifications = defineCommand({
  name: "list-notifications",
  summary: "List the desktop's notifications, newest first",
  capability: "notifications",
  args: {
    app: optionalText("Only from apps whose name holds this"),
    text: optionalText("Only with this in the title or body"),
    limit: z.int().min(0).optional().describe("At most this many; 0 is all"),
  },
  async run(call, { app, text, limit }) {
    const { all, complete } = await listed(call);
    const notifications = all.map(({ note }) => note)
      .filter(({ app_name, title, body = "" }) => holds(app_name, app) && (holds(title, text) || holds(body, text)))
      .slice(0, limit || undefined);
    return { count: notifications.length, notifications, complete };
  },
});

export const dismissNotification = defineChange({
  name: "dismiss-notification",
  summary: "Dismiss one notification",
  capability: "notifications",
  args: { ...oneArgs, app: optionalText("Refuse unless this app sent it") },
  positionals: ["index"],
  timeoutMs: () => ONE_MS,
  async run(call, args) {
    const { notification, note } = await pick(call, args);
    return { dismissed: note, ...await dismiss(call, notification) };
  },
});

export const dismissAllNotifications = defineChange({
  name: "dismiss-all-notifications",
  summary: "Dismiss every listed notification, or one app's",
  capability: "notifications",
  args: { app: z.string().min(1).optional().describe("Only from the app with exactly this name") },
  timeoutMs: () => DISMISS_ALL_MS,
  async run(call, { app }) {
    const { all, complete } = await listed(call);
    const wanted = all.filter(({ note }) => is(note.app_name, app));
    const errors = new Map<Note, DesktopError>();
    let last = skipped(call.command.name, "no notifications");
    let verified = true;
    for (const each of wanted) {
      try {
        // What the caller expects is judged once, after the last.
        last = await dismiss(call, each.notification, each !== wanted.at(-1));
        verified &&= last.disposition.delivery === "delivered_verified";
      } catch (thrown) {
        const error = DesktopError.from(thrown);
        if (error.options.details?.kind === "expectation_not_met") throw error;
        errors.set(each.note, error);
      }
    }
    const [firstError] = errors.values();
    if (firstError && errors.size === wanted.length) throw firstError;
    const failures = [...errors].map(([{ index }, { code, message }]) => ({ index, code, message }));
    return {
      ...last,
      ...(firstError || !verified) && { disposition: disposition("delivered_unverified") },
      ...firstError && { failures, failed_count: failures.length },
      dismissed_count: wanted.length - failures.length,
      complete,
    };
  },
});

export const notificationAction = defineChange({
  name: "notification-action",
  summary: "Press one of a notification's buttons",
  capability: "notifications",
  args: { ...oneArgs, action: z.string().min(1).describe("The button's label") },
  positionals: ["index", "action"],
  timeoutMs: () => ONE_MS,
  async run(call, args) {
    const { notification } = await pick(call, args);
    const label = notification.actions.find((each) => is(each, args.action));
    if (label === undefined) {
      throw new DesktopError("ACTION_NOT_SUPPORTED", `The notification has no button ${JSON.stringify(args.action)}`, {
        suggestion: "agent-desktop list-notifications",
        details: { available_actions: notification.actions },
      });
    }
    call.require("input");
    const plan = await call.platform.notifications.planAction(notification, label, call.deadline);
    return await applyChange(call, changeOf(call, notification, plan));
  },
});
