import { z } from "zod";
import { DesktopError, hasCode, ignoring, invalidArgs } from "../../../platform/errors.ts";
import type { UiNode } from "../../../platform/node.ts";
import { flag, milliseconds, optionalText, scopeArgs, targetText } from "../../args.ts";
import type { Call } from "../../call.ts";
import { type ArgsOf, defineCommand } from "../../command.ts";
import { PREDICATES, testElement } from "../../conditions/element_predicates.ts";
import {
  type Census,
  EVENT_KINDS,
  eventBetween,
  type EventFilter,
  isDisappearance,
  takeCensus,
} from "../../conditions/events.ts";
import { type Alarm, until } from "../../conditions/until.ts";
import { resolveElement, resolveRef } from "../../element.ts";
import { visibleWindows } from "../../guards/visibility.ts";
import { looksLikeRef } from "../../refs/ref.ts";
import { newSnapshot } from "../../refs/snapshots.ts";
import { appsNamed, attend, isListed, requireApps, resolvePlace, windowRecord } from "../../scope.ts";
import { noteOf } from "../shell/notifications.ts";
import { openSurfaces } from "../../surfaces.ts";
import { deservesRef, mentions, normalize } from "../../tree/query.ts";
import { observeDisplayed, type View } from "../../tree/view.ts";

const waitArgs = {
  ms: milliseconds.optional().describe("Just sleep this long"),
  element: targetText.optional(),
  predicate: z.enum(PREDICATES).optional().describe("What must hold of --element"),
  action: z.enum(["click", "type", "set-value", "clear"]).optional().describe("For --predicate actionable"),
  value: optionalText("For --predicate value"),
  window: optionalText("Part of a window's title; with --event, all of it"),
  text: z.string().min(1).optional().describe("Text to appear"),
  count: z.int().min(0).optional().describe("Exactly this many elements hold --text"),
  menu: flag("A menu is open"),
  menu_closed: flag("No menu is open"),
  notification: flag("A new notification arrives; --text filters"),
  event: z.enum(EVENT_KINDS).optional().describe("A change since the start"),
  ...scopeArgs,
  timeout: milliseconds.default(30_000).describe("Time limit in ms"),
};

type WaitArgs = ArgsOf<typeof waitArgs>;

/** One look. It gives the result once there is one, and may leave in `seen` what the timeout should report. */
type Look = (watch: Alarm["watch"], alarm: Alarm) => Promise<object | undefined>;
type Mode = (call: Call, args: WaitArgs, seen: Record<string, unknown>) => Look | Promise<Look>;

const absent = ignoring("APP_NOT_FOUND", "WINDOW_NOT_FOUND", "STALE_REF");

const element: Mode = async (call, args, seen) => {
  const { predicate = "exists", action, value } = args;
  if ((predicate === "value") !== (value !== undefined)) {
    throw invalidArgs("--value and --predicate value need each other");
  }
  if (action && predicate !== "actionable") throw invalidArgs("--action needs --predicate actionable");
  const selected = looksLikeRef(args.element!) ? undefined : await resolveElement(call, args.element!, args);
  const snapshot = selected && newSnapshot(call, selected.window);
  const ref = snapshot?.ref(snapshot.add(selected!.view, [selected!.node]).get(selected!.node)!) ?? args.element!;
  return async (watch) => {
    const current = await resolveRef(call, ref);
    using _view = current.view;
    await watch(attend(call, current.window));
    const { holds, observed } = await testElement(call, current, { predicate, action, value });
    seen.last_observed = observed;
    return holds ? { found: true, ref, predicate, observed } : undefined;
  };
};

const window: Mode = (call, args) => async (watch) => {
  await watch();
  const found = (await visibleWindows(call, args.app).catch(absent))
    ?.find((each) => isListed(each) && normalize(each.title).includes(normalize(args.window!)));
  return found && { found: true, window: windowRecord(attend(call, found)) };
};

const text: Mode = (call, args, seen) => async (watch) => {
  await watch();
  const place = await resolvePlace(call, args, "last-or-focused").catch(absent);
  if (!place) return undefined;
  await watch(attend(call, place.window));
  const wanted = normalize(args.text!);
  const holds = (node: UiNode): boolean => !node.states.has("hidden") && mentions(node, wanted);
  const suffices = (inView: View): boolean => args.count === undefined && inView.nodes.some(holds);
  using view = await observeDisplayed(call, place.window, call.deadline, suffices).catch(absent);
  if (!view) return undefined;
  const holders = (): UiNode[] => view.nodes.filter(holds);
  if (args.count !== undefined || holders().length === 0) await view.fillText();
  const nodes = holders();
  seen.last_observed = { count: nodes.length, complete: view.complete };
  if (args.count === undefined ? nodes.length === 0 : nodes.length !== args.count || !view.complete) return undefined;
  const [node] = nodes;
  await view.fill(nodes.slice(0, 1), ["actions"]);
  const snapshot = newSnapshot(call, view.window);
  const ref = node && deservesRef(node) ? snapshot.ref(snapshot.add(view, [node]).get(node)!) : null;
  return { found: true, text: args.text, ref, role: node?.role ?? null, snapshot_id: snapshot.id, count: args.count };
};

const menu: Mode = (call, args) => async (watch) => {
  const { window, siblings } = await resolvePlace(call, args, "last-or-focused");
  await watch(window);
  using open = await openSurfaces(call, siblings, call.deadline);
  const isOpen = siblings.some(({ kind, visible }) => kind === "menu" && visible !== false) ||
    open.surfaces.some(({ record }) => record.type === "menu");
  return (args.menu ? isOpen : !isOpen && open.complete) ? { found: true } : undefined;
};

async function notificationIds(call: Call): Promise<Set<string>> {
  call.require("notifications");
  return new Set((await call.platform.notifications.list(call.deadline)).notifications.map(({ id }) => id));
}

const notification: Mode = async (call, args) => {
  const { notifications } = call.platform;
  const old = call.baseline as Set<string> | undefined ?? await notificationIds(call);
  const has = (whole: string, part = ""): boolean => normalize(whole).includes(normalize(part));
  return async (_, alarm) => {
    await alarm.listen("notifications", (ring, deadline) => notifications.watch(ring, deadline));
    const all = (await notifications.list(call.deadline)).notifications;
    const index = all.findIndex(({ id, appName, title, body = "" }) =>
      !old.has(id) && has(appName, args.app) && has(`${title}\n${body}`, args.text)
    );
    if (index < 0) return undefined;
    return { condition: "notification", matched: true, notification: noteOf(all[index]!, index) };
  };
};

const event: Mode = async (call, args, seen) => {
  const filter = args as EventFilter;
  const kind = filter.event === "focus-changed" ? "focus_changed_window" : filter.event.replace("-", "_");
  if (filter.event.startsWith("surface-") && args.app === undefined) {
    throw invalidArgs(`--event ${filter.event} needs --app`);
  }
  if (/^(app|surface)-/.test(filter.event) && (args.window ?? args.window_id) !== undefined) {
    throw invalidArgs(`--event ${filter.event} takes no --window or --window-id`);
  }
  if (filter.event === "focus-changed" && args.app !== undefined) await requireApps(call, args.app);
  let before = call.baseline as Census | undefined ?? await takeCensus(call, filter, call.deadline);
  seen.baseline_counts = { [filter.event.split("-")[0]!]: before.size };
  const unresolved = isDisappearance(filter.event) && before.size === 0 && args.app !== undefined &&
    (await appsNamed(call, args.app)).length === 0;
  return async (watch) => {
    if (unresolved) return { found: true, target_unresolved: true, event: { kind, app: args.app } };
    const now = await takeCensus(call, filter, call.deadline, watch);
    const found = eventBetween(before, now, filter);
    // What comes after the start can go again, and the focus can leave a window and return to it.
    if (isDisappearance(filter.event)) before = new Map([...before, ...now]);
    else if (filter.event === "focus-changed") before = now;
    return found && { found: true, event: { kind, ...found } };
  };
};

const MODES = { element, window, text, menu, menu_closed: menu, notification, event };

function modeOf(args: WaitArgs): keyof typeof MODES | "ms" {
  const given = (["ms", ...Object.keys(MODES)] as (keyof typeof MODES | "ms")[])
    .filter((name) => args[name] !== undefined && args[name] !== false)
    .filter((name) => !(name === "window" && args.event) && !(name === "text" && args.notification));
  const suggestion = "agent-desktop wait --help";
  if (given.length !== 1) {
    throw invalidArgs(
      "wait needs exactly one of: <ms>, --element, --window, --text, --menu, --menu-closed, --notification, --event",
      { suggestion },
    );
  }
  if (given[0] !== "element" && (args.predicate ?? args.action ?? args.value) !== undefined) {
    throw invalidArgs("--predicate, --action and --value need --element", { suggestion });
  }
  if (given[0] !== "text" && args.count !== undefined) throw invalidArgs("--count needs --text", { suggestion });
  return given[0]!;
}

export const wait = defineCommand({
  name: "wait",
  summary: "Wait for text, a window, an element, a menu, a notification or an event",
  capability: "read",
  args: waitArgs,
  positionals: ["ms"],
  timeoutMs: ({ ms, timeout }) => ms === undefined ? timeout : ms + 1000,
  baseline(call, args) {
    if (args.event) return takeCensus(call, args as EventFilter, call.deadline);
    return args.notification ? notificationIds(call) : Promise.resolve(undefined);
  },
  async run(call, args): Promise<Record<string, unknown>> {
    const mode = modeOf(args);
    const { deadline } = call;
    if (mode === "ms") {
      await deadline.sleep(args.ms!);
      deadline.throwIfExpired("sleeping");
      return { waited_ms: args.ms };
    }
    const seen: Record<string, unknown> = {};
    const pollMs = args.event?.startsWith("app-") ? 200 : undefined;
    const found = await Promise.resolve(MODES[mode](call, args, seen))
      .then((look) =>
        until(call, { deadline, once: args.timeout === 0, pollMs, ignoresBounds: args.text !== undefined }, look)
      )
      .catch((error) => {
        if (!deadline.expired || deadline.signal?.aborted || !hasCode(error, "TIMEOUT", "ELEMENT_NOT_FOUND")) {
          throw error;
        }
        seen.last_error = { code: error.code, message: error.message };
      });
    if (found) return { ...found, elapsed_ms: call.elapsedMs };
    throw new DesktopError("TIMEOUT", `The wait for --${mode.replace("_", "-")} ran out after ${args.timeout} ms`, {
      suggestion: "agent-desktop read",
      details: {
        kind: "wait_timeout",
        predicate: args.predicate ?? args.event ?? mode,
        timeout_ms: args.timeout,
        ...seen,
      },
    });
  },
});
