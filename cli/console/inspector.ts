import type { Bounds, SnapshotNode } from "../../core/tree/outline.ts";
import { bareName } from "../../core/tree/query.ts";

export interface InspectorRow {
  depth: number;
  role: string;
  name?: string;
  value?: string;
  bounds?: Bounds;
  /** Reaches this element and no other. */
  selector: string;
}

/** The displayed elements that have a name or a ref, each with a selector. */
export function inspectorRows(root: SnapshotNode): InspectorRow[] {
  const rows: (InspectorRow & { step: string; position: number })[] = [];
  const counts = new Map<string, number>();
  const count = (step: string): number => counts.set(step, (counts.get(step) ?? 0) + 1).get(step)! - 1;
  const visit = (
    { role, name, value, bounds, ref_id: ref, states, children = [] }: SnapshotNode,
    depth: number,
  ): void => {
    if (states?.includes("hidden")) return;
    const step = name ? `${role}:${bareName(name)}` : role;
    const amongRole = count(role);
    const position = name ? count(step) : amongRole;
    const text = name && /^[\p{L}\p{N}][\p{L}\p{N} ]*$/u.test(name) ? name : JSON.stringify(name);
    const listed = name !== undefined || ref !== undefined;
    if (listed) {
      rows.push({ depth, role, name, value, bounds, selector: name ? `${role}:${text}` : role, step, position });
    }
    for (const child of children) visit(child, listed ? depth + 1 : depth);
  };
  visit(root, 0);
  return rows.map(({ step, position, selector, ...row }) => ({
    ...row,
    selector: counts.get(step)! > 1 ? `${selector} >> nth=${position}` : selector,
  }));
}
