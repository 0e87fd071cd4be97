import type { Deadline } from "../../deadline.ts";
import { flatten, MAX_VALUE_CHARS, type UiNode } from "../../node.ts";
import type { Role } from "../../roles.ts";
import { type Accessible, implementsInterface, refused } from "./accessible.ts";
import { EMBEDDED_OBJECT, RELATION, ROLE } from "./bindings/constants.ts";
import { elementOf } from "./element.ts";
import type { Facts } from "./facts.ts";
import type { Quirks } from "./quirks.ts";
import { parseShortcut } from "./shortcuts.ts";
import { ownText } from "./text.ts";

const roles = (...names: Role[]): ReadonlySet<Role> => new Set(names);

/** Named by a label beside them. */
export const LABELLED = roles("textfield", "combobox", "slider", "incrementor", "listbox", "switch", "progressbar");
/** Named by the text that they hold. */
export const CAPTIONED = roles("button", "checkbox", "radiobutton", "menuitem", "menubutton", "tab", "link", "cell");

const REPEATERS: ReadonlySet<number> = new Set([ROLE.LABEL, ROLE.LIST_ITEM]);

const TOOLKIT_CLASS = /^(Gtk|Adw|Hdy)[A-Z]\w+$/;
const ANY_CLASS = /^([A-Z][a-z0-9]+){2,}$/;

/** GTK 4.18 names a table's row by joining all its cells, which no selector for the row would match. */
export function ownName({ name, role }: Facts, quirks: Quirks): string {
  return quirks.rawWidgets && role === ROLE.TABLE_ROW ? "" : name;
}

export function cleanName(name: string, role: Role, quirks: Quirks): string {
  const text = name.replaceAll(EMBEDDED_OBJECT, "").trim();
  if (quirks.namedByChoice && role === "tablist") return "";
  if (quirks.ampersands && role === "toolbar") return text.replace(/&(\S)/g, "$1");
  if (!quirks.rawWidgets || role === "statictext") return text;
  const container = role === "group" || role === "scrollarea" || role === "image";
  if ((container ? ANY_CLASS : TOOLKIT_CLASS).test(text)) return "";
  // The first copy may keep its mnemonic's underscore.
  const half = text.slice(text.length - ((text.length - 1) >> 1));
  return [text, text.replace("_", "")].includes(`${half} ${half}`) ? half : text;
}

/** The text of the label that the app tied to it. */
export async function labelOf(object: Accessible, deadline: Deadline): Promise<string> {
  const labels = await object.related(RELATION.LABELLED_BY, deadline);
  // A label that GTK 4 keeps out of the tree has text and no name.
  const textOf = async (label: Accessible): Promise<string | undefined> =>
    await label.name(deadline) ||
    (object.app.quirks.rawWidgets && !implementsInterface(await label.interfaces(deadline), "EditableText")
      ? await ownText(label, MAX_VALUE_CHARS, deadline)
      : "");
  const names = await Promise.all(labels.map((label) => textOf(label).catch(refused)));
  return names.map((name) => cleanName(name ?? "", "group", object.app.quirks)).join(" ").trim();
}

/** Whether the node only draws part of the control around it. */
function isDecoration(node: UiNode): boolean {
  const plain = node.role === "statictext" || node.role === "group" || node.role === "image" ||
    node.role === "separator" ||
    (node.role === "cell" && !node.states.has("checkable"));
  return plain && node.children.every(isDecoration);
}

/** What is hidden inside a control that is not, such as a placeholder, is no part of its caption. */
function textsIn(owner: UiNode, nodes: readonly UiNode[] = owner.children): string[] {
  return nodes.flatMap(flatten)
    .filter(({ states }) => owner.states.has("hidden") || !states.has("hidden"))
    .filter(({ role, name }) => name !== "" && (role === "statictext" || role === "cell"))
    .map(({ name }) => name);
}

/** Names a control after the labels inside it where it has no name, and drops those that then only repeat it. */
export function absorbCaption(node: UiNode): void {
  const { bridge, rawWidgets, web } = elementOf(node).quirks;
  if (rawWidgets) absorbInnerButton(node);
  if (rawWidgets && node.role === "combobox" && node.value === undefined) absorbChoice(node);
  // A page's label or list item is named after what it holds.
  if (REPEATERS.has(elementOf(node).role) && node.role === "group" && textsIn(node).length > 0) node.name = "";
  if (!CAPTIONED.has(node.role) && node.role !== "heading" && node.role !== "option") return;
  // What a tab holds in GTK 2 and 3 is its page.
  if (node.role === "tab" && bridge && !web) return;
  if (node.states.has("expandable") && rawWidgets) {
    const [title = ""] = textsIn(node);
    // GTK 4.18 adds all that an open expander holds to its name.
    if (node.name === "" || (node.role === "button" && node.name.startsWith(`${title} `))) node.name = title;
  }
  const decoration = node.children.filter(isDecoration);
  const texts = textsIn(node, decoration);
  // A cell may have several renderers for one text, of which it draws one.
  const caption = [...new Set(texts)].join(" ");
  // GTK 4 calls every notebook tab "Tab", and leaves the mnemonic's underscore in other names.
  const misnamed = rawWidgets && caption !== "" && (node.role === "tab" || node.name.replace("_", "") === caption);
  if (misnamed || (!web && node.name === "")) node.name = caption;
  const accelerator = rawWidgets && node.role === "menuitem" && texts.length === 2 && texts[0] === node.name;
  if (accelerator) node.shortcut = parseShortcut(texts[1]!);
  if (accelerator || texts.every((text) => node.name.includes(text))) {
    node.children = node.children.filter((child) => !decoration.includes(child));
  }
}

/** libadwaita's combo row shows its choice as a list of one row, which comes before the list of its options. */
function absorbChoice(node: UiNode): void {
  const holder = flatten(node).find(({ children }) => children.some(({ role }) => role === "list"));
  const shown = holder?.children.find(({ role }) => role === "list");
  if (!holder || shown?.children.length !== 1) return;
  node.value = textsIn(shown).join(" ");
  holder.children = holder.children.filter((child) => child !== shown);
}

/** GTK 4 builds menu buttons and combo boxes around a toggle button, which shows their caption or their choice. */
function absorbInnerButton(node: UiNode): void {
  if (node.role !== "button" && node.role !== "menubutton" && node.role !== "combobox") return;
  const [first] = node.children;
  const inner = first?.role === "group" && node.role === "combobox" ? first.children.at(-1) : first;
  if (!first || inner?.role !== "button") return;
  if (node.role === "combobox") node.value = inner.name;
  else node.name ||= inner.name;
  // GTK 4.18 names a drop-down after its choice, which would make the ref stale with each new one.
  if (node.name === node.value) node.name = "";
  node.states = new Set([...node.states, "haspopup"]);
  node.children = [...(inner === first ? [] : first.children.slice(0, -1)), ...node.children.slice(1)];
}
