/** `wait --event`: what has changed on the desktop since a baseline. */
import type { AppInfo } from "../../platform/apps.ts";
import type { Deadline } from "../../platform/deadline.ts";
import { ignoring } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { visibleWindows } from "../guards/visibility.ts";
import { appsNamed, isListed } from "../scope.ts";
import { openSurfaces, type SurfaceRecord } from "../surfaces.ts";
import type { Alarm } from "./until.ts";

// deno-fmt-ignore
export const EVENT_KINDS = [
  "window-opened", "window-closed", "focus-changed", "app-launched", "app-terminated", "surface-appeared",
  "surface-dismissed",
] as const;

export type EventKind = (typeof EVENT_KINDS)[number];

export interface EventFilter {
  event: EventKind;
  app?: string;
  window?: string;
  window_id?: string;
}

export interface DesktopEvent {
  window_id?: string;
  title?: string;
  app?: string;
  pid?: number;
  surface?: SurfaceRecord["type"];
}

/** The things that an event kind is about, each under a key that lasts as long as the thing. */
export type Census = Map<string, DesktopEvent>;

export function isDisappearance(kind: EventKind): boolean {
  return ["window-closed", "app-terminated", "surface-dismissed"].includes(kind);
}

function windowEntry({ id, title, appName, pid }: WindowInfo): [string, DesktopEvent] {
  return [id, { window_id: id, title, app: appName, pid }];
}

function appEntry({ name, pid, processInstance }: AppInfo): [string, DesktopEvent] {
  return [`${pid} ${processInstance}`, { app: name, pid }];
}

export async function takeCensus(
  call: Call,
  { event, app }: EventFilter,
  deadline: Deadline,
  watch?: Alarm["watch"],
): Promise<Census> {
  await watch?.();
  if (event.startsWith("app-")) {
    return new Map(
      (await (app === undefined ? call.platform.apps.list(deadline) : appsNamed(call, app, deadline))).map(appEntry),
    );
  }
  const windows = await visibleWindows(call, app, deadline).catch(ignoring("APP_NOT_FOUND")) ?? [];
  if (event.startsWith("window-")) return new Map(windows.filter(isListed).map(windowEntry));
  if (event === "focus-changed") return new Map(windows.filter(({ focused }) => focused).map(windowEntry));
  await Promise.all(windows.map((window) => watch?.(window)));
  using open = await openSurfaces(call, windows, deadline);
  if (!open.complete) throw deadline.error("reading the app's surfaces");
  return new Map(
    open.surfaces.filter(({ record }) => record.type !== "window").map(({ record, view, node }) => [
      node.handle.key,
      { ...windowEntry(view.window)[1], title: record.title, surface: record.type },
    ]),
  );
}

export function eventBetween(
  before: Census,
  now: Census,
  { event, window, window_id: id }: EventFilter,
): DesktopEvent | undefined {
  const [from, without] = isDisappearance(event) ? [before, now] : [now, before];
  return [...from].find(([key, thing]) =>
    !without.has(key) && (window === undefined || thing.title === window) &&
    (id === undefined || thing.window_id === id)
  )?.[1];
}
