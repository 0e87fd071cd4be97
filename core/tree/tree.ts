import { flatten, type UiNode } from "../../platform/node.ts";
import { isInteractive, isItem, isShown } from "./query.ts";

/** Neutral nodes, with what the engine works out about them. It is pure, and calls no back end. */
export class Tree {
  /** In depth-first pre-order. */
  readonly nodes: readonly UiNode[];
  /** The text node that names each unnamed field. */
  readonly labels: Map<UiNode, UiNode> = new Map();
  private readonly parents = new Map<UiNode, UiNode>();
  private readonly itemTexts = new Map<UiNode, string>();

  constructor(readonly root: UiNode) {
    this.nodes = flatten(root);
    for (const node of this.nodes) for (const child of node.children) this.parents.set(child, node);
  }

  /** Nearest first. */
  ancestorsOf(node: UiNode): UiNode[] {
    const ancestors: UiNode[] = [];
    for (let parent = this.parents.get(node); parent; parent = this.parents.get(parent)) ancestors.push(parent);
    return ancestors;
  }

  parentOf(node: UiNode): UiNode | undefined {
    return this.parents.get(node);
  }

  byKey(key: string): UiNode | undefined {
    return this.nodes.find((node) => node.handle.key === key);
  }

  /** What a person would call it: its own name, a neighbour's label, the text inside it, or its placeholder. */
  nameOf(node: UiNode): string {
    if (node.name) return node.name;
    const label = this.labels.get(node);
    if (label) return label.name;
    if (!isInteractive(node)) return "";
    const isField = node.role === "textfield" || node.role === "combobox" || node.role === "listbox";
    // In many toolkits a tab holds its whole page.
    const inner = isField || node.role === "tab" ? [] : ownText(node);
    return (isField ? node.hint : inner.join(" ") || node.description) || this.wrapperName(node);
  }

  /** The name of a box that is only there to hold this control, or this field and the button that opens its list. */
  private wrapperName(control: UiNode): string {
    let inner = control;
    for (let box = this.parents.get(inner); box && WRAPPER_ROLES.has(box.role); box = this.parents.get(inner = box)) {
      if (box.children.length > MAX_WRAPPED) break;
      const rivals = box.children.filter((child) => child !== inner && isShown(child));
      if (rivals.some(({ role }) => control.role !== "textfield" || role !== "button") || rivals.length > 1) break;
      if (box.name) return box.name;
    }
    return "";
  }

  /** The list entry that holds the node, or is it. */
  itemOf(node: UiNode): UiNode | undefined {
    let current: UiNode | undefined = node;
    while (current && !isItem(current)) current = this.parents.get(current);
    // A cell is an item too, but only its row says which record it shows.
    const row = current && this.parents.get(current);
    return row?.role === "row" && current!.role === "cell" ? row : current;
  }

  /** The text that tells a list entry from the one that the toolkit might show in its place. */
  itemText(item: UiNode): string {
    if (!this.itemTexts.has(item)) {
      // Numbers alone are often an index or a live figure, so the first text with a letter is preferred.
      const names = flatten(item).filter(identifiesItem).map(({ name }) => name);
      this.itemTexts.set(item, names.find((name) => /\p{L}/u.test(name)) ?? names[0] ?? "");
    }
    return this.itemTexts.get(item)!;
  }
}

const WRAPPER_ROLES = new Set(["group", "toolbar"]);
const MAX_WRAPPED = 4;
const IDENTIFYING_ROLES = new Set(["row", "cell", "treeitem", "option", "statictext", "link", "heading", "paragraph"]);

function identifiesItem(node: UiNode): boolean {
  return node.name !== "" && !node.states.has("hidden") && (IDENTIFYING_ROLES.has(node.role) || isItem(node));
}

/** The text inside a control, leaving out other controls within it. */
function ownText(node: UiNode): string[] {
  return node.children.flatMap((child) => {
    if (isInteractive(child) || child.role === "scrollarea" || child.states.has("hidden")) return [];
    return child.name ? [child.name] : ownText(child);
  });
}
