import type { Role } from "../../roles.ts";
import type { Dom } from "./dom.ts";

export interface Roles {
  /** The ARIA role that the author gave or HTML implies. Empty for a plain wrapper. */
  ariaRole(element: Element): string;
  neutral(ariaRole: string): Role | undefined;
  /** Whether the text inside is the element's name. */
  namedByContent(ariaRole: string): boolean;
  isEditingHost(element: Element): boolean;
  /** A field stays secret once it was seen to be, so that a "show password" button reveals nothing. */
  isSecret(element: Element): boolean;
}

export function createRoles(dom: Dom): Roles {
  const table = <Value extends string>(entries: Record<string, Value>): Map<string, Value> =>
    new Map(Object.entries(entries));
  // deno-fmt-ignore
  const byTag = table({
    article: "article", aside: "complementary", audio: "group", button: "button", canvas: "img", dd: "definition",
    details: "group", dialog: "dialog", dt: "term", fieldset: "group", figure: "figure", form: "form", frame: "iframe",
    h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading", hr: "separator",
    iframe: "iframe", li: "listitem", main: "main", math: "math", menu: "list", meter: "meter", nav: "navigation",
    ol: "list", optgroup: "group", option: "option", output: "status", p: "paragraph", progress: "progressbar",
    search: "search", summary: "summary", table: "table", td: "cell", textarea: "textbox", th: "columnheader",
    tr: "row", ul: "list", video: "group",
  });
  // deno-fmt-ignore
  const byInputType = table({
    button: "button", checkbox: "checkbox", color: "color", date: "date", "datetime-local": "date", file: "button",
    image: "button", month: "date", number: "spinbutton", radio: "radio", range: "slider", reset: "button",
    submit: "button", time: "time-input", week: "date",
  });
  // deno-fmt-ignore
  const neutral = table<Role>({
    application: "group", color: "colorwell", columnheader: "cell", date: "datefield", feed: "list", figure: "group",
    gridcell: "cell", iframe: "group", img: "image", listitem: "group", menubar: "menu", menuitemcheckbox: "menuitem",
    menuitemradio: "menuitem", meter: "levelindicator", radio: "radiobutton", rowheader: "cell", searchbox: "textfield",
    spinbutton: "incrementor", summary: "disclosure", textbox: "textfield", "time-input": "timefield", tree: "outline",
    treegrid: "outline",
  });
  // deno-fmt-ignore
  const spelledAlike: Role[] = [
    "alert", "alertdialog", "article", "banner", "button", "cell", "checkbox", "combobox", "complementary",
    "contentinfo", "definition", "dialog", "document", "form", "grid", "group", "heading", "image", "link", "list",
    "listbox", "log", "main", "marquee", "math", "menu", "menuitem", "navigation", "note", "option", "paragraph",
    "progressbar", "radiogroup", "region", "row", "scrollbar", "search", "separator", "slider", "status", "switch",
    "tab", "table", "tablist", "tabpanel", "term", "timer", "toolbar", "tooltip", "treeitem",
  ];
  for (const role of spelledAlike) neutral.set(role, role);
  // deno-fmt-ignore
  const namedByContent = new Set([
    "button", "cell", "checkbox", "columnheader", "gridcell", "heading", "link", "menuitem", "menuitemcheckbox",
    "menuitemradio", "option", "radio", "rowheader", "summary", "switch", "tab", "tooltip", "treeitem",
  ]);
  const secrets = new WeakSet<Element>();

  function isEditingHost(element: Element): boolean {
    return element.hasAttribute("contenteditable") && (element as HTMLElement).isContentEditable &&
      !element.parentElement?.isContentEditable;
  }

  function impliedRole(element: Element): string {
    switch (element.localName) {
      case "a":
      case "area":
        return element.hasAttribute("href") ? "link" : "";
      case "input":
        return byInputType.get((element as HTMLInputElement).type) ?? "textbox";
      case "select":
        return (element as HTMLSelectElement).multiple || (element as HTMLSelectElement).size > 1
          ? "listbox"
          : "combobox";
      case "img":
        return element.getAttribute("alt") === "" ? "" : "img";
      case "svg":
        return element.querySelector(":scope > title") || element.hasAttribute("aria-label") ? "img" : "";
      case "section":
        return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") ? "region" : "";
      case "header":
      case "footer":
        if (element.closest("article, aside, main, nav, section")) return "";
        return element.localName === "header" ? "banner" : "contentinfo";
      default:
        return isEditingHost(element) ? "textbox" : byTag.get(element.localName) ?? "";
    }
  }

  return {
    ariaRole(element) {
      for (const role of element.getAttribute("role")?.toLowerCase().split(/\s+/) ?? []) {
        if (neutral.has(role)) return role;
        if ((role === "none" || role === "presentation") && (element as HTMLElement).tabIndex < 0) return "";
      }
      return impliedRole(element);
    },
    neutral: (ariaRole) => neutral.get(ariaRole),
    namedByContent: (ariaRole) => namedByContent.has(ariaRole),
    isEditingHost,
    isSecret(element) {
      const secret = element.getAttribute("type")?.toLowerCase() === "password" ||
        /password|one-time-code|cc-number|cc-csc/i.test(element.getAttribute("autocomplete") ?? "") ||
        /disc|circle|square/.test(dom.styleOf(element).getPropertyValue("-webkit-text-security"));
      if (secret) secrets.add(element);
      return secrets.has(element);
    },
  };
}
