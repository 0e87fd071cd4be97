/** What a handle stands for, and the book-keeping of one read. */
import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import { flatten, type Handle, type UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import type { HandleTable } from "../shared/handle_table.ts";
import type { WholeText } from "../shared/nodes.ts";
import type { Intent, ReadOptions } from "../tree.ts";
import type { Hwnd } from "./hwnd.ts";

export type Facts = Omit<UiNode, "handle" | "children">;

/** A UI Automation element, a Win32 control, a list's entry or a menu's. */
export interface Element {
  readonly key: string;
  /** Fresh, with as much below it as the reading asks for. */
  read(reading: Reading): Promise<UiNode>;
  plan(node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined>;
  text?(deadline: Deadline): Promise<WholeText | undefined>;
  free?(): void;
}

export function numberWithin(text: string, minimum: number, maximum: number): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (value >= minimum && value <= maximum) return value;
  throw new DesktopError("INVALID_ARGS", `${JSON.stringify(text)} is not a number from ${minimum} to ${maximum}`);
}

/** Owns the handles of the nodes that it makes, until `keep` passes them on. A read that fails leaks none. */
export class Reading implements Disposable {
  readonly extent: ReadOptions["extent"];
  readonly #maxNodes: number;
  readonly #made = new Set<UiNode>();
  #over = false;

  constructor(
    private readonly table: HandleTable<Element>,
    readonly hwnd: Hwnd,
    options: Pick<ReadOptions, "extent" | "maxNodes">,
    readonly deadline: Deadline,
  ) {
    this.extent = options.extent;
    this.#maxNodes = options.maxNodes;
  }

  /** Takes over `element`. */
  node(element: Element, facts: Facts): UiNode {
    const node = { ...facts, handle: this.table.adopt(element), children: [] };
    this.#made.add(node);
    if (!this.#over) return node;
    this[Symbol.dispose]();
    throw this.deadline.error("reading the tree");
  }

  elementOf(handle: Handle): Element {
    return this.table.native(handle);
  }

  /** Whether `parent` may get another child. If not, it is marked as cut. */
  hasRoom(parent: UiNode): boolean {
    if (this.#made.size < this.#maxNodes && !this.deadline.expired) return true;
    parent.cut = true;
    return false;
  }

  keep(root: UiNode): UiNode {
    for (const node of flatten(root)) this.#made.delete(node);
    return root;
  }

  [Symbol.dispose](): void {
    this.#over = true;
    for (const { handle } of this.#made) this.table.release(handle);
    this.#made.clear();
  }
}
