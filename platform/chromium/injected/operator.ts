import type { TextPage } from "../../tree.ts";
import type { Describer } from "./describe.ts";
import type { Dom } from "./dom.ts";
import type { Names } from "./names.ts";
import type { Roles } from "./roles.ts";
import type { Aim, Box, Control, Viewport } from "./types.ts";

/** What the page's side does for an action. Elements are named by id, and text offsets count code points. */
export interface Operator {
  viewport(): Viewport;
  httpStatus(): number | undefined;
  control(id: number): Control;
  takesSeveral(id: number): boolean;
  frameBox(id: number): Box;
  /** Scrolls the element into view if need be, and finds a point at which a click reaches it. */
  aim(id: number): Aim;
  /** What covers a frame's element at a point of this frame, if anything does. */
  cover(id: number, x: number, y: number): Aim | undefined;
  /** The key that presses the element, where the browser itself turns that key into a click. */
  keyFor(id: number): "space" | "return" | undefined;
  /** The events of a click, made by script and so not trusted. */
  activate(id: number): void;
  /** False when the element did not take the focus. */
  focus(id: number): boolean;
  /** Focuses the element and selects this range, or all of its text. */
  selectText(id: number, range?: { start: number; end: number }): boolean;
  text(id: number, offset: number, limit: number): TextPage | undefined;
  /** Whether a slider, date or colour input takes this value. */
  accepts(id: number, value: string): boolean;
  assign(id: number, value: string): void;
  options(id: number): { id: number; name: string }[];
  choose(optionId: number): void;
  scroll(id: number, left: number, top: number): void;
  reveal(id: number): void;
}

export function createOperator(dom: Dom, roles: Roles, names: Names, describer: Describer): Operator {
  const length = (text: string): number => [...text].length;
  const units = (text: string, codePoints: number): number => [...text].slice(0, codePoints).join("").length;
  const isField = (element: Element): element is HTMLInputElement => element.matches("input, textarea");

  function coveredBy(hit: Element): Aim {
    const name = names.given(hit) || names.fromContent(hit).slice(0, 80);
    return { kind: "covered", role: roles.neutral(roles.ariaRole(hit)) ?? "group", name };
  }

  function aimNow(id: number): Aim {
    const [node, element] = [dom.nodeOf(id), dom.elementOf(id)];
    const range = document.createRange();
    range.selectNodeContents(node);
    const painted = [node === element ? element : range, ...(element as HTMLInputElement).labels ?? []];
    let aim: Aim = { kind: "unpainted" };
    for (const rect of painted.flatMap((part) => [...part.getClientRects()])) {
      const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
      const [width, height] = [Math.min(rect.right, innerWidth) - left, Math.min(rect.bottom, innerHeight) - top];
      if (width < 2 || height < 2) continue;
      for (const [across, down] of [[.5, .5], [.15, .5], [.85, .5], [.5, .15], [.5, .85]] as const) {
        const [x, y] = [left + width * across, top + height * down];
        const hit = dom.at(x, y);
        // A control inside the element, such as a row's Delete button, would take the click for itself.
        const control = hit?.closest("a[href], button, input, select, textarea, [role=button], [role=link]");
        const diverted = control && control !== element && dom.encloses(element, control) &&
          names.fromContent(control) !== names.fromContent(element);
        if (dom.passesTo(element, hit) && !diverted) return { kind: "point", x, y };
        if (hit && aim.kind === "unpainted") aim = coveredBy(diverted ? control : hit);
      }
    }
    return aim;
  }

  function reveal(id: number): void {
    dom.elementOf(id).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }

  /** A field that was never entered has its caret at the start, though a person's click would put it at the end. */
  function unentered(element: HTMLElement): boolean {
    if (dom.focused() === element) return false;
    return isField(element) ? !element.selectionEnd : roles.isEditingHost(element);
  }

  function focus(id: number): boolean {
    const element = dom.elementOf(id);
    const toEnd = unentered(element) && /line/.test(describer.controlOf(element));
    element.focus();
    if (!dom.encloses(element, dom.focused())) return false;
    if (toEnd) getSelection()!.modify("move", "forward", "documentboundary");
    return true;
  }

  function pointIn(element: Element, offset: number): [Node, number] {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (offset <= length(node.nodeValue!)) return [node, units(node.nodeValue!, offset)];
      offset -= length(node.nodeValue!);
    }
    return [element, element.childNodes.length];
  }

  function announce(element: Element): void {
    element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
  }

  return {
    viewport: () => ({ width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio }),
    httpStatus: () =>
      (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined)?.responseStatus ||
      undefined,
    control: (id) => describer.controlOf(dom.elementOf(id)),
    takesSeveral: (id) => dom.elementOf(id).hasAttribute("multiple"),
    frameBox: (id) => dom.contentBox(dom.elementOf(id)),
    aim(id) {
      const aim = aimNow(id);
      if (aim.kind === "point") return aim;
      reveal(id);
      return aimNow(id);
    },
    cover(id, x, y) {
      const hit = dom.at(x, y);
      return hit === dom.nodeOf(id) ? undefined : hit ? coveredBy(hit) : { kind: "unpainted" };
    },
    keyFor(id) {
      const element = dom.elementOf(id);
      const pressed =
        "button, summary, input:is([type=checkbox], [type=radio], [type=button], [type=submit], [type=reset])";
      if (element.hasAttribute("role") || element.closest("[contenteditable]")) return undefined;
      return element.matches("a[href]") ? "return" : element.matches(pressed) ? "space" : undefined;
    },
    activate(id) {
      const aim = aimNow(id);
      const [clientX, clientY] = aim.kind === "point" ? [aim.x, aim.y] : [0, 0];
      const target = (aim.kind === "point" ? dom.at(clientX, clientY) : null) ?? dom.elementOf(id);
      const common = { bubbles: true, cancelable: true, composed: true, view: self, detail: 1, clientX, clientY };
      const pointer = { ...common, pointerId: 1, pointerType: "mouse", isPrimary: true };
      target.dispatchEvent(new PointerEvent("pointerdown", { ...pointer, buttons: 1 }));
      if (target.dispatchEvent(new MouseEvent("mousedown", { ...common, buttons: 1 })) && target.isConnected) focus(id);
      target.dispatchEvent(new PointerEvent("pointerup", pointer));
      target.dispatchEvent(new MouseEvent("mouseup", common));
      target.dispatchEvent(new PointerEvent("click", pointer));
    },
    focus,
    selectText(id, range) {
      const element = dom.elementOf(id);
      if (!focus(id) && describer.controlOf(element) !== "other") return false;
      if (isField(element)) {
        if (range) element.setSelectionRange(units(element.value, range.start), units(element.value, range.end));
        else element.select();
      } else if (range) {
        // Offsets count rendered text, whose line breaks and collapsed spaces are not those of the text nodes.
        const rendered = [...element.innerText];
        const own = [...element.textContent!];
        const inOwn = (offset: number): number => {
          let marks = rendered.slice(0, offset).filter((character) => character.trim()).length;
          let index = 0;
          for (; marks > 0 && index < own.length; index++) if (own[index]!.trim()) marks--;
          if (!rendered[offset - 1]?.trim()) { while (own[index]?.trim() === "") index++; }
          return index;
        };
        getSelection()!.setBaseAndExtent(
          ...pointIn(element, inOwn(range.start)),
          ...pointIn(element, inOwn(range.end)),
        );
      } else getSelection()!.selectAllChildren(element);
      return true;
    },
    text(id, offset, limit) {
      const element = dom.elementOf(id);
      if (roles.isSecret(element)) return undefined;
      const whole = describer.textOf(element) ?? element.innerText ?? "";
      const characters = [...whole];
      const page: TextPage = { text: characters.slice(offset, offset + limit).join(""), total: characters.length };
      if (unentered(element)) page.caret = page.total;
      else if (isField(element) && element.selectionStart !== null) {
        const [start, end] = [element.selectionStart, element.selectionEnd!].map((at) => length(whole.slice(0, at)));
        page.caret = end;
        if (start !== end) page.selection = { start: start!, end: end! };
      }
      return page;
    },
    accepts(id, value) {
      const copy = dom.elementOf(id).cloneNode() as HTMLInputElement;
      copy.value = value;
      return copy.type === "range" ? copy.valueAsNumber === parseFloat(value) : copy.value === value.toLowerCase() ||
        copy.value === value;
    },
    assign(id, value) {
      const input = dom.elementOf(id) as HTMLInputElement;
      input.value = value;
      announce(input);
    },
    options(id) {
      const element = dom.elementOf(id);
      const lists = [element, ...dom.related(element, "aria-controls"), ...dom.related(element, "aria-owns")];
      return lists.flatMap((list) => [...list.querySelectorAll("option, [role=option], [role=tab], [role=radio]")])
        .filter((option) => option.localName === "option" || option.checkVisibility())
        .filter((option) => !option.matches(":disabled, [aria-disabled=true]"))
        .map((option) => ({ id: dom.idOf(option), name: names.given(option) || names.fromContent(option) }));
    },
    choose(optionId) {
      const option = dom.elementOf(optionId) as HTMLOptionElement;
      option.selected = true;
      announce(option.closest("select")!);
    },
    scroll(id, left, top) {
      let element: Element | null = dom.elementOf(id);
      const page = document.scrollingElement ?? document.documentElement;
      // Many apps leave the document still and scroll a pane in its middle.
      if (dom.nodeOf(id) === document && page.scrollHeight <= innerHeight && page.scrollWidth <= innerWidth) {
        element = dom.at(innerWidth / 2, innerHeight / 2);
      }
      while (element && !describer.scrolls(element, dom.lookOf(element))) element = dom.parentOf(element);
      const bodyScrolls = page.scrollHeight <= innerHeight && document.body.scrollHeight > document.body.clientHeight;
      (element ?? (bodyScrolls ? document.body : page)).scrollBy({ left, top, behavior: "instant" });
    },
    reveal,
  };
}
