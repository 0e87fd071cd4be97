import type { Kind, PackedNode, PackedTree, PageNode } from "./types.ts";

/** A tree in a third of the JSON. Each character is copied or parsed several times on its way to the daemon. */
export function pack(root: PageNode): PackedTree {
  const kinds: Kind[] = [];
  const byRole = new Map<string, number[]>();
  const none: never[] = [];
  const same = (a: string[], b: string[]): boolean => a.length === b.length && a.every((word, at) => word === b[at]);

  function kindOf({ role, states = none, actions = none }: PageNode): number {
    const known = byRole.get(role) ?? none;
    for (const at of known) if (same(kinds[at]!.states, states) && same(kinds[at]!.actions, actions)) return at;
    byRole.set(role, [...known, kinds.length]);
    return kinds.push({ role, states, actions }) - 1;
  }

  function packed(node: PageNode): PackedNode {
    const { id, name, box, children, value, description, domId, hint, url, frame, omitted, cut } = node;
    const result: PackedNode = [id, kindOf(node), name, box[0], box[1], box[2], box[3], children?.map(packed) ?? none];
    if ((value ?? description ?? domId ?? hint ?? url ?? frame ?? omitted ?? cut) !== undefined) {
      result.push({ value, description, domId, hint, url, frame, omitted, cut });
    }
    return result;
  }

  return { root: packed(root), kinds };
}
