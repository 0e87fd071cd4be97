import type { Describer } from "./describe.ts";
import type { Dom } from "./dom.ts";
import type { Names } from "./names.ts";
import type { Box, Look, PackedTree, PageNode, PageRead, PageReadRequest } from "./types.ts";

export interface Reader {
  read(request: PageReadRequest): PageRead;
}

/** What an element's ancestors decide about it. */
interface Place {
  parent: PageNode;
  /** What is in view for content in the flow, and for absolutely positioned content. */
  clip: Box;
  absoluteClip: Box;
  /** The parent is named by this text, which is therefore not listed again. */
  named: boolean;
}

export function createReader(
  dom: Dom,
  names: Names,
  describer: Describer,
  pack: (root: PageNode) => PackedTree,
): Reader {
  /** A sentence that inline markup splits up is one node, known by its first piece. */
  const runs = new WeakMap<Node, Node[]>();
  const unread = new Set(["script", "style", "noscript", "template", "head", "datalist"]);

  const overlaps = ([x, y, width, height]: Box, clip: Box): boolean =>
    x < clip[0] + clip[2] && y < clip[1] + clip[3] && x + Math.max(width, 1) > clip[0] &&
    y + Math.max(height, 1) > clip[1];

  function narrowed(clip: Box, [left, top, width, height]: Box): Box {
    const [x, y] = [Math.max(clip[0], left), Math.max(clip[1], top)];
    const size = [Math.min(clip[0] + clip[2], left + width) - x, Math.min(clip[1] + clip[3], top + height) - y];
    return size[0]! > 0 && size[1]! > 0 ? [x, y, size[0]!, size[1]!] : [-1e9, -1e9, 0, 0];
  }

  /** Whether the element or anything in it lies there. Boxes are far cheaper to ask for than styles and names. */
  function reaches(element: Element, area: Box): boolean {
    const { x, y, width, height } = element.getBoundingClientRect();
    if ((width > 0 || height > 0) && overlaps([x, y, width, height], area)) return true;
    for (let child = (dom.shadowOf(element) ?? element).firstElementChild; child; child = child.nextElementSibling) {
      if (reaches(child, area)) return true;
    }
    return element instanceof HTMLSlotElement && element.assignedElements().some((child) => reaches(child, area));
  }

  function textNode(run: Node[], name: string): PageNode {
    return { id: dom.idOf(run[0]!), role: "statictext", name, box: dom.boxOf(run) };
  }

  const wordsOf = (run: Node[]): string => names.tidy(run.map((piece) => piece.nodeValue).join(""));

  function read({ root: rootId, extent, maxNodes, budgetMs, clip: outerClip }: PageReadRequest): PageRead {
    const endsAt = performance.now() + budgetMs;
    const whole: Box = [0, 0, innerWidth, innerHeight];
    const viewport = outerClip ? narrowed(whole, outerClip) : whole;
    const sealed: number[] = [];
    let count = 1;
    let complete = true;
    let run: Node[] = [];

    function add(node: PageNode, { parent }: Place): void {
      (parent.children ??= []).push(node);
      count++;
    }

    function omit({ parent }: Place): void {
      parent.omitted = (parent.omitted ?? 0) + 1;
    }

    function mark(node: PageNode, state: "hidden" | "offscreen"): void {
      (node.states ??= []).push(state);
    }

    function endRun(place: Place): void {
      if (run.length === 0) return;
      const pieces = run;
      run = [];
      const name = wordsOf(pieces);
      if (!name) return;
      runs.set(pieces[0]!, pieces);
      const node = textNode(pieces, name);
      if (!overlaps(node.box, place.clip)) {
        if (extent === "visible") return omit(place);
        mark(node, "offscreen");
      }
      add(node, place);
    }

    /** Where nothing clips, an element's position makes no difference and is not asked for. */
    function clipAround({ style }: Look, { clip, absoluteClip }: Place): Box {
      if (clip === viewport && absoluteClip === viewport) return viewport;
      const { position } = style;
      return position === "fixed" ? viewport : position === "absolute" ? absoluteClip : clip;
    }

    function inside(element: Element, look: Look, place: Place, around: Box = clipAround(look, place)): Place {
      // The body's overflow applies to the viewport, and not to its own box.
      const clips = look.overflow !== "visible" && element !== document.body && element !== document.documentElement;
      const clip = clips ? narrowed(around, dom.boxOf([element])) : around;
      if (clip === place.clip && clip === place.absoluteClip) return place;
      return { ...place, clip, absoluteClip: look.style.position === "static" ? place.absoluteClip : clip };
    }

    function visitChildren(element: Element, look: Look, place: Place): void {
      const folded = element instanceof HTMLDetailsElement && !element.open;
      const showsText = !place.named && !folded && look.visible;
      if (!showsText && dom.holdsOnlyText(element)) return;
      if (look.contains && look.style.contentVisibility === "hidden") return;
      for (const child of dom.childrenOf(element)) {
        if (count >= maxNodes || (count % 64 === 0 && performance.now() > endsAt)) complete = false;
        if (!complete) return void (place.parent.cut = true);
        if (child.nodeType === Node.TEXT_NODE) {
          if (!showsText || (run.length === 0 && !child.nodeValue!.trim())) continue;
          // One range cannot span two shadow trees.
          if (run.length > 0 && run[0]!.getRootNode() !== child.getRootNode()) endRun(place);
          run.push(child);
        } else if (child.nodeType === Node.ELEMENT_NODE && (!folded || (child as Element).localName === "summary")) {
          visit(child as Element, place);
        }
      }
    }

    function visitOptions(select: HTMLSelectElement, place: Place): void {
      if (extent !== "all") return;
      for (const option of select.options) {
        const { node } = describer.describe(option, dom.lookOf(option))!;
        mark(node, "hidden");
        add(node, place);
      }
    }

    function visitContent(element: Element, look: Look, place: Place): void {
      if (element instanceof HTMLSelectElement && place.parent.role === "combobox") visitOptions(element, place);
      else visitChildren(element, look, place);
      endRun(place);
    }

    function visit(element: Element, place: Place): void {
      if (unread.has(element.localName) || element.getAttribute("aria-hidden") === "true") return;
      if (element.hasAttribute("inert")) return;
      if (element.localName === "br") return endRun(place);
      if (extent === "visible" && !reaches(element, viewport)) {
        const [, , width, height] = dom.boxOf([element]);
        if (width > 0 && height > 0) return omit(place);
      }
      const look = dom.lookOf(element);
      const { display } = look;
      if (display === "none") return;
      if (dom.maybeSealed(element)) sealed.push(dom.idOf(element));
      const described = look.visible ? describer.describe(element, look) : undefined;
      if (!described) {
        const flows = (display === "inline" || display === "contents") && element.localName !== "label";
        if (!flows) endRun(place);
        const within = inside(element, look, place);
        visitChildren(element, look, within);
        if (!flows) endRun(within);
        return;
      }
      endRun(place);
      const { node, content } = described;
      const own = clipAround(look, place);
      if (content !== "opaque") {
        const { clip, absoluteClip } = inside(element, look, place, own);
        visitContent(element, look, { parent: node, clip, absoluteClip, named: content === "named" });
      }
      // An element that clips its content to nothing is still there, as a checkbox behind a styled label is.
      if (!overlaps(node.box, own)) {
        if (extent === "visible" && !node.children) return omit(place);
        if (extent !== "visible") mark(node, "offscreen");
      }
      if (node.role !== "image" || !place.named || node.actions) add(node, place);
    }

    function placeOf(element: Element | null, parent: PageNode): Place {
      if (!element) return { parent, clip: viewport, absoluteClip: viewport, named: false };
      return inside(element, dom.lookOf(element), placeOf(dom.parentOf(element), parent));
    }

    function readDocument(): PageNode {
      const node: PageNode = {
        id: dom.idOf(document),
        role: "webarea",
        name: document.title,
        box: whole,
        url: location.href,
        states: document.readyState === "loading" ? ["text", "busy"] : ["text"],
        actions: ["Scroll"],
      };
      // A modal dialog makes everything else inert.
      const focused = dom.focused();
      const top = focused?.closest("dialog:modal") ?? [...document.querySelectorAll("dialog:modal")].pop() ??
        document.documentElement;
      if (extent !== "node" && top) visit(top, placeOf(null, node));
      return node;
    }

    function readNode(target: Node): PageNode {
      const element = dom.elementOf(dom.idOf(target));
      const look = dom.lookOf(element);
      const pieces = (runs.get(target) ?? [target]).filter((piece) => piece.isConnected);
      const { node, content } = target !== element
        ? { node: textNode(pieces, wordsOf(pieces)), content: "opaque" }
        : describer.describe(element, look) ??
          { node: { id: rootId!, role: "group", name: "", box: dom.boxOf([element]) } as PageNode, content: "listed" };
      const place = placeOf(element, node);
      const own = look.style.position === "static" || look.style.position === "relative"
        ? placeOf(dom.parentOf(target), node).clip
        : viewport;
      if (look.display !== "contents" && !element.checkVisibility({ visibilityProperty: true })) mark(node, "hidden");
      else if (!overlaps(node.box, own)) mark(node, "offscreen");
      if (extent !== "node" && content !== "opaque") {
        visitContent(element, look, { ...place, named: content === "named" });
      }
      return node;
    }

    const target = rootId === undefined ? document : dom.nodeOf(rootId);
    const root = target === document ? readDocument() : readNode(target);
    return { ...pack(root), count, complete, sealed };
  }

  return { read: (request) => dom.still(() => read(request)) };
}
