import { contains, type Point } from "../../platform/geometry.ts";
import { releaseTree, type UiNode } from "../../platform/node.ts";
import { isInteractive, isShown } from "./query.ts";
import type { View } from "./view.ts";

/** The control at the point, or failing one the innermost node there. */
export async function nodeAt(view: View, point: Point): Promise<UiNode | undefined> {
  const { window, options: { deadline } } = view;
  const hit = await window.provider.elementAt?.(window, point, deadline);
  if (hit) releaseTree(hit);
  let node = hit && view.byKey(hit.handle.key);
  if (!node || node.children.length > 0) {
    await view.fill(view.nodes, ["bounds"]);
    const areaOf = ({ bounds }: UiNode): number => bounds!.width * bounds!.height;
    const within = (each: UiNode): boolean => !node || each === node || view.ancestorsOf(each).includes(node);
    node = view.nodes.filter((each) => each.bounds?.space === "screen" && isShown(each) && contains(each.bounds, point))
      .filter(within).reverse().sort((a, b) => areaOf(a) - areaOf(b))[0] ?? node;
  }
  return node && ([node, ...view.ancestorsOf(node)].find(isInteractive) ?? node);
}
