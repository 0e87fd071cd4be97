import type { Rect } from "./geometry.ts";
import type { ActionName, Role, State, Trait } from "./roles.ts";
import type { TreeProvider } from "./tree.ts";

/**
 * One native element. Each node that a provider returns owns one reference to its handle, which the engine gives back
 * with `provider.release`. Providers extend this with whatever they need.
 */
export interface Handle {
  readonly provider: TreeProvider;
  /** Equal for the same live element, and different for any two, identical twins included, within a process. */
  readonly key: string;
}

export interface NativeId {
  kind: "ax_identifier" | "ax_dom_identifier" | "automation_id" | "runtime_id" | "atspi_object_path" | "unknown";
  value: string;
}

/** What costs extra to read, and so is asked for with `TreeProvider.fill`, only for nodes that need it. */
export interface NodeDetails {
  /** Text content, a number as text, or a combo box's choice. Never read from a `secure` node. */
  value?: string;
  description?: string;
  /** An id that the app's author chose. */
  nativeId?: NativeId;
  /** Placeholder text. */
  hint?: string;
  actions?: readonly ActionName[];
  /** In `window` space only where the window's place on the screen cannot be proven. */
  bounds?: Rect<"screen"> | Rect<"window">;
  /** A link's target or a web page's address. */
  url?: string;
  /** A menu item's key combination, as `press` takes it: `ctrl+shift+s`. */
  shortcut?: string;
}

export type Detail = keyof NodeDetails;

/** The most characters that `value` holds. Longer text is paged with `TreeProvider.readText`. */
export const MAX_VALUE_CHARS = 4096;

export interface UiNode extends NodeDetails {
  handle: Handle;
  role: Role;
  /** The accessible name, else that of the label that the app tied to it; the text itself for `statictext`. */
  name: string;
  /** `hidden`: not displayed, like a closed menu's items. `offscreen`: displayed but scrolled out of view. */
  states: ReadonlySet<State | Trait>;
  children: UiNode[];
  /** Children that exist beyond `children`: scrolled out of view in a `visible` read, or too many ever to list. */
  omitted?: number;
  /** For a sheet, whose empty cells may be left out: the range that is in view, as `A1:P38`. */
  cellsInView?: string;
  /** The budget or the deadline ran out before this node's subtree was read in full. */
  cut?: boolean;
}

/** The node and all below it, in depth-first pre-order. */
export function flatten(root: UiNode): UiNode[] {
  const nodes: UiNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    for (let index = node.children.length - 1; index >= 0; index--) pending.push(node.children[index]!);
  }
  return nodes;
}

export function releaseTree(root: UiNode): void {
  for (const { handle } of flatten(root)) handle.provider.release(handle);
}
