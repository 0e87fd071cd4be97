/** The numbered list that `read` prints and that changes are worked out on. Pure. */
import type { UiNode } from "../../platform/node.ts";
import type { Role } from "../../platform/roles.ts";
import { quote } from "../render.ts";
import { deservesRef, isInteractive, isShown, normalize, statesOf } from "./query.ts";
import type { Tree } from "./tree.ts";

const MAX_VALUE_SHOWN = 300;
const MAX_TEXT_SHOWN = 1000;

/** Worth a line and a ref even with no action: an agent reads them in pages, or scrolls them. */
const COLLECTIONS: ReadonlySet<Role> = new Set(["list", "table", "grid", "outline", "webarea", "document"]);
/** Worth a line even with no name: they change what the lines after them mean. */
const LAYERS: ReadonlySet<Role> = new Set(["dialog", "alert", "alertdialog", "sheet", "popover", "progressbar"]);
const NEVER_LISTED: ReadonlySet<Role> = new Set(["scrollbar", "separator", "splitter", "handle"]);
const PLAIN_TEXT: ReadonlySet<Role> = new Set(["statictext", "paragraph"]);
/** Their subtree only repeats their value, or is a closed popup. */
const CLOSED_ROLES: ReadonlySet<Role> = new Set(["textfield", "slider", "incrementor", "combobox", "progressbar"]);
const UNLISTED_STATES = ["hidden", "haspopup", "multiselectable", "modal"];
const CELL_ADDRESS = /^[A-Z]{1,3}\d+$/;

export interface Line {
  /** The element's handle key. */
  key: string;
  role: string;
  name: string;
  value?: string;
  /** States and counts, as printed. */
  notes: string;
  /** The element has a ref. */
  numbered: boolean;
  number?: number;
  /** Lines with the same one are cells of a row, and are printed side by side. */
  row?: string;
}

export interface Listing {
  lines: Line[];
  /** The node behind each line, by position. */
  nodes: UiNode[];
}

/** The nodes whose actions decide whether they are listed. */
export function needingActions(nodes: readonly UiNode[]): UiNode[] {
  return nodes.filter((node) => !isInteractive(node) && node.role !== "statictext" && !NEVER_LISTED.has(node.role));
}

function countNote(node: UiNode, all: boolean): string | undefined {
  const displayed = node.children.filter(({ states }) => !states.has("hidden"));
  const shown = all ? displayed.length : displayed.filter(isShown).length;
  const total = displayed.length + (node.omitted ?? 0);
  return total > shown ? `· ${shown} of ${total} shown` : undefined;
}

/** A scroll area round a single field or list, which is scrolled just as well by that control's ref. */
function wrapsOneControl({ role, name, children }: UiNode): boolean {
  const content = children.filter((child) => child.role !== "scrollbar");
  return role === "scrollarea" && !name && content.length === 1 &&
    (isInteractive(content[0]!) || COLLECTIONS.has(content[0]!.role));
}

/** `all` also lists what is scrolled out of view. */
export function listTree(tree: Tree, all = false): Listing {
  const listing: Listing = { lines: [], nodes: [] };
  const usedAsLabel = new Set(tree.labels.values());
  const fieldNames = new Set(tree.nodes.filter((n) => CLOSED_ROLES.has(n.role) && isShown(n)).map(({ name }) => name));

  /** `said` is the text of the nearest listed ancestor, which its descendants often repeat. */
  function visit(node: UiNode, said: string, row: string | undefined): void {
    const { role, states, handle: { key } } = node;
    if (node !== tree.root && (states.has("hidden") || (states.has("offscreen") && !all))) return;
    if (NEVER_LISTED.has(role) && !isInteractive(node)) return;
    const name = tree.nameOf(node).trim();
    const value = node.value && node.value !== name ? node.value : undefined;
    const count = node === tree.root && role === "window" ? undefined : countNote(node, all);
    const isText = PLAIN_TEXT.has(role) && !states.has("editable");
    const numbered = isInteractive(node) || states.has("editable") || count !== undefined ||
      (COLLECTIONS.has(role) && (name !== "" || role !== "list")) ||
      (!isText && deservesRef(node) && !wrapsOneControl(node));
    const repeats = (name !== "" && said.includes(normalize(name))) || usedAsLabel.has(node) ||
      (role === "statictext" && fieldNames.has(name));
    const emptyCell = role === "cell" && !value && (name === "" || CELL_ADDRESS.test(name) && states.has("editable")) &&
      !states.has("selected") && !states.has("focused") && !states.has("checkable");
    const listed = role !== "window" && !emptyCell && (numbered || LAYERS.has(role) || ((name || value) && !repeats));
    if (listed) {
      const shownStates = statesOf(node).filter((state) => !UNLISTED_STATES.includes(state));
      const notes = [...shownStates, ...count ? [count] : []].join(" ");
      const [text, extra] = isText ? [name || value!, undefined] : [name, value];
      listing.lines.push({
        key,
        role: isText ? "text" : role,
        name: text ?? "",
        value: extra,
        notes,
        // A named picture or canvas has no action, but can still be clicked, hovered over or dragged.
        numbered: numbered || (!isText && role !== "heading" && node.children.length === 0),
        row,
      });
      listing.nodes.push(node);
    }
    const within = listed && !LAYERS.has(role) && !COLLECTIONS.has(role) ? normalize(`${name} ${value ?? ""}`) : "";
    const closed = CLOSED_ROLES.has(role) && !states.has("expanded") && (value !== undefined || role !== "combobox");
    for (const child of node.children) {
      if (closed && !isInteractive(child)) continue;
      visit(child, listed ? within : said, role === "row" ? key : row);
    }
  }

  visit(tree.root, "", undefined);
  return listing;
}

function clipped(text: string, limit: number, from = 0): string {
  if (text.length <= limit) return quote(text);
  const part = text.slice(from, from + limit).toWellFormed();
  return `${from > 0 ? "…" : ""}${quote(part)}${from + limit < text.length ? "…" : ""}`;
}

/** `from` is where in a long value to start showing it. */
export function formatLine({ number, role, name, value, notes }: Line, from = 0): string {
  return [
    number !== undefined && `[${number}]`,
    role,
    name && clipped(name, MAX_TEXT_SHOWN),
    value !== undefined && `= ${clipped(value, MAX_VALUE_SHOWN, from)}`,
    notes,
  ].filter(Boolean).join(" ");
}

export function formatLines(lines: readonly Line[]): string {
  return lines.map((line, index) => {
    const separator = index === 0 ? "" : line.row !== undefined && line.row === lines[index - 1]!.row ? " | " : "\n";
    return separator + formatLine(line);
  }).join("");
}
