/** Choosing from a menu or a drop-down list whose entries exist only while it is open. */
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import { centre } from "../../platform/geometry.ts";
import type { Gesture } from "../../platform/input.ts";
import type { UiNode } from "../../platform/node.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import type { Element, Match } from "../element.ts";
import { quote } from "../render.ts";
import { openSurfaces } from "../surfaces.ts";
import { bareName } from "../tree/query.ts";
import { observe } from "../tree/view.ts";
import { windowsAround } from "./changes.ts";
import type { Hands } from "./hands.ts";
import { click, keys, type Send, type Synthetic } from "./synthetic.ts";

const ENTRY_ROLES = ["menuitem", "menu", "menubutton", "checkbox", "radiobutton"];
const POLL_MS = 25;

/** The entries of a menu, looking through the unnamed containers that toolkits put between levels. */
export function entriesOf(menu: UiNode): UiNode[] {
  return menu.children.flatMap((child) => {
    const isEntry = child.name !== "" && ENTRY_ROLES.includes(child.role);
    const isOwnPopup = child.role === "menu" && menu.role !== "menu" &&
      (menu.children.length === 1 || child.name === menu.name);
    return isEntry && !isOwnPopup ? [child] : entriesOf(child);
  });
}

/** The only one of `entries` with that name. */
export function entryNamed<T>(entries: readonly T[], nameOf: (entry: T) => string, wanted: string, where: string): T {
  const matches = entries.filter((entry) => bareName(nameOf(entry)) === bareName(wanted));
  if (matches.length === 1) return matches[0]!;
  const [code, count] = matches.length
    ? ["AMBIGUOUS_TARGET", "several entries"] as const
    : ["ELEMENT_NOT_FOUND", "no entry"] as const;
  throw new DesktopError(code, `${where} has ${count} named ${quote(wanted.trim())}`, {
    delivery: "not_delivered",
    suggestion: "Use one of details.available",
    details: { available: entries.map(nameOf) },
  });
}

export function opensPopup({ role, states }: UiNode): boolean {
  return role === "combobox" || states.has("haspopup");
}

function textOf({ view, node }: Match): string {
  return view.nameOf(node) || view.itemText(node);
}

/** What has opened: under its opener in most toolkits, and as a menu of its own in a page. */
async function shownEntries(call: Call, { window }: Element, opener: UiNode, deadline: Deadline): Promise<Match[]> {
  const view = call.own(await observe(call, window, { root: opener.handle, extent: "all", deadline }));
  const own = opener.role === "combobox"
    ? view.nodes.filter(({ role }) => role === "option" || role === "row")
    : entriesOf(view.root);
  if (own.length > 0) return own.filter(({ states }) => !states.has("hidden")).map((node) => ({ view, node }));
  const { surfaces } = call.own(await openSurfaces(call, await windowsAround(call, window, deadline), deadline));
  const menu = surfaces.findLast(({ record, view, node }) =>
    record.type === "menu" && !view.ancestorsOf(view.byKey(opener.handle.key) ?? node).includes(node)
  );
  return menu ? entriesOf(menu.node).map((node) => ({ view: menu.view, node })) : [];
}

/** Reads the entry again and again, until `test` gives something. */
async function watched<T>(
  call: Call,
  { view: { window }, node }: Match,
  deadline: Deadline,
  test: (now: UiNode) => T | undefined,
): Promise<T> {
  const found = await until(call, { deadline, pollMs: POLL_MS }, async () => {
    using now = await observe(call, window, { root: node.handle, extent: "node", deadline });
    await now.fill([now.root], ["bounds"]);
    return test(now.root);
  });
  if (found !== undefined) return found;
  throw deadline.error("waiting for the entry to be ready").with({ delivery: "not_delivered" });
}

/** A popup that grabs is given input, since an entry's own action leaves it open in some toolkits. */
async function choose(call: Call, entry: Match, all: readonly Match[], send: Send, deadline: Deadline): Promise<void> {
  const { view: { window }, node } = entry;
  if (node.states.has("disabled")) {
    throw new DesktopError("ACTION_FAILED", `${quote(node.name)} is disabled`, { delivery: "not_delivered" });
  }
  const own = !window.provider.habits(window).popupsGrab &&
    await window.provider.plan(window, node, { kind: "click" }, deadline);
  if (own) return await own.deliver(deadline);
  const enabled = all.filter((each) => !each.node.states.has("disabled"));
  const current = enabled.findIndex((each) => each.node.states.has("focused"));
  // The arrow keys also reach what is scrolled away, and GTK 4 misplaces the content of its popups.
  if (current >= 0) {
    const steps = enabled.indexOf(entry) - current;
    const moves = Array<Gesture>(Math.abs(steps)).fill(keys(steps > 0 ? "down" : "up"));
    // GTK 4 opens a list with its first row focused and another selected, and Enter takes the selected one.
    const rival = enabled.some((each) => each !== entry && each.node.states.has("selected"));
    if (steps === 0 && rival) moves.push(...(current === 0 ? ["down", "up"] : ["up", "down"]).map((key) => keys(key)));
    await send(...moves);
    await watched(call, entry, deadline, ({ states }) => states.has("focused") || undefined);
    return await send(keys("return"));
  }
  let last: string | undefined;
  const place = await watched(call, entry, deadline, ({ bounds, states }) => {
    const still = last === (last = JSON.stringify(bounds));
    return still && bounds?.space === "screen" && !states.has("offscreen") ? bounds : undefined;
  });
  await send(click(centre(place)));
}

/**
 * Opens the element's popup, and clicks each name in turn. Where the names end at a menu, its entries are handed to
 * `list`. Whatever is left open is closed.
 */
export async function throughPopup(
  call: Call,
  element: Element,
  { point }: Hands,
  names: readonly string[],
  list?: (entries: Match[]) => Promise<void>,
): Promise<Synthetic> {
  const opening = click(await point());
  return {
    opensPopup: true,
    gestures: [opening],
    async followUp(send, whole) {
      // Some time is kept for closing it.
      const deadline = whole.within(whole.remainingMs * 0.7);
      const opened = async (opener: UiNode): Promise<Match[]> =>
        await until(call, { deadline, pollMs: POLL_MS }, async () => {
          const entries = await shownEntries(call, element, opener, deadline);
          return entries.length > 0 ? entries : undefined;
        }) ?? [];
      let [opener, levels] = [element.node, 1];
      try {
        for (const [index, name] of names.entries()) {
          const entries = await opened(opener);
          const entry = entryNamed(entries, textOf, name, quote(opener.name));
          const isMenu = opensPopup(entry.node) || entriesOf(entry.node).length > 0;
          // Clicking a plain item on the way would run it.
          if (!isMenu && index < names.length - 1) entryNamed([], textOf, names[index + 1]!, quote(entry.node.name));
          await choose(call, entry, entries, send, deadline);
          [opener, levels] = [entry.node, isMenu ? levels + 1 : 0];
        }
        if (levels > 0) await list?.(await opened(opener));
      } finally {
        for (; levels > 0 && await isOpen(call, element, whole); levels--) await send(keys("escape"));
      }
    },
  };
}

/** A stray Escape could close a dialog. */
async function isOpen(call: Call, { window }: Element, deadline: Deadline): Promise<boolean> {
  const windows = await windowsAround(call, window, deadline);
  if (windows.some(({ kind, visible }) => (kind === "menu" || kind === "popover") && visible !== false)) return true;
  using open = await openSurfaces(call, windows, deadline);
  return open.surfaces.some(({ record }) => record.type === "menu");
}
