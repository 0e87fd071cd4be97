/** Bringing an entry into view with the wheel, for a list that exposes no scroll bar, as Qt's do not. */
import type { Call } from "../call.ts";
import { type Element, elementOf } from "../element.ts";
import { isItem, isShown } from "../tree/query.ts";
import { observe } from "../tree/view.ts";
import { pointerTarget } from "./actionability.ts";
import type { Synthetic } from "./synthetic.ts";

const ROWS_PER_NOTCH = 3;

/** The turn that puts it in the middle of its list. Undefined for what is no entry of a list in view. */
export async function wheelTowards(call: Call, { window, node }: Element): Promise<Synthetic | undefined> {
  const view = call.own(await observe(call, window, { extent: "all" }));
  const target = view.nodes.find(({ handle }) => handle.key === node.handle.key);
  const line = target ? [target, ...view.ancestorsOf(target)] : [];
  const list = line.find(isShown);
  const entries = list?.children.filter(isItem) ?? [];
  const index = entries.findIndex((entry) => line.includes(entry));
  if (!list || index < 0 || !entries.some(isShown)) return undefined;
  const rowsAbove = (entries.findIndex(isShown) + entries.findLastIndex(isShown)) / 2 - index;
  const dy = Math.sign(rowsAbove) * Math.ceil(Math.abs(rowsAbove) / ROWS_PER_NOTCH);
  const at = await pointerTarget(call, elementOf({ view, node: list }));
  return { gestures: [{ kind: "wheel", at, dx: 0, dy, modifiers: [] }] };
}
