/** Roles that always get a ref. */
// deno-fmt-ignore
export const INTERACTIVE_ROLES = [
  "button", "cell", "checkbox", "colorwell", "combobox", "dockitem", "incrementor", "link", "listbox", "menubutton",
  "menuitem", "option", "radiobutton", "slider", "switch", "tab", "textfield", "treeitem",
] as const;

// deno-fmt-ignore
export const OTHER_ROLES = [
  "alert", "alertdialog", "application", "article", "banner", "browser", "column", "complementary", "contentinfo",
  "datefield", "definition", "dialog", "disclosure", "document", "drawer", "form", "grid", "group", "handle", "heading",
  "helptag", "image", "layoutitem", "levelindicator", "list", "log", "main", "marquee", "matte", "math", "menu",
  "navigation", "note", "outline", "paragraph", "popover", "progressbar", "radiogroup", "region", "relevanceindicator",
  "row", "ruler", "rulermarker", "scrollarea", "scrollbar", "search", "separator", "sheet", "splitter", "statictext",
  "status", "table", "tablist", "tabpanel", "term", "timefield", "timer", "toolbar", "tooltip", "webarea", "window",
  "unknown",
] as const;

export type Role = (typeof INTERACTIVE_ROLES)[number] | (typeof OTHER_ROLES)[number];

/** States that results show, in the order that they show them. */
// deno-fmt-ignore
export const STATES = [
  "focused", "disabled", "secure", "expanded", "checked", "selected", "hidden", "busy", "modal", "required",
  "indeterminate", "pressed", "readonly", "offscreen", "invalid", "multiselectable", "haspopup",
] as const;

export type State = (typeof STATES)[number];

/** Facts that the engine decides by, and that results do not show. */
export type Trait =
  /** Takes typed text. */
  | "editable"
  | "multiline"
  /** A terminal emulator's screen: input to it needs the `shell` grant. Its role is `textfield`. */
  | "terminal"
  /** `TreeProvider.readText` pages it: a document, a text view or a terminal. */
  | "text"
  /** `TreeProvider.readTable` pages it. */
  | "table"
  | "checkable"
  | "expandable"
  | "selectable"
  /** One entry of a list, tree or table, which the toolkit may recycle for other content. */
  | "item"
  /** A list that may have entries beyond the view, and does not tell how many. */
  | "uncounted"
  /** A list that draws its rows and exposes none. */
  | "rowless"
  /** The window's menu bar. Its role is `menu`. */
  | "menubar";

// deno-fmt-ignore
export const ACTION_NAMES = [
  "Click", "RightClick", "SetValue", "SetFocus", "Expand", "Collapse", "Select", "Toggle", "Check", "Uncheck", "Scroll",
  "ScrollTo", "TypeText", "PressKey", "KeyDown", "KeyUp", "Hover", "Drag",
] as const;

export type ActionName = (typeof ACTION_NAMES)[number];
