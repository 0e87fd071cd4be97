// Which of an element's children a walk must visit.
import type { Deadline } from "../../deadline.ts";
import { isEmpty, type Rect } from "../../geometry.ts";
import type { UiNode } from "../../node.ts";
import type { Accessible } from "./accessible.ts";
import { hasState, STATE } from "./bindings/constants.ts";
import type { Census } from "./census.ts";
import { elementOf } from "./element.ts";
import { type Facts, hiddenChildren, showingChildren } from "./facts.ts";
import { span } from "./tables.ts";
import type { View } from "./visibility.ts";

/** With more children than this, it is cheaper to let the app pick those that are showing. */
export const FEW_CHILDREN = 3;
/** The same, where all but their roles and states are known already. */
const FEW_KNOWN_CHILDREN = 24;
/** The most children to take, one by one, from something that makes them on demand. */
const MAX_MANAGED = 2000;
/** The app looks at each child to pick those that are showing, which is too long to wait for beyond this many. */
const MAX_SEARCHED = 100_000;
/** From this many children on, a sample of their places is taken before all are asked for. */
const LONG_LIST = 128;

export function omit(node: UiNode, count: number): void {
  if (count > 0) node.omitted = (node.omitted ?? 0) + count;
}

export async function childrenAt(
  object: Accessible,
  start: number,
  count: number,
  deadline: Deadline,
): Promise<Accessible[]> {
  const children = span(start, count).map((at) => object.follow("Accessible.GetChildAtIndex", deadline, "i", at));
  return (await Promise.all(children)).filter((child) => child !== undefined);
}

/** All of them, or with `visibleOnly` at least those in view. Any others that are displayed are counted on the node. */
export async function childrenToVisit(
  node: UiNode,
  facts: Facts,
  { view, census, visibleOnly }: { view: View; census: Census | undefined; visibleOnly: boolean },
  deadline: Deadline,
): Promise<Accessible[]> {
  const { accessible: object, quirks } = elementOf(node);
  const manages = hasState(facts.states, STATE.MANAGES_DESCENDANTS);
  const count = facts.childCount ?? (manages ? await object.property<number>("Accessible.ChildCount", deadline) : 0);
  const known = census?.childrenOf(object, count);
  const picks = visibleOnly && quirks.bridge && !view.byBounds && !view.unplaced && node.role !== "scrollarea";
  if (known && (!picks || census!.hasStates || count < FEW_KNOWN_CHILDREN) && !view.overflows) return known;
  const endless = manages && count > MAX_MANAGED;
  if (picks && count > FEW_CHILDREN && count <= MAX_SEARCHED) {
    const showing = await showingChildren(object, deadline);
    if (showing && view.scrolls && showing.length < count) {
      omit(node, count - showing.length - ((await hiddenChildren(object, deadline))?.length ?? 0));
    }
    if (showing) return showing;
  }
  const children = known ?? await (endless ? childrenAt(object, 0, MAX_MANAGED, deadline) : object.children(deadline));
  const sampled = visibleOnly && view.overflows && view.clip && children.length >= LONG_LIST;
  const wanted = sampled ? await nearView(children, view.clip!, deadline) : children;
  omit(node, (endless && !known ? count : children.length) - wanted.length);
  return wanted;
}

/** Where a sample shows that they run from top to bottom, those from just above the view to just below. Else all. */
async function nearView(children: Accessible[], clip: Rect<"window">, deadline: Deadline): Promise<Accessible[]> {
  const stride = Math.ceil(Math.sqrt(children.length));
  const indices = [...span(0, Math.ceil((children.length - 1) / stride)).map((at) => at * stride), children.length - 1];
  const places = await Promise.all(indices.map((index) => children[index]!.extents(deadline)));
  const sample = indices.flatMap((index, at) => places[at] && !isEmpty(places[at]) ? [{ index, ...places[at] }] : []);
  if (sample.some(({ y }, at) => at > 0 && y < sample[at - 1]!.y)) return children;
  const above = sample.findLast(({ y, height }) => y + height <= clip.y)?.index ?? 0;
  const below = sample.find(({ y }) => y >= clip.y + clip.height)?.index ?? children.length;
  // A row's other children may be taller than the one that was sampled.
  return children.slice(Math.max(0, above - FEW_CHILDREN), below + FEW_CHILDREN);
}
