/** A node's role, states and details, from its element's cached properties. */
import { screenRect } from "../../geometry.ts";
import type { ActionName, Role, State, Trait } from "../../roles.ts";
import { asName, asValue, those, withNewlines } from "../../shared/nodes.ts";
import * as win from "../bindings/constants.ts";
import type { Facts } from "../element.ts";
import { hasStyle, type Hwnd } from "../hwnd.ts";
import { shortcutFrom } from "../keys.ts";
import { ARIA_ROLES, CONTROL_TYPES, MSAA_ROLES } from "../roles.ts";
import { controlKind } from "../win32/control_kinds.ts";
import type { Properties, Property } from "./client.ts";

const WEB_FRAMEWORKS = new Set(["Chrome", "Gecko", "MicrosoftEdge", "InternetExplorer"]);
const TERMINAL_CLASSES = new Set(["TermControl", "WPFTermControl"]);
const MULTILINE_CLASSES = new Set(["RichEditBox", "QTextEdit", "QPlainTextEdit"]);
const ITEM_ROLES = new Set<Role>(["option", "treeitem", "row"]);
const VALUE_ROLES = new Set<Role>(["textfield", "combobox", "cell", "incrementor", "datefield"]);

export interface Setting {
  /** The window is a console, whose text area has no class of its own. */
  console: boolean;
  /** The window is minimized, which puts all of it off screen. */
  minimized: boolean;
}

export function textProperty(get: Properties, name: Property): string | undefined {
  const value = get(name);
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The window that the element stands for, or 0. */
export function ownHwnd(get: Properties): Hwnd {
  return BigInt(Number(get("NativeWindowHandle") ?? 0) >>> 0);
}

function isStandardEdit(get: Properties): boolean {
  return ownHwnd(get) !== 0n && controlKind(ownHwnd(get)) === "edit";
}

/** UI Automation has no property for it, and an empty field gives no other sign. */
function takesLines(get: Properties): boolean {
  if (isStandardEdit(get)) return hasStyle(ownHwnd(get), win.ES_MULTILINE);
  return get("ControlType") === win.UIA_DocumentControlTypeId || MULTILINE_CLASSES.has(String(get("ClassName"))) ||
    /\bmultiline=true/.test(String(get("AriaProperties"))) || /[\r\n]/.test(String(get("ValueValue")));
}

export function legacyState(get: Properties, flag: number): boolean {
  return (Number(get("LegacyIAccessibleState") ?? 0) & flag) !== 0;
}

export function isSecure(get: Properties): boolean {
  return get("IsPassword") === true || legacyState(get, win.STATE_SYSTEM_PROTECTED);
}

export function isExpandable(get: Properties): boolean {
  return (get("ExpandCollapseExpandCollapseState") ?? win.ExpandCollapseState_LeafNode) !==
    win.ExpandCollapseState_LeafNode;
}

export function isPage(get: Properties): boolean {
  return get("ControlType") === win.UIA_DocumentControlTypeId && WEB_FRAMEWORKS.has(String(get("FrameworkId"))) &&
    get("ValueIsReadOnly") !== false;
}

function roleOf(get: Properties, terminal: boolean): Role {
  if (terminal) return "textfield";
  if (get("IsDialog") === true) return "dialog";
  const role = ARIA_ROLES.get(textProperty(get, "AriaRole") ?? "") ?? CONTROL_TYPES.get(Number(get("ControlType"))) ??
    "unknown";
  switch (role) {
    case "group":
    case "unknown":
      if (get("GridItemRow") !== undefined) return "cell";
      if (get("ScrollVerticallyScrollable") === true) return "scrollarea";
      // WinForms leaves many control types unset, and tells the role through LegacyIAccessible alone.
      return get("AriaRole") ? role : MSAA_ROLES.get(Number(get("LegacyIAccessibleRole"))) ?? role;
    case "row":
      // A DataItem is a row or a cell, and a row may be a grid item too.
      if (get("IsTableItemPatternAvailable") === true) return "cell";
      return get("GridItemRow") !== undefined && get("ValueValue") !== undefined ? "cell" : role;
    case "document":
      if (isPage(get)) return "webarea";
      // A classic field of several lines is a Document, which need not have the Value pattern.
      return get("ValueIsReadOnly") === false || isStandardEdit(get) ? "textfield" : role;
    case "button":
      return get("ClassName") === "ToggleSwitch" ? "switch" : role;
    case "list":
      return get("SelectionCanSelectMultiple") === undefined ? role : "listbox";
    default:
      return role;
  }
}

function statesOf(get: Properties, role: Role, terminal: boolean, setting: Setting): Set<State | Trait> {
  const [type, toggle, secure] = [get("ControlType"), get("ToggleToggleState"), isSecure(get)];
  const selected = get("SelectionItemIsSelected") ?? legacyState(get, win.STATE_SYSTEM_SELECTED);
  const on = toggle === undefined ? legacyState(get, win.STATE_SYSTEM_CHECKED) : toggle === win.ToggleState_On;
  const readonly = get("ValueIsReadOnly") ?? legacyState(get, win.STATE_SYSTEM_READONLY);
  const multiline = terminal || role === "textfield" && !secure && takesLines(get);
  const offscreen = get("IsOffscreen") === true && !setting.minimized;
  const [, , width = 0, height = 0] = (get("BoundingRectangle") ?? []) as number[];
  // Scrolled-away elements often have no rectangle either, but they can be scrolled to.
  const hidden = offscreen && width * height === 0 && get("IsScrollItemPatternAvailable") !== true;
  const expansion = get("ExpandCollapseExpandCollapseState");
  return new Set(those<State | Trait>({
    focused: get("HasKeyboardFocus"),
    disabled: get("IsEnabled") === false,
    secure,
    expanded: expansion === win.ExpandCollapseState_Expanded || expansion === win.ExpandCollapseState_PartiallyExpanded,
    checked: on || role === "radiobutton" && selected,
    pressed: on && role === "button",
    indeterminate: toggle === win.ToggleState_Indeterminate,
    selected: selected && role !== "radiobutton",
    hidden,
    offscreen: offscreen && !hidden,
    busy: legacyState(get, win.STATE_SYSTEM_BUSY),
    modal: get("WindowIsModal"),
    required: get("IsRequiredForForm"),
    readonly: role === "textfield" && readonly && !terminal,
    multiselectable: get("SelectionCanSelectMultiple"),
    haspopup: legacyState(get, win.STATE_SYSTEM_HASPOPUP) || role === "menuitem" && isExpandable(get),
    editable: terminal ||
      (role === "textfield" ? !readonly : VALUE_ROLES.has(role) && get("ValueIsReadOnly") === false),
    multiline,
    terminal,
    text: !secure && (multiline || role === "document" && get("IsTextPatternAvailable")),
    table: get("GridRowCount") !== undefined && role !== "listbox",
    checkable: toggle !== undefined || role === "checkbox" || role === "radiobutton",
    expandable: isExpandable(get),
    selectable: get("SelectionItemIsSelected") !== undefined || legacyState(get, win.STATE_SYSTEM_SELECTABLE),
    item: ITEM_ROLES.has(role),
    // The title bar has a menu bar of its own, for the system menu.
    menubar: type === win.UIA_MenuBarControlTypeId && get("AutomationId") !== "SystemMenuBar",
  }));
}

function actionsOf(get: Properties, role: Role, states: ReadonlySet<State | Trait>): ActionName[] {
  const [toggles, selects] = [get("ToggleToggleState") !== undefined, get("SelectionItemIsSelected") !== undefined];
  const legacyClick = role !== "statictext" && role !== "group" && textProperty(get, "LegacyIAccessibleDefaultAction");
  return those<ActionName>({
    Click: get("IsInvokePatternAvailable") || toggles || selects || legacyClick,
    SetValue: get("ValueIsReadOnly") === false && role !== "link" || get("RangeValueIsReadOnly") === false ||
      states.has("editable") && !states.has("terminal"),
    SetFocus: get("IsKeyboardFocusable"),
    Expand: states.has("expandable"),
    Collapse: states.has("expandable"),
    Select: selects || role === "combobox" || role === "listbox",
    Toggle: toggles,
    Check: states.has("checkable"),
    Uncheck: toggles,
    Scroll: get("ScrollVerticallyScrollable") || get("ScrollHorizontallyScrollable"),
    ScrollTo: get("IsScrollItemPatternAvailable"),
    TypeText: states.has("editable"),
  });
}

function valueOf(get: Properties, role: Role): string | undefined {
  const value = get("RangeValueValue") ?? get("ValueValue") ??
    (VALUE_ROLES.has(role) ? textProperty(get, "LegacyIAccessibleValue") : undefined);
  return value === undefined || value === "" && !VALUE_ROLES.has(role)
    ? undefined
    : asValue(withNewlines(String(value)));
}

export function factsOf(get: Properties, setting: Setting): Facts {
  const terminal = TERMINAL_CLASSES.has(String(get("ClassName"))) ||
    setting.console && get("ControlType") === win.UIA_DocumentControlTypeId;
  const role = roleOf(get, terminal);
  const states = statesOf(get, role, terminal, setting);
  const value = states.has("secure") ? undefined : valueOf(get, role);
  const [id, help] = [textProperty(get, "AutomationId"), textProperty(get, "HelpText")];
  const [x, y, width, height] = (get("BoundingRectangle") ?? []) as number[];
  // Browsers give an address as the value, and UI Automation asks for a placeholder to be the help text.
  const [isAddress, isField] = [role === "link" || role === "webarea", role === "textfield"];
  return {
    role,
    name: asName(textProperty(get, "Name") ?? ""),
    states,
    value: isAddress ? undefined : value,
    url: isAddress ? value : undefined,
    description: textProperty(get, "FullDescription") ?? (isField ? undefined : help),
    hint: isField ? help : undefined,
    nativeId: id === undefined ? undefined : { kind: "automation_id", value: id },
    actions: actionsOf(get, role, states),
    bounds: height === undefined || setting.minimized ? undefined : screenRect(x!, y!, width!, height),
    shortcut: shortcutFrom(textProperty(get, "AcceleratorKey") ?? ""),
  };
}
