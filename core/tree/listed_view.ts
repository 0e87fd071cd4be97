import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import type { Snapshot } from "../refs/snapshots.ts";
import { type Listing, listTree, needingActions } from "./listing.ts";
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
  const nameless = wanted.filter((node) => isInteractive(node) && !view.nameOf(node));
  await Promise.all([
    view.fill(needingActions(wanted), ["actions"]),
    view.fillValues(),
    view.fill(nameless, ["description"]),
  ]);
  return { view, ...listTree(view, all) };
}

/** Puts the lines' elements in the snapshot, and their numbers on the lines. */
export function numberLines(snapshot: Snapshot, { view, lines, nodes }: ListedView): void {
  const numbers = snapshot.add(view, nodes.filter((_, index) => lines[index]!.numbered));
  lines.forEach((line, index) => line.number = numbers.get(nodes[index]!));
  snapshot.imprint(view);
}
