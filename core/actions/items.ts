/** Clicking an entry of a list or a table. */
import type { Point } from "../../platform/geometry.ts";
import { flatten, type UiNode } from "../../platform/node.ts";
import type { Call } from "../call.ts";
import { type Element, elementOf } from "../element.ts";
import { isInteractive } from "../tree/query.ts";
import { observe } from "../tree/view.ts";
import { handsFor } from "./hands.ts";

/** Its texts that are no part of a control. */
function captionsOf({ children }: UiNode): UiNode[] {
  return children.flatMap((child) =>
    isInteractive(child) ? [] : child.role === "statictext" ? [child] : captionsOf(child)
  );
}

/** Where to click it. A row's middle may be a checkbox or a button, so its first cell of text, or its caption, is taken. */
export async function pointOnItem(call: Call, item: Element): Promise<Point> {
  const { window, node } = item;
  if (node.role !== "row") return await handsFor(call, item)("window").point();
  const view = call.own(await observe(call, window, { root: node.handle, extent: "all" }));
  const cell = view.root.children.find(({ role, name, states }) =>
    ["cell", "treeitem", "option"].includes(role) && name !== "" && !states.has("checkable")
  );
  const hasControls = !cell && flatten(view.root).slice(1).some(isInteractive);
  const caption = hasControls
    ? captionsOf(view.root).find(({ name, states }) => name && !states.has("hidden"))
    : undefined;
  const aim = cell ?? caption;
  return await handsFor(call, aim ? elementOf({ view, node: aim }) : item)("window").point();
}
