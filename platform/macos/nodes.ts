import { intersection, isEmpty, type Rect } from "../geometry.ts";
import type { NativeId, UiNode } from "../node.ts";
import type { Role, State, Trait } from "../roles.ts";
import { asName, asValue, those } from "../shared/nodes.ts";
import type { Attributes } from "./ax/values.ts";
import { menuShortcut } from "./keys.ts";
import { roleOf, WINDOW_BUTTONS } from "./roles.ts";

// deno-fmt-ignore
export const NODE_ATTRIBUTES = [
  "AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXHelp", "AXValue", "AXPlaceholderValue", "AXIdentifier",
  "AXDOMIdentifier", "AXURL", "AXTitleUIElement", "AXPosition", "AXSize", "AXEnabled", "AXFocused", "AXSelected",
  "AXExpanded", "AXDisclosing", "AXModal", "AXRequired", "AXElementBusy", "AXInvalid", "AXHasPopup",
  "AXMenuItemMarkChar", "AXMenuItemCmdChar", "AXMenuItemCmdVirtualKey", "AXMenuItemCmdModifiers",
];

/** What a node's ancestors mean for it. */
export interface Surroundings {
  /** What the window and the enclosing scroll areas leave in view. `null` when they leave nothing. */
  clip?: Rect | null;
  hidden: boolean;
  terminal: boolean;
  parentRole?: string;
  parentSelected?: boolean;
}

export type NodeFacts = Omit<UiNode, "handle" | "children" | "states"> & { states: Set<State | Trait> };

const MENU_ENTRIES = ["AXMenuItem", "AXMenuBarItem"];
/** These are drawn outside their parent's area. */
const FLOATING = ["AXMenu", "AXPopover", "AXSheet", "AXDrawer", "AXHelpTag"];
const CHECKABLE: readonly Role[] = ["checkbox", "switch", "radiobutton"];

export function isSecure(attributes: Attributes): boolean {
  return [attributes.string("AXRole"), attributes.string("AXSubrole")].includes("AXSecureTextField");
}

/** A closed menu keeps its items in the tree. It has no size, and its opener is not selected. */
function isHidden(attributes: Attributes, around: Surroundings): boolean {
  if (around.hidden || attributes.string("AXRole") !== "AXMenu") return around.hidden;
  const { bounds } = attributes;
  return !bounds || isEmpty(bounds) || (MENU_ENTRIES.includes(around.parentRole ?? "") && !around.parentSelected);
}

/** The surroundings of this element's children. */
export function inside(attributes: Attributes, around: Surroundings): Surroundings {
  const [role, { bounds }] = [attributes.string("AXRole") ?? "", attributes];
  let clip = FLOATING.includes(role) ? undefined : around.clip;
  if ((role === "AXScrollArea" || role === "AXWindow") && bounds && !isEmpty(bounds) && clip !== null) {
    clip = clip ? intersection(clip, bounds) ?? null : bounds;
  }
  const hidden = isHidden(attributes, around);
  return { clip, hidden, terminal: around.terminal, parentRole: role, parentSelected: attributes.flag("AXSelected") };
}

function neutralRole(attributes: Attributes, around: Surroundings): Role {
  const native = attributes.string("AXRole") ?? "";
  if (isSecure(attributes)) return "textfield";
  if (native === "AXRadioButton" && around.parentRole === "AXTabGroup") return "tab";
  const blank = !attributes.string("AXTitle") && !attributes.string("AXDescription");
  if (native === "AXMenuItem" && blank && attributes.flag("AXEnabled") === false) return "separator";
  const role = roleOf(native, attributes.string("AXSubrole") ?? "");
  // NSAlert has no role of its own, only this description.
  if (role === "dialog" && attributes.string("AXDescription") === "alert") return "alertdialog";
  return role;
}

function statesOf(role: Role, attributes: Attributes, around: Surroundings): Set<State | Trait> {
  const native = attributes.string("AXRole") ?? "";
  const [level, { bounds }] = [attributes.number("AXValue"), attributes];
  const hidden = isHidden(attributes, around);
  const clipped = around.clip !== undefined && !FLOATING.includes(native) && bounds !== undefined && !isEmpty(bounds) &&
    (around.clip === null || !intersection(around.clip, bounds));
  const opener = ["AXPopUpButton", "AXMenuButton", "AXMenuBarItem"].includes(native);
  const checkable = CHECKABLE.includes(role);
  const mark = attributes.string("AXMenuItemMarkChar");
  const expanded = role === "disclosure"
    ? level === 1
    : attributes.flag("AXDisclosing") ?? attributes.flag("AXExpanded");
  return new Set(those<State | Trait>({
    focused: attributes.flag("AXFocused"),
    disabled: attributes.flag("AXEnabled") === false && role !== "window" && role !== "group",
    secure: isSecure(attributes),
    expanded,
    // Browsers answer AXExpanded for every element.
    expandable: expanded || role === "disclosure" || attributes.has("AXDisclosing") ||
      (expanded === false && (role === "combobox" || attributes.flag("AXHasPopup"))),
    checkable: checkable || !!mark,
    checked: checkable ? level === 1 : !!mark && mark !== "-",
    indeterminate: checkable ? level === 2 : mark === "-",
    selected: role === "tab" ? level === 1 : attributes.flag("AXSelected"),
    selectable: role === "tab" || native === "AXRow",
    item: native === "AXRow" || around.parentRole === "AXList",
    hidden,
    offscreen: !hidden && clipped,
    busy: attributes.flag("AXElementBusy"),
    modal: role === "sheet" || attributes.flag("AXModal"),
    required: attributes.flag("AXRequired"),
    invalid: !["false", ""].includes(attributes.string("AXInvalid") ?? ""),
    haspopup: opener || attributes.flag("AXHasPopup"),
    multiline: native === "AXTextArea",
    text: native === "AXTextArea",
    terminal: native === "AXTextArea" && around.terminal,
    table: native === "AXTable" || native === "AXOutline",
    menubar: native === "AXMenuBar",
  }));
}

function valueOf(role: Role, attributes: Attributes): string | undefined {
  if (isSecure(attributes) || [...CHECKABLE, "tab", "disclosure", "statictext"].includes(role)) return undefined;
  const value = attributes.string("AXValue") ?? attributes.number("AXValue")?.toString();
  if (!value) return role === "textfield" ? "" : undefined;
  return asValue(value);
}

function nativeIdOf(attributes: Attributes): NativeId | undefined {
  const [own, dom] = [attributes.string("AXIdentifier"), attributes.string("AXDOMIdentifier")];
  if (dom) return { kind: "ax_dom_identifier", value: dom };
  // Interface Builder numbers the views that their author left unnamed.
  return own && !own.startsWith("_NS:") ? { kind: "ax_identifier", value: own } : undefined;
}

/** All that one bulk read says about an element. An empty name may yet come from a label that is tied to it. */
export function describe(attributes: Attributes, around: Surroundings): NodeFacts {
  const role = neutralRole(attributes, around);
  const [title, description] = [attributes.string("AXTitle"), attributes.string("AXDescription")];
  const value = valueOf(role, attributes);
  // Some pop-up buttons give their choice as their title, which would rename them at each choice.
  const name = (role === "statictext" && attributes.string("AXValue")) ||
    (role === "combobox" && title === value ? "" : title) || description ||
    WINDOW_BUTTONS.get(attributes.string("AXSubrole") ?? "") || "";
  const states = statesOf(role, attributes, around);
  return {
    role,
    name: asName(name),
    states,
    value,
    description: (description !== name && description) || attributes.string("AXHelp") || undefined,
    hint: attributes.string("AXPlaceholderValue") || undefined,
    nativeId: nativeIdOf(attributes),
    url: attributes.string("AXURL") || undefined,
    shortcut: menuShortcut(attributes),
    bounds: states.has("hidden") ? undefined : attributes.bounds,
  };
}
