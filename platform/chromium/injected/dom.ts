import type { Box, Look } from "./types.ts";

export interface Dom {
  idOf(node: Node): number;
  /** Throws `gone` for a node that has left the document. */
  nodeOf(id: number): Node;
  /** The node, or a text's parent. */
  elementOf(id: number): HTMLElement;
  shadowOf(element: Element): ShadowRoot | undefined;
  /** Records what the protocol found below an element. */
  unseal(id: number, root?: ShadowRoot): void;
  maybeSealed(element: Element): boolean;
  /** Parents and children are those of the flat tree, as it is rendered. */
  childrenOf(element: Element): Node[];
  /** Such an element's `textContent` is all that it renders, and is far cheaper to ask for than its children. */
  holdsOnlyText(element: Element): boolean;
  parentOf(node: Node): Element | null;
  encloses(ancestor: Node, node: Node | null): boolean;
  /** Whether a click on `hit` is a click on the element. */
  passesTo(element: Element, hit: Element | null): boolean;
  /** The elements that an attribute such as `aria-labelledby` names. */
  related(element: Element, attribute: string): Element[];
  labelsOf(element: Element): readonly Element[];
  focused(): Element | null;
  at(x: number, y: number): Element | null;
  boxOf(nodes: readonly Node[]): Box;
  contentBox(element: Element): Box;
  styleOf(element: Element): CSSStyleDeclaration;
  lookOf(element: Element): Look;
  /** Runs `work`, which must leave the page as it is, with styles, labels and the focus asked for only once. */
  still<Result>(work: () => Result): Result;
  /** Resolves at the next sign of a change. */
  nextChange(): Promise<void>;
}

export function createDom(): Dom {
  const ids = new WeakMap<Node, number>();
  const nodes = new Map<number, WeakRef<Node>>();
  const collected = new FinalizationRegistry<number>((id) => nodes.delete(id));
  const unsealed = new WeakMap<Node, ShadowRoot | undefined>();
  /** A computed style is live, and making one costs as much as several questions to it. */
  const styles = new WeakMap<Element, CSSStyleDeclaration>();
  const range = document.createRange();
  let lastId = 0;
  let change: Promise<void> | undefined;
  type Labels = Map<Element | null, Element[]>;
  let known: { looks: Map<Element, Look>; labels: Map<Node, Labels>; focused: Element | null } | undefined;
  const isElement = (node: Node): node is HTMLElement => node.nodeType === Node.ELEMENT_NODE;

  const dom: Dom = {
    idOf(node) {
      let id = ids.get(node);
      if (id === undefined) {
        ids.set(node, id = ++lastId);
        nodes.set(id, new WeakRef(node));
        collected.register(node, id);
      }
      return id;
    },
    nodeOf(id) {
      const node = nodes.get(id)?.deref();
      if (!node?.isConnected) throw "gone";
      return node;
    },
    elementOf(id) {
      const node = dom.nodeOf(id);
      return isElement(node) ? node : (dom.parentOf(node) ?? document.body ?? document.documentElement) as HTMLElement;
    },
    shadowOf: (element) => element.shadowRoot ?? unsealed.get(element),
    unseal: (id, root) => void unsealed.set(dom.nodeOf(id), root),
    maybeSealed(element) {
      const custom = element.localName.includes("-");
      if ((!custom && element.localName !== "div") || element.shadowRoot || unsealed.has(element)) return false;
      // An empty div that is as large as a control has something inside, or is decoration.
      return custom
        ? element.matches(":defined") && !element.firstElementChild
        : !element.hasChildNodes() && element.clientHeight >= 12 && element.clientWidth >= 32;
    },
    childrenOf(element) {
      const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
      if (assigned.length > 0) return assigned;
      const children: Node[] = [];
      for (let child = (dom.shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) {
        children.push(child);
      }
      return children;
    },
    holdsOnlyText: (element) => !element.firstElementChild && !dom.shadowOf(element) && element.localName !== "slot",
    parentOf(node) {
      const parent = (node as Element).assignedSlot ?? node.parentNode;
      return parent instanceof ShadowRoot ? parent.host : parent && isElement(parent) ? parent : null;
    },
    encloses(ancestor, node) {
      while (node && node !== ancestor) node = dom.parentOf(node);
      return node !== null;
    },
    passesTo: (element, hit) => dom.encloses(element, hit) || hit?.closest("label")?.control === element,
    related(element, attribute) {
      const named = element.getAttribute(attribute)?.trim().split(/\s+/);
      return named?.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []) ?? [];
    },
    labelsOf(element) {
      // A control's own `labels` searches the whole page, and does so again after any change to it.
      if (!("labels" in element)) return [];
      const root = element.getRootNode() as Document;
      const labels: Labels = known?.labels.get(root) ??
        Map.groupBy(root.querySelectorAll("label"), ({ control }) => control);
      known?.labels.set(root, labels);
      return labels.get(element) ?? [];
    },
    focused() {
      if (known) return known.focused;
      let element = document.activeElement;
      for (let inner; element && (inner = dom.shadowOf(element)?.activeElement);) element = inner;
      return element;
    },
    at(x, y) {
      let element = document.elementFromPoint(x, y);
      for (let inner; element && (inner = dom.shadowOf(element)?.elementFromPoint(x, y)) && inner !== element;) {
        element = inner;
      }
      return element;
    },
    boxOf(run) {
      const first = run[0]!;
      if (!isElement(first)) {
        range.selectNodeContents(first);
        for (const node of run.slice(1)) if (range.comparePoint(node, 0) >= 0) range.setEndAfter(node);
      }
      const { x, y, width, height } = (isElement(first) ? first : range).getBoundingClientRect();
      return [Math.round(x), Math.round(y), Math.round(width), Math.round(height)];
    },
    contentBox(element) {
      const { x, y } = element.getBoundingClientRect();
      const style = dom.styleOf(element);
      const [left, top] = [parseFloat(style.paddingLeft) || 0, parseFloat(style.paddingTop) || 0];
      const { clientLeft, clientTop, clientWidth, clientHeight } = element;
      return [x + clientLeft + left, y + clientTop + top, clientWidth - left, clientHeight - top];
    },
    styleOf(element) {
      let style = styles.get(element);
      if (!style) styles.set(element, style = getComputedStyle(element));
      return style;
    },
    lookOf(element) {
      let look = known?.looks.get(element);
      if (look) return look;
      const style = dom.styleOf(element);
      // Each property costs a call into the browser, so none is asked for where it has no effect.
      const display = style.getPropertyValue("display");
      const contains = display !== "inline" && display !== "contents" && display !== "table-row";
      const across = contains ? style.getPropertyValue("overflow-x") : "visible";
      look = {
        style,
        display,
        visible: style.getPropertyValue("visibility") === "visible",
        contains,
        overflow: across === "visible" ? across : `${across} ${style.getPropertyValue("overflow-y")}`,
      };
      known?.looks.set(element, look);
      return look;
    },
    still(work) {
      known = { looks: new Map(), labels: new Map(), focused: dom.focused() };
      try {
        return work();
      } finally {
        known = undefined;
      }
    },
    nextChange: () =>
      change ??= new Promise((resolve) => {
        const listening = new AbortController();
        const observer = new MutationObserver(changed);
        function changed(): void {
          observer.disconnect();
          listening.abort();
          // A page that changes without pause must not flood the connection.
          setTimeout(() => resolve(change = undefined), 8);
        }
        observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
        for (const type of ["input", "change", "scroll", "focusin", "toggle", "transitionend"]) {
          addEventListener(type, changed, { capture: true, passive: true, signal: listening.signal });
        }
      }),
  };
  return dom;
}
