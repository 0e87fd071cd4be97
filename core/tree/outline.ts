/** The nested tree that `snapshot` prints. Pure. */
import { isEmpty, type Rect, type Space } from "../../platform/geometry.ts";
import type { NativeId, UiNode } from "../../platform/node.ts";
import type { ActionName, Role, State } from "../../platform/roles.ts";
import { quote } from "../render.ts";
import { deservesRef, hasPrimaryAction, statesOf } from "./query.ts";

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
  /** Only where the window's place on the screen is not known. */
  space?: "window";
}

export interface SnapshotNode {
  role: Role;
  ref_id?: string;
  name?: string;
  value?: string;
  description?: string;
  native_id?: NativeId;
  hint?: string;
  states?: State[];
  available_actions?: readonly ActionName[];
  bounds?: Bounds;
  children_count?: number;
  subtree_truncated?: true;
  children?: SnapshotNode[];
}

export interface OutlineOptions {
  maxDepth: number;
  interactiveOnly: boolean;
  skeleton: boolean;
}

/** A node that will be printed. */
export interface Branch {
  node: UiNode;
  hasRef: boolean;
  /** How many children it has, when they are not all printed. */
  childrenCount?: number;
  children: Branch[];
}

export function boundsOf(rect: Rect<Space> | undefined): Bounds | undefined {
  if (!rect) return undefined;
  const { x, y, width, height, space } = rect;
  return { x, y, width, height, ...space === "window" && { space } };
}

function isAnonymous(node: UiNode): boolean {
  return !node.name && !node.nativeId && !node.value && !deservesRef(node);
}

function canBeDrilled({ name, description, nativeId, bounds }: UiNode): boolean {
  return Boolean(name || description || nativeId || (bounds && !isEmpty(bounds)));
}

/** Cuts the tree at the depth limit. Needs `actions`, and for a skeleton `bounds` too. */
export function cutAtDepth(root: UiNode, { maxDepth, skeleton }: OutlineOptions): Branch {
  function grow(node: UiNode, level: number, ancestors: Branch[]): Branch {
    const branch: Branch = { node, hasRef: deservesRef(node), children: [] };
    const free = node !== root && isAnonymous(node);
    const cut = level >= maxDepth && !free && node.children.length > 0;
    if (cut || node.omitted) branch.childrenCount = node.children.length + (node.omitted ?? 0);
    if (cut && skeleton && !branch.hasRef) {
      const anchor = [...ancestors.slice(1), branch].findLast((candidate) => canBeDrilled(candidate.node));
      if (anchor && node !== root) anchor.hasRef = true;
    }
    ancestors.push(branch);
    if (!cut) branch.children = node.children.map((child) => grow(child, free ? level : level + 1, ancestors));
    ancestors.pop();
    return branch;
  }
  return grow(root, 0, []);
}

function survivesFilter(branch: Branch): boolean {
  return branch.hasRef || branch.childrenCount !== undefined || branch.node.cut === true ||
    branch.children.some(survivesFilter);
}

/** The branches that get printed, in pre-order. */
export function printedBranches(root: Branch, interactiveOnly: boolean): Branch[] {
  const printed: Branch[] = [];
  const visit = (branch: Branch): void => {
    printed.push(branch);
    for (const child of branch.children) if (!interactiveOnly || survivesFilter(child)) visit(child);
  };
  visit(root);
  return printed;
}

export interface PrintOptions {
  printed: ReadonlySet<Branch>;
  compact: boolean;
  includeBounds: boolean;
  refOf(node: UiNode): string;
}

function isEmptyGroup({ node, hasRef, childrenCount }: Branch): boolean {
  return node.role === "group" && !hasRef && childrenCount === undefined && isAnonymous(node) && !node.description &&
    !node.hint && !hasPrimaryAction(node) && statesOf(node).length === 0 && !node.cut;
}

export function printOutline(branch: Branch, options: PrintOptions): SnapshotNode {
  const { node } = branch;
  const states = statesOf(node);
  const children = branch.children.filter((child) => options.printed.has(child)).map((child) => {
    while (options.compact && child.children.length === 1 && isEmptyGroup(child)) child = child.children[0]!;
    return printOutline(child, options);
  });
  return {
    role: node.role,
    ref_id: branch.hasRef ? options.refOf(node) : undefined,
    name: node.name || undefined,
    value: node.value || undefined,
    description: node.description || undefined,
    native_id: node.nativeId,
    hint: node.hint || undefined,
    states: states.length > 0 ? states : undefined,
    available_actions: branch.hasRef && node.actions?.length ? node.actions : undefined,
    bounds: options.includeBounds ? boundsOf(node.bounds) : undefined,
    children_count: branch.childrenCount,
    subtree_truncated: node.cut || undefined,
    children: children.length > 0 ? children : undefined,
  };
}

export function outlineText(node: SnapshotNode, indent = ""): string {
  const { ref_id: ref, role, name, value, states = [], children_count: count, bounds, children = [] } = node;
  const line = [
    ref && `[${ref.slice(ref.lastIndexOf("e") + 1)}]`,
    role,
    name && quote(name),
    value && `= ${quote(value)}`,
    ...states,
    bounds && `at ${bounds.x},${bounds.y} ${bounds.width}x${bounds.height}`,
    count && `· ${count} children`,
    node.subtree_truncated && "· cut short",
  ].filter(Boolean).join(" ");
  return [indent + line, ...children.map((child) => outlineText(child, `${indent} `))].join("\n");
}
