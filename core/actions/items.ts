/** Clicking an entry of a list or a table. */
import type { Point } from "../../platform/geometry.ts";
import type { Call } from "../call.ts";
import { type Element, elementOf } from "../element.ts";
import { observe } from "../tree/view.ts";
import { handsFor } from "./hands.ts";

/** Where to click it. A row's middle may be a checkbox's cell, so its first cell of text is taken. */
export async function pointOnItem(call: Call, item: Element): Promise<Point> {
  const { window, node } = item;
  if (node.role !== "row") return await handsFor(call, item)("window").point();
  const view = call.own(await observe(call, window, { root: node.handle, extent: "all" }));
  const cell = view.root.children.find(({ role, name, states }) =>
    ["cell", "treeitem", "option"].includes(role) && name !== "" && !states.has("checkable")
  );
  return await handsFor(call, cell ? elementOf({ view, node: cell }) : item)("window").point();
}
