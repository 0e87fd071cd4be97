import type { Deadline } from "../../deadline.ts";
import { hasCode } from "../../errors.ts";
import type { Rect } from "../../geometry.ts";
import type { UiNode } from "../../node.ts";
import type { Role } from "../../roles.ts";
import type { ReadOptions, Span, TreeProvider } from "../../tree.ts";
import { type Accessible, refused } from "./accessible.ts";
import { hasState, ROLE, STATE } from "./bindings/constants.ts";
import { Census } from "./census.ts";
import { childrenAt, childrenToVisit, FEW_CHILDREN, omit } from "./children.ts";
import { complete, weaveText } from "./content.ts";
import { type CellPlace, Element, elementOf } from "./element.ts";
import { askFacts, type Facts } from "./facts.ts";
import { markMissingRows } from "./list_views.ts";
import { absorbCaption, CAPTIONED, cleanName, ownName } from "./names.ts";
import { orderChildren } from "./order.ts";
import { mapPooled } from "./pool.ts";
import { nativeRoles, roleOf, statesOf } from "./roles.ts";
import { readRows } from "./rows.ts";
import { tableSize } from "./tables.ts";
import {
  byBounds,
  byStates,
  clipsContent,
  isDrawn,
  isSelectedPage,
  type View,
  viewWithin,
  type Visibility,
} from "./visibility.ts";

/** A node, or why there is none. `cut` means that time ran out. */
export type Visit = UiNode | Exclude<Visibility, "shown"> | "gone" | "cut";

/** Where an element sits. */
export interface Position {
  parent: Element | undefined;
  view: View;
  cell?: CellPlace;
  /** Its extents, where they have been asked for. */
  place?: Rect<"window">;
  census?: Census;
  /** It is one of so many siblings that its branch is likely small, and can be asked for in one call. */
  oneOfMany?: boolean;
}

/** Whatever these hold only draws them. */
const LEAVES = nativeRoles("SCROLL_BAR", "SLIDER", "PROGRESS_BAR", "LEVEL_BAR", "PASSWORD_TEXT");
/** Where a toolkit does not say how many children there are, these are not asked. */
const CHILDLESS = nativeRoles(
  "LABEL",
  "SEPARATOR",
  "CHECK_BOX",
  "RADIO_BUTTON",
  "TABLE_CELL",
  "LIST_ITEM",
  "TREE_ITEM",
);
/** A page may have any size, and a branch cannot be left halfway, so there it takes more siblings to count as many. */
const MANY_CHILDREN = { native: 8, web: 24 };
const SIBLINGS_AT_ONCE = 48;

/** One read of a tree. All branches are walked at once, so that the app always has calls to answer. */
export class Walk {
  complete = true;
  count = 1;
  /** How many entries the root has, where only some were asked for. */
  totalItems: number | undefined;
  private readonly seen = new Set<string>();
  private readonly places = new Map<string, Promise<Rect<"window"> | undefined>>();

  constructor(
    private readonly provider: TreeProvider,
    private readonly options: Pick<ReadOptions, "extent" | "maxNodes" | "items">,
    readonly deadline: Deadline,
  ) {}

  get visibleOnly(): boolean {
    return this.options.extent === "visible";
  }

  /** The element that a read starts from, which is kept even where it cannot be seen. */
  async root(object: Accessible, facts: Facts, position: Position): Promise<UiNode> {
    this.seen.add(object.key);
    return await this.build(object, facts, position, true) as UiNode;
  }

  async visit(object: Accessible, position: Position): Promise<Visit> {
    if (this.seen.has(object.key)) return "gone";
    this.seen.add(object.key);
    if (this.deadline.expired) return "cut";
    try {
      const { view } = position;
      let { census } = position;
      let known = census?.factsOf(object);
      // Most of a long list is out of view, which one call can tell.
      const place = view.overflows && view.visibility === "shown" ? await this.placeOf(object) : undefined;
      if (this.visibleOnly && !known && view.crowded && byBounds(view, ROLE.UNKNOWN, place) === "offscreen") {
        return "offscreen";
      }
      if (!known && position.oneOfMany) known = (census = await Census.ofBranch(object, this.deadline)).factsOf(object);
      const facts = known && "role" in known ? known : await askFacts(object, this.deadline, known);
      return hasState(facts.states, STATE.DEFUNCT)
        ? "gone"
        : await this.build(object, facts, { ...position, place, census }, false);
    } catch (thrown) {
      return hasCode(thrown, "TIMEOUT") ? "cut" : refused(thrown) ?? "gone";
    }
  }

  /** How many of these nodes fit in the budget. Unless all do, `node` is cut. */
  reserve(node: UiNode, wanted: number): number {
    const granted = Math.max(0, Math.min(wanted, this.options.maxNodes - this.count));
    this.count += granted;
    if (granted < wanted) this.cut(node);
    return granted;
  }

  /** The nodes among the visits. The others are accounted for on their parent. */
  gather(parent: UiNode, visits: readonly Visit[]): UiNode[] {
    const nodes: UiNode[] = [];
    for (const visit of visits) {
      if (typeof visit !== "string") nodes.push(visit);
      else if (visit === "cut") this.cut(parent);
      else {
        this.count--;
        if (visit === "offscreen") omit(parent, 1);
      }
    }
    return nodes;
  }

  /** Both what is in view and the reading order go by it, and the app is asked once. */
  private placeOf(object: Accessible): Promise<Rect<"window"> | undefined> {
    const { key } = object;
    if (!this.places.has(key)) this.places.set(key, object.extents(this.deadline));
    return this.places.get(key)!;
  }

  private cut(node: UiNode): void {
    node.cut = true;
    this.complete = false;
  }

  private async build(object: Accessible, facts: Facts, position: Position, isRoot: boolean): Promise<Visit> {
    const { quirks } = object.app;
    const { parent, cell } = position;
    const inCombo = parent?.role === ROLE.COMBO_BOX || parent?.parent?.role === ROLE.COMBO_BOX;
    const role = roleWithin(parent, facts.role, roleOf(facts, quirks, inCombo));
    const states = statesOf(facts, role);
    if (cell?.alone) states.add("item");
    if (quirks.pagedViewers && facts.role === ROLE.DOCUMENT_FRAME) states.add("text");
    // GTK 4 calls a list view's row selectable only while it is selected.
    if (quirks.rawWidgets && role === "row" && parent?.role === ROLE.LIST) states.add("selectable");
    if (position.view.disabled && role !== "group") states.add("disabled");
    if (quirks.namedByChoice && role === "tab" && states.delete("focused")) states.add("selected");
    const index = isSwingTreeItem(parent, facts.role)
      ? await object.get<number>("Accessible.GetIndexInParent", "i", this.deadline)
      : -1;
    const branch = index < 0 ? undefined : { index, name: facts.name };
    const element = new Element(this.provider, object, facts.role, parent, cell, undefined, branch);
    element.interfaces = facts.interfaces;
    const name = parent ? cleanName(ownName(facts, quirks), role, quirks) : facts.name;
    const node: UiNode = { handle: element, role, name, states, children: [] };
    const descends = hasContent(facts, node);
    // A window that is minimized may call nothing in it SHOWING.
    const unshown = !parent && !hasState(facts.states, STATE.SHOWING);
    let view = unshown ? { ...position.view, byBounds: true } : position.view;
    if (view.fillsPanel && byStates(facts, view) === "offscreen") view = { ...view, unplaced: true };
    let visibility = parent ? byStates(facts, view) : "shown";
    let { place } = position;
    try {
      if (view.byBounds && visibility === "shown") {
        const inStack = quirks.rawWidgets && parent !== undefined && facts.parentPath !== parent.accessible.path;
        if ((descends && clipsContent(facts.role)) || view.overflows || inStack || role === "scrollbar") {
          place ??= await this.placeOf(object);
        }
        if (parent) visibility = byBounds(view, facts.role, place);
        const drawn = visibility !== "shown" || !place ||
          (inStack
            ? await isDrawn(object, place, this.deadline)
            : !quirks.showsOnlyPainted || role !== "scrollarea" || await isSelectedPage(object, this.deadline));
        if (!drawn) visibility = "hidden";
      }
      // GTK 3 calls every cell of a tree view SHOWING, and gives no place to those that are scrolled away.
      if (cell && !cell.fleeting && quirks.bridge && !view.byBounds && visibility === "shown") {
        if (!await this.placeOf(object)) visibility = "offscreen";
      }
      if (quirks.twinMenuBar && facts.role === ROLE.MENU_BAR && !isRoot) {
        if ((await this.placeOf(object))?.height === 0) return "gone";
      }
      if (visibility !== "shown") {
        if (this.visibleOnly && !isRoot) return visibility;
        states.add(visibility);
      }
      const closed = quirks.web && role === "combobox" && !states.has("expanded");
      const within = viewWithin(view, facts.role, closed ? "hidden" : visibility, place, quirks.web);
      within.fillsPanel = quirks.unscrolledPanels && facts.role === ROLE.PANEL && facts.childCount === 1;
      within.disabled = view.disabled || (quirks.rawWidgets && !hasState(facts.states, STATE.SENSITIVE));
      await Promise.all([
        complete(node, facts, states, this.deadline),
        descends
          ? isRoot && this.options.items
            ? this.descendInto(this.options.items, node, facts, within)
            : this.descend(node, facts, within, position.census)
          : this.options.extent !== "node" && weaveText(node, facts, [], this.deadline),
      ]);
    } catch (thrown) {
      if (!hasCode(thrown, "TIMEOUT")) throw thrown;
      this.cut(node);
    }
    return node;
  }

  private async descend(node: UiNode, facts: Facts, view: View, census?: Census): Promise<void> {
    const parent = elementOf(node);
    if (this.options.extent === "node") {
      // Its name, its choice and whether it opens a popup must come out as they do in a whole tree.
      const { web, rawWidgets } = parent.quirks;
      if (web || !(CAPTIONED.has(node.role) || node.role === "combobox") || (node.name && !rawWidgets)) return;
      await new Walk(this.provider, { extent: "all", maxNodes: 64 }, this.deadline).descend(node, facts, view);
      Object.assign(node, { children: [], cut: undefined, omitted: undefined });
      return;
    }
    const manages = hasState(facts.states, STATE.MANAGES_DESCENDANTS);
    const size = manages ? await tableSize(parent.accessible, this.deadline) : undefined;
    if (size) return await readRows(this, node, size, view);
    const objects = await childrenToVisit(node, facts, { view, census, visibleOnly: this.visibleOnly }, this.deadline);
    await this.visitChildren(node, facts, objects, view, census);
    await orderChildren(node, (child) => this.placeOf(child));
    await weaveText(node, facts, objects, this.deadline);
    absorbCaption(node);
  }

  /** Reads only these of its entries. */
  private async descendInto({ offset, limit }: Span, node: UiNode, facts: Facts, view: View): Promise<void> {
    const { accessible: object } = elementOf(node);
    const size = await tableSize(object, this.deadline);
    if (size && hasState(facts.states, STATE.MANAGES_DESCENDANTS)) {
      this.totalItems = size.rows;
      return await readRows(this, node, size, view, { offset, limit });
    }
    this.totalItems = facts.childCount ?? await object.property<number>("Accessible.ChildCount", this.deadline);
    const objects = await childrenAt(object, offset, Math.min(limit, this.totalItems - offset), this.deadline);
    await this.visitChildren(node, facts, objects, view);
  }

  private async visitChildren(
    node: UiNode,
    facts: Facts,
    objects: readonly Accessible[],
    view: View,
    census?: Census,
  ): Promise<void> {
    const parent = elementOf(node);
    const granted = objects.slice(0, this.reserve(node, objects.length));
    const { bridge, web, rawWidgets } = parent.quirks;
    // What an app has put away, such as its menus, is most of its tree.
    const oneOfMany = bridge && (web ? view.scrolls : !this.visibleOnly) &&
      (facts.childCount ?? 0) >= MANY_CHILDREN[web ? "web" : "native"];
    const position = { parent, view: { ...view, crowded: objects.length > FEW_CHILDREN }, census, oneOfMany };
    const visits = await mapPooled(granted, SIBLINGS_AT_ONCE, (child) => this.visit(child, position));
    node.children = this.gather(node, visits);
    if (rawWidgets) markMissingRows(node, facts, visits.includes("hidden"));
  }
}

/** Qt calls a plain widget that is a window a filler, and a tree's items cells. */
function roleWithin(parent: Element | undefined, native: number, role: Role): Role {
  if (native === ROLE.TABLE_CELL && parent?.role === ROLE.TREE) return "treeitem";
  if (isSwingTreeItem(parent, native)) return "treeitem";
  // GTK 3 gives the widget inside a file dialog the dialog's role.
  if (role === "dialog" && parent && native === ROLE.FILE_CHOOSER) return "group";
  if (role === "window" || role === "group") return parent ? "group" : "window";
  return role;
}

/** Swing gives a tree's item the role of the label that draws it, and nests its children in it. */
function isSwingTreeItem(parent: Element | undefined, native: number): boolean {
  if (native !== ROLE.LABEL || !parent || parent.quirks.web) return false;
  return parent.role === ROLE.TREE || isSwingTreeItem(parent.parent, parent.role);
}

function hasContent({ role, childCount }: Facts, node: UiNode): boolean {
  if (LEAVES.has(role) || childCount === 0) return false;
  if (role === ROLE.LABEL && node.role === "treeitem") return node.states.has("expanded");
  if (childCount === undefined) return !CHILDLESS.has(role);
  const { web, rawWidgets } = elementOf(node).quirks;
  if (node.name === "" || node.states.has("expandable")) return true;
  if (web) return node.role !== "button" || node.states.has("haspopup");
  return !rawWidgets || (node.role !== "checkbox" && node.role !== "radiobutton");
}
