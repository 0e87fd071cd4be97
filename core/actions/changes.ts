/** What an action changed on screen, as lines with refs. */
import type { Deadline } from "../../platform/deadline.ts";
import { ignoring } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { namespaceOf, newSnapshot, type Snapshot } from "../refs/snapshots.ts";
import { quote } from "../render.ts";
import { layersOf, memoryOf, refresh } from "../scope.ts";
import { type SurfaceRecord, surfacesIn } from "../surfaces.ts";
import { capped, diffLines, formatDiff } from "../tree/diff.ts";
import { formatRows, type Line } from "../tree/listing.ts";
import { type ListedView, listView, numberLines, withoutRepeats } from "../tree/listed_view.ts";
import type { Changes } from "./result.ts";

/** An app's windows at one moment, and the content of those that the action concerns. */
export interface Scene {
  windows: readonly WindowInfo[];
  /** The acted window first, if it is still open. */
  read: readonly ListedView[];
}

export async function windowsAround(call: Call, window: WindowInfo, deadline: Deadline): Promise<WindowInfo[]> {
  const { windows, apps } = call.platform;
  if (apps.processState(window.pid, window.processInstance) === "exited") return [];
  const siblings = await windows.list({ pids: [window.pid] }, deadline);
  if (siblings.some(({ id }) => id === window.id)) return siblings;
  const unlisted = await refresh(call, window, deadline);
  return unlisted ? [unlisted, ...siblings] : siblings;
}

/** Reads the window, its dialogs and popups, the window that it belongs to, and any that `before` did not have. */
export async function readScene(call: Call, acted: WindowInfo, deadline: Deadline, before?: Scene): Promise<Scene> {
  const windows = await windowsAround(call, acted, deadline);
  const concerned = new Set([
    ...windows.filter(({ id }) => id === acted.id),
    ...layersOf(acted, windows),
    ...windows.filter(({ id }) => id === acted.ownerId),
    ...windows.filter(({ id }) => before && !before.windows.some((old) => old.id === id)),
  ]);
  const read = await Promise.all(
    [...concerned].filter(({ accessible }) => accessible).map((window) =>
      listView(call, window, { extent: "visible", deadline }).catch(ignoring("WINDOW_NOT_FOUND", "STALE_REF"))
    ),
  );
  return { windows, read: withoutRepeats(read.filter((listed) => listed !== undefined)) };
}

function nameOf({ kind, title }: WindowInfo): string {
  return title ? `${kind} ${quote(title)}` : kind;
}

export function surfacesOf({ read }: Scene): SurfaceRecord[] {
  return read.flatMap(({ view }) => surfacesIn(view)).map(({ record }) => record);
}

/** Lines of `before` get the numbers that they had, without any being given out. */
function numberKnown(call: Call, { read }: Scene): void {
  const family = read[0] && namespaceOf(call).numberingOf(read[0].view.window);
  for (const { view, lines, nodes } of read) {
    const numbering = namespaceOf(call).numberingOf(view.window, family);
    lines.forEach((line, index) => line.number = line.numbered ? numbering.numberOf(view, nodes[index]!) : undefined);
  }
}

export function describeChanges(call: Call, before: Scene, after: Scene): Changes {
  numberKnown(call, before);
  const text = before.windows.filter((old) => !after.windows.some(({ id }) => id === old.id))
    .map((window) => `- ${nameOf(window)} closed`);
  const snapshots: Snapshot[] = [];
  for (const listed of after.read) {
    const { window } = listed.view;
    const numbering = namespaceOf(call).numberingOf(window, snapshots[0]?.numbering);
    let snapshot = snapshots.find((each) => each.numbering === numbering);
    if (!snapshot) snapshots.push(snapshot = newSnapshot(call, window));
    numberLines(snapshot, listed);
    memoryOf(call).views.set(window.id, listed.lines);

    const refs = snapshot === snapshots[0] ? "" : ` · its refs are @${snapshot.id}:e<N>`;
    const old = before.read.find(({ view }) => view.window.id === window.id);
    if (!old) {
      // The heading stands for the root.
      const lines = listed.lines.filter(({ key }) => key !== listed.view.root.handle.key);
      text.push(`+ ${nameOf(window)} ${window.id}${refs}`, ...capped(formatRows(lines).map((row) => `+ ${row}`)));
    } else if (old.view.complete && listed.view.complete) {
      const lines = formatDiff(diffLines(withNumbersOf(listed.lines, old.lines), listed.lines));
      const retitled = old.view.window.title !== window.title;
      if (retitled || (lines.length > 0 && listed !== after.read[0])) text.push(`~ ${nameOf(window)}${refs}`);
      text.push(...lines);
    } else text.push(`~ ${nameOf(window)} could not be read in full; run read`);
  }
  const unreadable = after.windows.filter(({ id }) =>
    !before.windows.some((old) => old.id === id) && !after.read.some(({ view }) => view.window.id === id)
  );
  text.push(...unreadable.map((window) => `+ ${nameOf(window)} ${window.id}`));
  const id = snapshots[0]?.id;
  if (id && text.some((line) => /^[+~] (.* \| )?\[/.test(line))) text.push(`refs are @${id}:e<N>`);
  return { text: text.join("\n"), snapshot_id: id };
}

/** An element that had no number before has not changed by getting one. */
function withNumbersOf(after: readonly Line[], before: readonly Line[]): Line[] {
  const numbers = new Map(after.map(({ key, number }) => [key, number]));
  return before.map((line) => line.number === undefined ? { ...line, number: numbers.get(line.key) } : line);
}
