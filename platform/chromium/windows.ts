import type { AppInfo } from "../apps.ts";
import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import { screenRect } from "../geometry.ts";
import type { Plan } from "../plan.ts";
import type { Platform } from "../platform.ts";
import type { WindowChange, WindowInfo } from "../windows.ts";
import { COVER_URL } from "./cover.ts";
import { unlessRefused, untilDialog } from "./failures.ts";
import type { Instance, Placement, Target } from "./instance.ts";
import { pageOf, type TabWindow } from "./tab.ts";
import { pageTree } from "./tree.ts";

export const TAB_ID_PREFIX = "w-tab-";

export function tabId(targetId: string): string {
  return TAB_ID_PREFIX + targetId.slice(0, 10).toLowerCase();
}

/** The OS's windows of the browser are `natives`. */
export async function tabWindows(
  instance: Instance,
  app: AppInfo,
  natives: readonly WindowInfo[],
  units: TabWindow["units"],
  deadline: Deadline,
): Promise<TabWindow[]> {
  const tabs = await instance.tabs(deadline);
  const frames = natives.filter(({ pid, kind }) => pid === app.pid && kind === "window");
  const hosts = pairHosts(tabs, frames);
  return tabs.filter(({ target }) => !isCover(target)).map(({ target, placement }): TabWindow => {
    const host = hosts.get(target);
    const siblings = placement
      ? tabs.filter((other) => other.placement?.windowId === placement.windowId).map((other) => other.target)
      : [target];
    const fronts = firstFilled(siblings.filter((tab) => host && shows(host, tab)), siblings.filter(isCover), siblings);
    // Behind the cover, the tab that was last worked in stands for the window.
    const faces = firstFilled(fronts.filter((tab) => !isCover(tab)), siblings.filter((tab) => !isCover(tab)));
    const isFace = target === (faces.find(({ targetId }) => targetId === instance.latest) ?? faces[0]);
    const inFront = fronts.includes(target);
    const { left = 0, top = 0, width = 0, height = 0 } = placement?.bounds ?? {};
    return {
      id: tabId(target.targetId),
      kind: "window",
      title: target.title,
      appName: host?.appName ?? app.name,
      pid: app.pid,
      processInstance: app.processInstance,
      bounds: host ? host.bounds : screenRect(left, top, width, height),
      focused: isFace && inFront && host?.focused === true,
      minimized: host?.minimized,
      maximized: host?.maximized,
      visible: isFace && host?.visible !== false,
      accessible: true,
      provider: pageTree,
      instance,
      targetId: target.targetId,
      url: target.url,
      host,
      inFront,
      units,
    };
  });
}

function isCover({ url }: Target): boolean {
  return url === COVER_URL;
}

function firstFilled(...lists: Target[][]): Target[] {
  return lists.find((list) => list.length > 0) ?? [];
}

/** A browser titles its window after the tab in front, followed by its own name. */
function shows({ title }: Pick<WindowInfo, "title">, target: Target): boolean {
  return title === target.title ||
    (title.startsWith(target.title) && /^ \p{Pd} /u.test(title.slice(target.title.length)));
}

/**
 * The protocol and the OS share no window id, so each of the browser's windows is paired with the OS's window that has
 * its title, and then with the nearest of those that are left.
 */
function pairHosts<Host extends Pick<WindowInfo, "title" | "bounds">>(
  tabs: readonly { target: Target; placement?: Placement }[],
  frames: readonly Host[],
): Map<Target, Host> {
  const groupOf = ({ target, placement }: (typeof tabs)[number]): unknown => placement?.windowId ?? target;
  const pairs = tabs.flatMap((tab) =>
    frames.map((frame) => {
      const [ours, theirs] = [tab.placement?.bounds, frame.bounds];
      const scale = ours && theirs ? theirs.width / ours.width : 1;
      const distance = ours && theirs ? Math.hypot(theirs.x - ours.left * scale, theirs.y - ours.top * scale) : 0;
      return { group: groupOf(tab), frame, cost: distance + (shows(frame, tab.target) ? 0 : 1e6) };
    })
  ).sort((a, b) => a.cost - b.cost);
  const paired = new Map<unknown, Host>();
  for (const { group, frame } of pairs) {
    if (!paired.has(group) && ![...paired.values()].includes(frame)) paired.set(group, frame);
  }
  return new Map(tabs.filter((tab) => paired.has(groupOf(tab))).map((tab) => [tab.target, paired.get(groupOf(tab))!]));
}

export async function planTabChange(
  native: Platform,
  window: TabWindow,
  change: WindowChange,
  deadline: Deadline,
): Promise<Plan> {
  const { instance: { connection }, targetId, host } = window;
  if (change.kind === "close") {
    // Unlike closing the target, this lets a page with unsaved work ask first.
    const page = await pageOf(window, deadline);
    const ask = (within: Deadline): Promise<unknown> =>
      page.dialog || page.crashed
        ? within.race(connection.send("Target.closeTarget", { targetId }), "closing the tab")
        : page.send("Page.close", {}, within).catch(unlessRefused);
    return { label: "devtools.close", deliver: (within) => untilDialog(ask(within)) };
  }
  if (!host) throw new DesktopError("ACTION_NOT_SUPPORTED", "This tab has no window on the screen");
  const plan = await native.windows.plan(host, change, deadline);
  if (change.kind !== "focus") return plan;
  return {
    label: plan.label,
    takesFocus: plan.takesFocus,
    async deliver(within) {
      await within.race(connection.send("Target.activateTarget", { targetId }), "bringing the tab to the front");
      await plan.deliver(within);
    },
  };
}
