import type { Role, State, Trait } from "../../roles.ts";
import { hasState, ROLE, STATE } from "./bindings/constants.ts";
import type { Facts } from "./facts.ts";
import type { Quirks } from "./quirks.ts";

type NativeRole = keyof typeof ROLE;

/** Whatever is not listed is a `group`. */
const NATIVE_ROLES: Partial<Record<Role, readonly NativeRole[]>> = {
  alert: ["ALERT", "NOTIFICATION", "INFO_BAR"],
  application: ["APPLICATION"],
  article: ["ARTICLE"],
  banner: ["HEADER"],
  button: ["PUSH_BUTTON", "TOGGLE_BUTTON"],
  cell: ["TABLE_CELL", "COLUMN_HEADER", "ROW_HEADER", "TABLE_COLUMN_HEADER", "TABLE_ROW_HEADER"],
  checkbox: ["CHECK_BOX"],
  combobox: ["COMBO_BOX"],
  contentinfo: ["FOOTER"],
  datefield: ["DATE_EDITOR"],
  definition: ["DEFINITION", "DESCRIPTION_VALUE"],
  dialog: ["DIALOG", "FILE_CHOOSER"],
  document: ["DOCUMENT_FRAME", "DOCUMENT_SPREADSHEET", "DOCUMENT_PRESENTATION", "DOCUMENT_TEXT", "DOCUMENT_EMAIL"],
  form: ["FORM"],
  heading: ["HEADING"],
  image: ["IMAGE", "ICON", "ANIMATION", "ARROW", "CHART", "IMAGE_MAP", "DESKTOP_ICON"],
  incrementor: ["SPIN_BUTTON"],
  levelindicator: ["LEVEL_BAR", "RATING"],
  link: ["LINK"],
  list: ["LIST", "DESCRIPTION_LIST"],
  listbox: ["LIST_BOX"],
  log: ["LOG"],
  marquee: ["MARQUEE"],
  math: ["MATH"],
  menu: ["MENU", "MENU_BAR", "POPUP_MENU"],
  menubutton: ["PUSH_BUTTON_MENU"],
  menuitem: ["MENU_ITEM", "CHECK_MENU_ITEM", "RADIO_MENU_ITEM", "TEAROFF_MENU_ITEM"],
  note: ["COMMENT", "FOOTNOTE"],
  outline: ["TREE", "TREE_TABLE"],
  paragraph: ["PARAGRAPH"],
  progressbar: ["PROGRESS_BAR"],
  radiobutton: ["RADIO_BUTTON"],
  region: ["LANDMARK"],
  row: ["TABLE_ROW"],
  ruler: ["RULER"],
  scrollarea: ["SCROLL_PANE", "DIRECTORY_PANE"],
  scrollbar: ["SCROLL_BAR"],
  separator: ["SEPARATOR"],
  slider: ["SLIDER", "DIAL"],

  statictext: ["LABEL", "STATIC", "CAPTION", "ACCELERATOR_LABEL"],
  status: ["STATUS_BAR"],
  switch: ["SWITCH"],
  tab: ["PAGE_TAB"],
  table: ["TABLE"],
  tablist: ["PAGE_TAB_LIST"],
  term: ["DESCRIPTION_TERM"],
  textfield: ["TEXT", "ENTRY", "PASSWORD_TEXT", "EDITBAR", "TERMINAL"],
  timer: ["TIMER"],
  toolbar: ["TOOL_BAR"],
  tooltip: ["TOOL_TIP"],
  treeitem: ["TREE_ITEM"],
  webarea: ["DOCUMENT_WEB"],
  window: ["FRAME", "WINDOW"],
};

const ROLES = new Map<number, Role>(
  Object.entries(NATIVE_ROLES).flatMap(([role, natives]) => natives.map((native) => [ROLE[native], role as Role])),
);

export function nativeRoles(...names: NativeRole[]): ReadonlySet<number> {
  return new Set(names.map((name) => ROLE[name]));
}

const CHECKABLE = nativeRoles(
  "CHECK_BOX",
  "CHECK_MENU_ITEM",
  "RADIO_BUTTON",
  "RADIO_MENU_ITEM",
  "TOGGLE_BUTTON",
  "SWITCH",
);
const ITEMS = nativeRoles("LIST_ITEM", "TREE_ITEM", "TABLE_ROW");
const PAGED_TEXT = nativeRoles("TERMINAL", "DOCUMENT_TEXT", "DOCUMENT_WEB", "DOCUMENT_EMAIL");
const TEXT_BLOCKS = nativeRoles("PARAGRAPH", "HEADING", "SECTION");
const PASSIVE = new Set<Role>(["group", "statictext", "image", "separator", "window"]);
const TABLES = nativeRoles("TABLE", "TREE_TABLE");

const PLAIN_STATES: readonly [number, State | Trait][] = [
  [STATE.FOCUSED, "focused"],
  [STATE.EXPANDED, "expanded"],
  [STATE.EXPANDABLE, "expandable"],
  [STATE.CHECKED, "checked"],
  [STATE.SELECTED, "selected"],
  [STATE.SELECTABLE, "selectable"],
  [STATE.BUSY, "busy"],
  [STATE.MODAL, "modal"],
  [STATE.REQUIRED, "required"],
  [STATE.INDETERMINATE, "indeterminate"],
  [STATE.INVALID_ENTRY, "invalid"],
  [STATE.HAS_POPUP, "haspopup"],
];

export function roleOf(facts: Facts, quirks: Quirks, inCombo: boolean): Role {
  const { role, states, childCount = 0 } = facts;
  const selectable = hasState(states, STATE.SELECTABLE);
  // In a page, all that lies inside an editable box is editable, and only the box takes the focus.
  if (TEXT_BLOCKS.has(role) && hasState(states, STATE.EDITABLE) && (!quirks.web || hasState(states, STATE.FOCUSABLE))) {
    return "textfield";
  }
  if (role === ROLE.LIST_ITEM) {
    if (quirks.web) return selectable ? "option" : "group";
    return childCount > 0 ? "row" : "option";
  }
  if (role === ROLE.SPLIT_PANE) return facts.childCount === 0 ? "splitter" : "group";
  if (role === ROLE.MENU_ITEM && inCombo) return "option";
  // GTK 3 has one element for a submenu and the item that opens it.
  if (role === ROLE.MENU && selectable && !quirks.web) return "menuitem";
  const mapped = ROLES.get(role) ?? "group";
  return mapped === "statictext" && quirks.web && childCount > 0 ? "group" : mapped;
}

export function statesOf(facts: Facts, role: Role): Set<State | Trait> {
  const has = (state: number): boolean => hasState(facts.states, state);
  const states = new Set<State | Trait>();
  for (const [native, state] of PLAIN_STATES) if (has(native)) states.add(state);
  // GNOME Shell calls everything insensitive that does not react to the pointer.
  if (!has(STATE.SENSITIVE) && !has(STATE.ENABLED) && !PASSIVE.has(role)) states.add("disabled");
  if (has(STATE.MULTISELECTABLE) && role !== "cell" && role !== "textfield") states.add("multiselectable");
  if (facts.role === ROLE.TOGGLE_BUTTON && has(STATE.EXPANDABLE)) {
    states.delete("checked");
  } else if (CHECKABLE.has(facts.role) || has(STATE.CHECKABLE) || has(STATE.CHECKED)) {
    states.add("checkable");
    if (facts.role === ROLE.TOGGLE_BUTTON && has(STATE.PRESSED)) states.add("checked");
  } else if (has(STATE.PRESSED)) {
    states.add("pressed");
  }
  if (facts.role === ROLE.TERMINAL) {
    states.add("terminal");
  } else if (role === "textfield" || role === "incrementor" || role === "combobox" || role === "cell") {
    if (has(STATE.EDITABLE) && !has(STATE.READ_ONLY)) states.add("editable");
    else if (role === "textfield") states.add("readonly");
  }
  if (role === "textfield" && has(STATE.MULTI_LINE)) states.add("multiline").add("text");
  if (PAGED_TEXT.has(facts.role)) states.add("text");
  if (TABLES.has(facts.role)) states.add("table");
  if (ITEMS.has(facts.role)) states.add("item");
  if (facts.role === ROLE.PASSWORD_TEXT) states.add("secure");
  if (facts.role === ROLE.MENU_BAR) states.add("menubar");
  if (facts.role === ROLE.MENU && role === "menuitem") states.add("haspopup");
  return states;
}
