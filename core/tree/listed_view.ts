import type { UiNode } from "../../platform/node.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import type { Snapshot } from "../refs/snapshots.ts";
import { type Line, type Listing, listTree, needingActions } from "./listing.ts";
import { isInteractive, isShown } from "./query.ts";
import { observe, type View, type ViewOptions } from "./view.ts";

export interface ListedView extends Listing {
  view: View;
}

/** Reads a window with just the details that its numbered list needs. The view lasts until the call ends. */
export async function listView(call: Call, window: WindowInfo, options: ViewOptions): Promise<ListedView> {
  const view = call.own(await observe(call, window, options));
  const all = options.extent === "all";
  const wanted = view.nodes.filter((node) => all ? !node.states.has("hidden") : isShown(node));
  const nameless = wanted.filter((node) => isInteractive(node) && !node.name && !view.labels.has(node));
  await Promise.all([
    view.fill(needingActions(wanted), ["actions"]),
    view.fillValues(),
    view.fill(nameless, ["description"]),
  ]);
  const listed = { view, ...listTree(view, all) };
  const isTitle = (line: Line, node: UiNode): boolean =>
    node === view.root && !options.root && !line.numbered && (line.name === window.title || line.name === "");
  return withoutLines(listed, isTitle);
}

function withoutLines({ view, lines, nodes }: ListedView, test: (line: Line, node: UiNode) => boolean): ListedView {
  const kept = lines.map((line, index) => !test(line, nodes[index]!));
  return { view, lines: lines.filter((_, index) => kept[index]), nodes: nodes.filter((_, index) => kept[index]) };
}

/** Some toolkits have an open menu both under its opener and in a window of its own. It is listed once. */
export function withoutRepeats(views: readonly ListedView[]): ListedView[] {
  return views.flatMap((listed, index) => {
    const earlier = views.slice(0, index).filter(({ view }) => view.window.pid === listed.view.window.pid);
    if (earlier.length === 0) return [listed];
    const seen = new Set(earlier.flatMap(({ lines }) => lines.map(({ key }) => key)));
    const rest = withoutLines(listed, ({ key }) => seen.has(key));
    return rest.lines.length > 0 || listed.lines.length === 0 ? [rest] : [];
  });
}

/** Puts the lines' elements in the snapshot, and their numbers on the lines. */
export function numberLines(snapshot: Snapshot, { view, lines, nodes }: ListedView): void {
  const numbers = snapshot.add(view, nodes.filter((_, index) => lines[index]!.numbered));
  lines.forEach((line, index) => line.number = numbers.get(nodes[index]!));
  snapshot.imprint(view);
}
