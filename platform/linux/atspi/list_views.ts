// What GTK 4's lists leave out of the tree, marked so that a reader does not take the rest for the whole.
import type { UiNode } from "../../node.ts";
import type { Trait } from "../../roles.ts";
import { hasState, ROLE, STATE } from "./bindings/constants.ts";
import { elementOf } from "./element.ts";
import type { Facts } from "./facts.ts";

function mark(node: UiNode, trait: Trait): void {
  node.states = new Set([...node.states, trait]);
}

function isList({ role }: UiNode): boolean {
  return role === "list" || role === "table";
}

/** For a node whose children have been read. `skippedSome` says that some of them were hidden, and left out. */
export function markMissingRows(node: UiNode, facts: Facts, skippedSome: boolean): void {
  const { children } = node;
  // 4.8 keeps a stock of rows with no size for what lies beyond the view, whatever the list's length.
  if (isList(node) && skippedSome) mark(node, "uncounted");
  // In 4.18 only the scroll bar tells. A list that holds all its rows has a viewport between it and the scroll pane.
  if (
    facts.role === ROLE.SCROLL_PANE &&
    children.some(({ role, states }) => role === "scrollbar" && !states.has("hidden"))
  ) {
    const scrolled = children.flatMap((child) => child.role === "outline" ? child.children : [child]);
    for (const list of scrolled.filter(isList)) mark(list, "uncounted");
  }
  // A GtkTreeView exposes its column headings and nothing else.
  const isScrolled = elementOf(node).parent?.role === ROLE.SCROLL_PANE && hasState(facts.states, STATE.FOCUSABLE);
  if (isScrolled && node.role === "group" && children.length > 0 && children.every(({ role }) => role === "button")) {
    mark(node, "rowless");
  }
}
