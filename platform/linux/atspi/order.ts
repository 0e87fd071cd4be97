// Puts a container's children in the order in which a person reads them.
import { isEmpty, type Rect } from "../../geometry.ts";
import type { UiNode } from "../../node.ts";
import type { Accessible } from "./accessible.ts";
import { ROLE } from "./bindings/constants.ts";
import { elementOf } from "./element.ts";

/** Each child costs a call, and a container with more than this is a list that was filled in order. */
const MAX_ORDERED = 100;

/** Line by line from the top, and each line from the left. What starts above the middle of all on a line is on it. */
export function inReadingOrder<T extends { place: Rect<"window"> }>(items: readonly T[]): T[] {
  const lines: T[][] = [];
  let middle = -Infinity;
  for (const item of items.toSorted((a, b) => a.place.y - b.place.y)) {
    const { y, height } = item.place;
    const startsLine = y >= middle;
    if (startsLine) lines.push([]);
    lines.at(-1)!.push(item);
    middle = Math.min(startsLine ? Infinity : middle, y + height / 2);
  }
  return lines.flatMap((line) => line.sort((a, b) => a.place.x - b.place.x));
}

/**
 * Children that have no place stay where they are. But a row's first text identifies it, in view or not, so a GTK 3 grid
 * in a row, which lists its last child first, is turned round.
 */
export async function orderChildren(
  node: UiNode,
  placeOf: (object: Accessible) => Promise<Rect<"window"> | undefined>,
): Promise<void> {
  const element = elementOf(node);
  const { quirks, role } = element;
  if (!quirks.unordered.has(role)) return;
  const displayed = node.children.filter(({ states }) => !states.has("hidden"));
  if (displayed.length < 2 || displayed.length > MAX_ORDERED) return;
  const places = await Promise.all(displayed.map((child) => placeOf(elementOf(child).accessible)));
  const placed = displayed.flatMap((child, at) =>
    places[at] && !isEmpty(places[at]) ? [{ child, place: places[at] }] : []
  );
  if (placed.length === 0 && quirks.bridge && element.ancestors().some(({ role }) => role === ROLE.LIST_BOX)) {
    node.children.reverse();
  }
  const ordered = inReadingOrder(placed);
  const replacements = new Map(placed.map(({ child }, at) => [child, ordered[at]!.child]));
  node.children = node.children.map((child) => replacements.get(child) ?? child);
}
