/** The numbered list that `read` prints and that changes are worked out on. Pure. */
import { flatten, type UiNode } from "../../platform/node.ts";
import type { Role } from "../../platform/roles.ts";
import { quote } from "../render.ts";
import { deservesRef, isInteractive, isItem, isShown, normalize, statesOf } from "./query.ts";
import type { Tree } from "./tree.ts";

const MAX_VALUE_SHOWN = 300;
const MAX_TEXT_SHOWN = 1000;

/** Worth a line and a ref even with no action: an agent reads them in pages, or scrolls them. */
const COLLECTIONS: ReadonlySet<Role> = new Set(["list", "table", "grid", "outline", "webarea", "document"]);
const TABLES: ReadonlySet<Role> = new Set(["table", "grid", "outline"]);
/** Worth a line even with no name: they change what the lines after them mean. */
const LAYERS: ReadonlySet<Role> = new Set(["dialog", "alert", "alertdialog", "sheet", "popover", "progressbar"]);
const NEVER_LISTED: ReadonlySet<Role> = new Set(["scrollbar", "separator", "splitter", "handle"]);
const PLAIN_TEXT: ReadonlySet<Role> = new Set(["statictext", "paragraph"]);
/** Their subtree only repeats their value, or is a closed popup. */
const CLOSED_ROLES: ReadonlySet<Role> = new Set(["textfield", "slider", "incrementor", "combobox", "progressbar"]);
const UNLISTED_STATES = ["hidden", "haspopup", "multiselectable", "modal"];
const TELLING_CELL_STATES = ["selected", "focused", "checkable"] as const;
const BULLET = /^[•◦▪■]$/;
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
  /** Lines with the same one are a row's cells or a paragraph's pieces, and are printed side by side. */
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
  if (node.cellsInView) return `· ${node.cellsInView} in view`;
  if (node.states.has("rowless")) return "· its rows are not readable; try look";
  if (node.children.length === 0 && !node.omitted && !node.states.has("uncounted")) return undefined;
  // A table's headers are not among its entries.
  const entries = TABLES.has(node.role) && node.children.some(isItem) ? node.children.filter(isItem) : node.children;
  const displayed = entries.filter(({ states }) => !states.has("hidden"));
  const shown = all ? displayed.length : displayed.filter(isShown).length;
  const total = displayed.length + (node.omitted ?? 0);
  if (node.states.has("uncounted")) return `· ${shown} shown; scrolling may show more`;
  return total > shown ? `· ${shown} of ${total} shown` : undefined;
}

/** A scroll area round a single field or list, which is scrolled just as well by that control's ref. */
function wrapsOneControl(node: UiNode): boolean {
  if (node.role !== "scrollarea" || node.name) return false;
  let content = node.children.filter((child) => child.role !== "scrollbar");
  while (content.length === 1 && content[0]!.role === "group") content = content[0]!.children;
  return content.length === 1 && (isInteractive(content[0]!) || COLLECTIONS.has(content[0]!.role));
}

/** A cell that shows nothing, or nothing but the controls in it, which are listed themselves. */
function isIdleCell(node: UiNode, name: string, value: string | undefined): boolean {
  if (node.role !== "cell" || value || TELLING_CELL_STATES.some((state) => node.states.has(state))) return false;
  if (name === "" || (CELL_ADDRESS.test(name) && node.states.has("editable"))) return true;
  const controls = flatten(node).slice(1).filter((inner) => isInteractive(inner) && !inner.states.has("hidden"));
  return controls.length > 0 && controls.reduce((rest, inner) => rest.replace(inner.name, ""), name).trim() === "";
}

/** `all` also lists what is scrolled out of view. */
export function listTree(tree: Tree, all = false): Listing {
  const { lines, nodes }: Listing = { lines: [], nodes: [] };
  const usedAsLabel = new Set(tree.labels.values());
  const fieldNames = new Set(tree.nodes.filter((n) => CLOSED_ROLES.has(n.role) && isShown(n)).map(({ name }) => name));

  /** `said` is the text of the nearest listed ancestor, which its descendants often repeat. */
  function repeats(node: UiNode, name: string, said: string): boolean {
    return (name !== "" && said !== "" && said.includes(normalize(name))) || usedAsLabel.has(node) ||
      (node.role === "statictext" && (fieldNames.has(name) || BULLET.test(name)));
  }

  function lineOf(node: UiNode, said: string, row: string | undefined): Line | undefined {
    const { role, states, handle: { key } } = node;
    const name = tree.nameOf(node).trim();
    const value = node.value && node.value !== name ? node.value : undefined;
    if (role === "window" || NEVER_LISTED.has(role) || isIdleCell(node, name, value)) return undefined;
    const count = countNote(node, all);
    const isText = PLAIN_TEXT.has(role) && !states.has("editable");
    const numbered = isInteractive(node) || states.has("editable") || count !== undefined ||
      (COLLECTIONS.has(role) && (name !== "" || role !== "list")) ||
      (!isText && deservesRef(node) && !wrapsOneControl(node));
    if (!numbered && !LAYERS.has(role) && (!(name || value) || repeats(node, name, said))) return undefined;
    const notes: string[] = statesOf(node).filter((state) => !UNLISTED_STATES.includes(state));
    if (count) notes.push(count);
    return {
      key,
      role: isText ? "text" : role,
      name: isText ? name || (value ?? "") : name,
      value: isText ? undefined : value,
      notes: notes.join(" "),
      // A named picture or canvas has no action, but can still be clicked, hovered over or dragged.
      numbered: numbered || (!isText && role !== "heading" && role !== "toolbar" && node.children.length === 0),
      row,
    };
  }

  /** Revises a container's line, now that those of its content follow it. */
  function revise(index: number): void {
    const [line, first, node] = [lines[index]!, lines[index + 1], nodes[index]!];
    const remove = (at: number): void => [lines, nodes].forEach((list) => list.splice(at, 1));
    if (node.role === "row" && line.name === "") {
      const caption = lines.slice(index + 1).findIndex(({ role }) => role !== "image") + index + 1;
      if (caption > index && lines[caption]!.role === "text" && !lines[caption]!.numbered) {
        line.name = lines[caption]!.name;
        remove(caption);
      }
    } else if (node.role === "scrollarea" && !first && !node.omitted && !node.cut && line.numbered) {
      line.notes = `${line.notes} · nothing readable inside; try look`.trim();
    } else if (!line.numbered && (node.role === "toolbar" || node.role === "group") && !line.value) {
      if (first ? first.name === line.name : node.role === "toolbar") remove(index);
    }
  }

  /** A paragraph's text comes in a piece for each change of style. */
  function joinTexts(start: number): void {
    const isPlain = (line: Line | undefined): line is Line => line?.role === "text" && !line.numbered && !line.notes;
    let end = start;
    for (let index = start; index < lines.length; index++) {
      const [line, last] = [lines[index]!, end > start ? lines[end - 1] : undefined];
      if (isPlain(line) && isPlain(last) && last.name.length + line.name.length < MAX_TEXT_SHOWN) {
        last.name += (/^[.,;:!?)]/.test(line.name) ? "" : " ") + line.name;
      } else [lines[end], nodes[end++]] = [line, nodes[index]!];
    }
    lines.length = nodes.length = end;
  }

  function visit(node: UiNode, said: string, outerRow: string | undefined): void {
    const { role, states } = node;
    if (node !== tree.root && (states.has("hidden") || (states.has("offscreen") && !all))) return;
    if (role === "scrollbar") return;
    const row = role === "row" ? node.handle.key : outerRow ?? (role === "paragraph" ? node.handle.key : undefined);
    const line = lineOf(node, said, row);
    const index = lines.length;
    if (line) {
      lines.push(line);
      nodes.push(node);
      const isRepeatable = node.children.length > 0 && !LAYERS.has(role) && !COLLECTIONS.has(role);
      said = isRepeatable ? normalize(`${line.name} ${line.value ?? ""}`) : "";
    }
    const closed = CLOSED_ROLES.has(role) && !states.has("expanded") && (role !== "combobox" || !!line?.value);
    for (const child of node.children) if (!closed || isInteractive(child)) visit(child, said, row);
    if (line) revise(index);
    if (role === "paragraph") joinTexts(index);
  }

  visit(tree.root, "", undefined);
  return { lines, nodes };
}

function clipped(text: string, limit: number, from = 0): string {
  if (text.length <= limit) return quote(text);
  const part = text.slice(from, from + limit).toWellFormed();
  return `${from > 0 ? "…" : ""}${quote(part)}${from + limit < text.length ? "…" : ""}`;
}

/** `from` is where in a long value to start showing it. */
export function formatLine({ number, role, name, value, notes }: Line, from = 0): string {
  return (number === undefined ? role : `[${number}] ${role}`) +
    (name && ` ${clipped(name, MAX_TEXT_SHOWN)}`) +
    (value === undefined ? "" : ` = ${clipped(value, MAX_VALUE_SHOWN, from)}`) +
    (notes && ` ${notes}`);
}

/** As they are printed, with the cells of a row side by side. */
export function formatRows(
  lines: readonly Line[],
  format = (line: Line, _index: number) => formatLine(line),
): string[] {
  const rows: string[] = [];
  lines.forEach((line, index) => {
    if (line.row !== undefined && line.row === lines[index - 1]?.row) {
      rows[rows.length - 1] += ` | ${format(line, index)}`;
    } else rows.push(format(line, index));
  });
  return rows;
}

export function formatLines(lines: readonly Line[]): string {
  return formatRows(lines).join("\n");
}
