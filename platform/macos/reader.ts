import { elementGone, hasCode, ignoring } from "../errors.ts";
import { type Handle, releaseTree, type UiNode } from "../node.ts";
import type { ReadOptions, TreeRead } from "../tree.ts";
import type { Session } from "./ax/session.ts";
import type { Attributes, Element } from "./ax/values.ts";
import { describe, inside, NODE_ATTRIBUTES, type NodeFacts, type Surroundings } from "./nodes.ts";
import { COLLECTIONS } from "./roles.ts";

/** A longer collection gives only its entries in view, even to a read of everything: asking builds each row's views. */
const MAX_LISTED_ENTRIES = 300;
const MAX_ANCESTORS = 200;
/** How many nodes wait in an app's queue at once, so that another call about that app gets its turn. */
const BATCH = 64;

const WITH_CHILDREN = [...NODE_ATTRIBUTES, "AXChildren"];
const ANCESTOR_ATTRIBUTES = ["AXRole", "AXSubrole", "AXPosition", "AXSize", "AXSelected", "AXParent"];

export interface Ancestor {
  element: Element;
  attributes: Attributes;
  role: string;
}

/** The element and what encloses it, innermost first, up to its window or menu bar. */
export async function lineage(session: Session, start: Element): Promise<Ancestor[]> {
  const chain: Ancestor[] = [];
  for (let element: Element | undefined = start; element && chain.length < MAX_ANCESTORS;) {
    const attributes: Attributes = await session.get(element, ANCESTOR_ATTRIBUTES);
    const role = attributes.string("AXRole") ?? "";
    chain.push({ element, attributes, role });
    element = ["AXWindow", "AXMenuBar", "AXApplication"].includes(role) ? undefined : attributes.element("AXParent");
  }
  return chain;
}

export async function surroundingsOf(session: Session, element: Element, terminal: boolean): Promise<Surroundings> {
  const [self, ...ancestors] = await lineage(session, element);
  // A view that was taken out of its window answers for as long as the app keeps it.
  if (ancestors.length === 0 && !["AXWindow", "AXMenuBar", "AXApplication", "AXMenu"].includes(self!.role)) {
    throw elementGone("it is no longer in a window");
  }
  const outermost: Surroundings = { hidden: false, terminal };
  return ancestors.reduceRight((around, { attributes }) => inside(attributes, around), outermost);
}

interface Pending {
  element: Element;
  around: Surroundings;
  parent?: UiNode;
}

interface Visit {
  facts: NodeFacts;
  children: Element[];
  within: Surroundings;
}

/** Reads one subtree breadth first, with several messages in flight and, for most nodes, one round trip. */
export class Reader {
  readonly #seen = new Set<Handle>();

  constructor(
    private readonly session: Session,
    private readonly options: Pick<ReadOptions, "extent" | "maxNodes">,
    private readonly adopt: (element: Element) => Handle,
  ) {}

  /** `grafts` become further children of the root. */
  async read(element: Element, around: Surroundings, grafts: readonly Element[] = []): Promise<TreeRead> {
    const first = await this.#visit({ element, around });
    const root: UiNode = { ...first.facts, handle: this.adopt(element), children: [] };
    if (this.options.extent === "node") return { root, complete: true };
    this.#seen.add(root.handle);
    const queue = [...first.children, ...grafts].map((element) => ({ element, around: first.within, parent: root }));
    try {
      return { root, complete: await this.#drain(queue) };
    } catch (thrown) {
      releaseTree(root);
      throw thrown;
    }
  }

  async #drain(queue: Pending[]): Promise<boolean> {
    let complete = true;
    for (let next = 0; next < queue.length;) {
      const room = this.session.deadline.expired ? 0 : Math.min(BATCH, this.options.maxNodes - this.#seen.size);
      if (room <= 0) {
        for (const { parent } of queue.slice(next)) parent!.cut = true;
        return false;
      }
      const batch = queue.slice(next, next + room);
      next += batch.length;
      const visits = await Promise.allSettled(batch.map((pending) => this.#visit(pending)));
      for (const [index, visit] of visits.entries()) {
        const pending = batch[index]!;
        if (visit.status === "fulfilled") this.#attach(pending, visit.value, queue);
        else if (hasCode(visit.reason, "TIMEOUT", "APP_UNRESPONSIVE")) [pending.parent!.cut, complete] = [true, false];
        else if (!hasCode(visit.reason, "STALE_REF")) throw visit.reason;
      }
    }
    return complete;
  }

  #attach({ element, parent }: Pending, { facts, children, within }: Visit, queue: Pending[]): void {
    // A table's columns hold its cells a second time.
    if (facts.role === "column") return;
    if (this.options.extent === "visible") {
      if (facts.states.has("hidden")) return;
      if (facts.states.has("offscreen")) return void (parent!.omitted = (parent!.omitted ?? 0) + 1);
    }
    const handle = this.adopt(element);
    // Some apps list an element under two parents, or under itself.
    if (this.#seen.has(handle)) return handle.provider.release(handle);
    this.#seen.add(handle);
    const node: UiNode = { ...facts, handle, children: [] };
    parent!.children.push(node);
    for (const child of children) queue.push({ element: child, around: within, parent: node });
  }

  async #visit({ element, around, parent }: Pending): Promise<Visit> {
    const { session } = this;
    // A big table is always a scroll area's content, so there the role is learnt before the children are asked for.
    const wary = !parent || around.parentRole === "AXScrollArea";
    const attributes = await session.get(element, wary ? NODE_ATTRIBUTES : WITH_CHILDREN);
    const facts = describe(attributes, around);
    const role = attributes.string("AXRole") ?? "";
    if (!facts.name) facts.name = await this.#label(attributes);
    if (facts.role === "textfield" || role === "AXComboBox") {
      const editable = facts.states.has("terminal") || await session.isSettable(element, "AXValue");
      if (editable) facts.states.add("editable");
      else if (!facts.states.has("disabled")) facts.states.add("readonly");
    }
    let children = attributes.elements("AXChildren");
    if (wary && this.options.extent !== "node") children = await this.#children(element, role, facts);
    if (role === "AXMenuItem" && children.length > 0) facts.states.add("haspopup");
    // A secure field's text can surface in its children.
    return { facts, children: facts.states.has("secure") ? [] : children, within: inside(attributes, around) };
  }

  async #label(attributes: Attributes): Promise<string> {
    const label = attributes.element("AXTitleUIElement");
    const text = label && await this.session.get(label, ["AXRole", "AXValue", "AXTitle"]).catch(ignoring("STALE_REF"));
    return (text?.string("AXRole") === "AXStaticText" && text.string("AXValue")) || text?.string("AXTitle") || "";
  }

  async #children(element: Element, role: string, facts: NodeFacts): Promise<Element[]> {
    const { session } = this;
    const collection = COLLECTIONS.get(role);
    const total = collection && await session.count(element, collection.all);
    if (!collection || !total) return await session.follow(element, "AXChildren");
    const shown = await session.get(element, ["AXHeader", collection.visible]);
    const onlyShown = shown.has(collection.visible) &&
      (this.options.extent === "visible" || total > MAX_LISTED_ENTRIES);
    const entries = onlyShown
      ? shown.elements(collection.visible)
      : await session.slice(element, collection.all, 0, Math.min(total, MAX_LISTED_ENTRIES));
    if (total > entries.length) facts.omitted = total - entries.length;
    return [...shown.elements("AXHeader"), ...entries];
  }
}

export interface Found {
  element: Element;
  attributes: Attributes;
}

/** Those below `root` that `matches` accepts, shallowest first, without looking inside a match. It makes no handles. */
export async function search(
  session: Session,
  root: Element,
  names: readonly string[],
  matches: (attributes: Attributes) => boolean,
  maxNodes = 3000,
): Promise<Found[]> {
  const found: Found[] = [];
  const wanted = [...names, "AXChildren"];
  let level = await session.follow(root, "AXChildren");
  for (let budget = maxNodes; level.length > 0 && budget > 0;) {
    const elements = level.slice(0, budget);
    budget -= elements.length;
    const replies = await Promise.all(elements.map((it) => session.get(it, wanted).catch(ignoring("STALE_REF"))));
    level = replies.flatMap((attributes, index) => {
      if (!attributes || !matches(attributes)) return attributes?.elements("AXChildren") ?? [];
      found.push({ element: elements[index]!, attributes });
      return [];
    });
  }
  return found;
}
