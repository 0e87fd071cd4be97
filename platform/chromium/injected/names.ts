import type { Dom } from "./dom.ts";
import type { Roles } from "./roles.ts";

export interface Names {
  /** The name that does not come from the element's own content, in the order of the accessible name computation. */
  given(element: Element): string;
  fromContent(element: Element): string;
  /** A tooltip or placeholder, which names an element that nothing else does. */
  lastResort(element: Element): string;
  description(element: Element): string;
  tidy(text: string): string;
}

export function createNames(dom: Dom, roles: Roles): Names {
  const MAX_NAME = 4096;
  const tidy = (text: string): string => text && text.replace(/\s+/g, " ").trim().slice(0, MAX_NAME);
  const captions = new Map([["fieldset", "legend"], ["table", "caption"], ["figure", "figcaption"], ["svg", "title"]]);
  const mute = new Set(["select", "textarea", "script", "style"]);
  const buttonLabels = new Map([["submit", "Submit"], ["reset", "Reset"], ["button", ""]]);

  function generated(element: Element, pseudo: string): string {
    const strings = getComputedStyle(element, pseudo).content.match(/"(?:[^"\\]|\\.)*"(?=\s*$)/);
    // Icon fonts draw with private-use characters, which say nothing.
    return strings?.[0].slice(1, -1).replace(/\p{Co}/gu, "") ?? "";
  }

  /** The text that `element` contributes to the name of `subject`. A field's value never does. */
  function contribution(element: Element, subject: Element): string {
    if (element === subject || element.getAttribute("aria-hidden") === "true") return "";
    const { display, visible } = dom.lookOf(element);
    if (display === "none" || !visible) return "";
    if (element.localName === "br") return " ";
    if (mute.has(element.localName) || /^(group|menu)$/.test(element.getAttribute("role") ?? "")) return " ";
    const own = ownLabel(element);
    const text = own || content(element, subject);
    return own || (display !== "inline" && display !== "contents") ? ` ${text} ` : text;
  }

  function content(element: Element, subject: Element): string {
    if (element.localName === "textarea" || (roles.isEditingHost(element) && roles.isSecret(element))) return "";
    if (dom.holdsOnlyText(element)) return element.textContent!;
    let text = "";
    for (const child of dom.childrenOf(element)) {
      if (text.length > 4 * MAX_NAME) break;
      if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue;
      else if (child.nodeType === Node.ELEMENT_NODE) text += contribution(child as Element, subject);
    }
    return text;
  }

  function ownLabel(element: Element): string {
    const label = element.getAttribute("aria-label")?.trim();
    if (label) return label;
    if (element instanceof HTMLInputElement && buttonLabels.has(element.type)) {
      return element.value || buttonLabels.get(element.type)!;
    }
    if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
    const caption = captions.get(element.localName);
    return (caption ? element.querySelector(`:scope > ${caption}`)?.textContent : element.getAttribute("alt")) ?? "";
  }

  function textOf(sources: readonly Element[], subject: Element): string {
    if (sources.length === 0) return "";
    return tidy(sources.map((source) => ownLabel(source) || content(source, subject)).join(" "));
  }

  return {
    given: (element) =>
      (element.hasAttributes() &&
        (textOf(dom.related(element, "aria-labelledby"), element) || tidy(element.getAttribute("aria-label") ?? ""))) ||
      textOf(dom.labelsOf(element), element) || tidy(ownLabel(element)),
    fromContent: (element) =>
      tidy(content(element, element)) || tidy(generated(element, "::before") + generated(element, "::after")),
    lastResort: (element) => tidy(element.getAttribute("title") || element.getAttribute("placeholder") || ""),
    description: (element) =>
      textOf(dom.related(element, "aria-describedby"), element) ||
      tidy(element.getAttribute("aria-description") ?? element.getAttribute("title") ?? ""),
    tidy,
  };
}
