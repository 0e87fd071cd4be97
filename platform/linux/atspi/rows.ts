// The children of a table that makes its cells on demand, and may have billions.
import { elementGone } from "../../errors.ts";
import { MAX_VALUE_CHARS, type UiNode } from "../../node.ts";
import type { State, Trait } from "../../roles.ts";
import type { CellRange, Span } from "../../tree.ts";
import { type Accessible, refused } from "./accessible.ts";
import { hasState, ROLE, STATE } from "./bindings/constants.ts";
import { Element, elementOf } from "./element.ts";
import { statesOf } from "./roles.ts";
import { cellAddress, cellAt, clampRange, headerOf, rangeInView, span, type TableSize, tableSize } from "./tables.ts";
import { wholeText } from "./text.ts";
import type { View } from "./visibility.ts";
import type { Visit, Walk } from "./walk.ts";

/** A table this small is read whole. A bigger one is read from the first row in view. */
const FEW_CELLS = 48;
const MAX_CELLS = 2000;

function isFleeting(table: Element): boolean {
  return table.isSheet || (table.quirks.remakesTreeItems && table.role === ROLE.TREE);
}

export async function readRows(walk: Walk, node: UiNode, size: TableSize, view: View, page?: Span): Promise<void> {
  const table = elementOf(node);
  const sheet = table.isSheet;
  const whole = { row: 0, column: 0, rowCount: size.rows, columnCount: size.columns };
  let range = whole;
  if (page) {
    range = clampRange({ row: page.offset, column: 0, rowCount: page.limit, columnCount: FEW_CELLS }, size);
  } else if (size.rows * size.columns > (walk.visibleOnly ? FEW_CELLS : MAX_CELLS)) {
    range = await rangeInView(table.accessible, size, sheet, walk.deadline);
    const rowCount = Math.floor(MAX_CELLS / Math.max(range.columnCount, 1));
    if (!walk.visibleOnly && !sheet) range = clampRange({ ...range, rowCount }, size);
  }
  const columns = Math.max(range.columnCount, 1);
  range = { ...range, rowCount: Math.floor(walk.reserve(node, range.rowCount * columns) / columns) };
  const inner = { ...view, scrolls: true };
  const headed = !sheet && table.role !== ROLE.LIST;
  const [headers, visits] = await Promise.all([
    Promise.all(
      span(range.column, headed ? range.columnCount : 0).map(async (column) => {
        const header = await headerOf(table.accessible, column, walk.deadline);
        return header
          ? await walk.visit(header, {
            parent: table,
            view: { ...view, scrolls: false },
            cell: isFleeting(table) ? { row: -1, column, fleeting: true } : undefined,
          })
          : "gone";
      }),
    ),
    visitCells(walk, table, size, range, inner),
  ]);
  const rows = visits.map((cells) => walk.gather(node, cells)).filter((cells) => cells.length > 0);
  node.children = [
    ...walk.gather(node, headers),
    ...rows.map((cells) => size.columns > 1 ? rowOf(cells, sheet) : cells[0]!),
  ];
  const left = size.rows - rows.length;
  node.omitted = left > 0 && !page && view.visibility !== "hidden" ? left : undefined;
  if (sheet && !page && range.rowCount > 0) {
    const last = cellAddress(range.row + range.rowCount - 1, range.column + range.columnCount - 1);
    node.cellsInView = `${cellAddress(range.row, range.column)}:${last}`;
  }
}

/** A made-up row, found again through its first cell: rows move when others are added, removed or sorted. */
export async function readRow(walk: Walk, { parent, cell }: Element, first: Accessible, view: View): Promise<UiNode> {
  const { deadline } = walk;
  const size = parent && await tableSize(parent.accessible, deadline);
  if (!size || !cell) throw elementGone("its table is gone");
  const index = cell.fleeting ? -1 : await first.get<number>("Accessible.GetIndexInParent", "i", deadline);
  const row = index < 0
    ? cell.row
    : await parent.accessible.get<number>("Table.GetRowAtIndex", "i", deadline, "i", index);
  const range = clampRange({ row, column: cell.column, rowCount: 1, columnCount: FEW_CELLS }, size);
  const cells = (await visitCells(walk, parent, size, range, view)).flat().filter((visit) => typeof visit !== "string");
  deadline.throwIfExpired("reading the row");
  if (cells.length === 0) throw elementGone("its table no longer has that row");
  return rowOf(cells, parent.isSheet);
}

export function visitCells(
  walk: Walk,
  table: Element,
  size: TableSize,
  range: CellRange,
  view: View,
): Promise<Visit[][]> {
  const visit = async (row: number, column: number): Promise<Visit> => {
    if (table.isSheet) return await sheetCell(walk, table, row, column);
    const object = await cellAt(table.accessible, row, column, walk.deadline);
    return object
      ? await walk.visit(object, {
        parent: table,
        view,
        cell: { row, column, fleeting: isFleeting(table), alone: size.columns === 1 },
      })
      : "gone";
  };
  const columns = span(range.column, range.columnCount);
  return Promise.all(
    span(range.row, range.rowCount).map((row) => Promise.all(columns.map((column) => visit(row, column)))),
  );
}

/** Its role and name follow from its place, which spares a screenful of cells two calls each. */
async function sheetCell(walk: Walk, table: Element, row: number, column: number): Promise<Visit> {
  const object = await cellAt(table.accessible, row, column, walk.deadline);
  if (!object) return "gone";
  const text = await wholeText(object, walk.deadline) ?? "";
  // A full read lists the empty cells, and that is where a selector looks for what it does not see.
  if (text === "" && walk.visibleOnly) return "hidden";
  const bits = await object.states(walk.deadline).catch(refused);
  if (!bits) return "gone";
  const name = cellAddress(row, column);
  const states = statesOf({ role: ROLE.TABLE_CELL, states: bits, name }, "cell");
  if (!hasState(bits, STATE.SHOWING)) states.add("offscreen");
  const handle = new Element(table.provider, object, ROLE.TABLE_CELL, table, { row, column, fleeting: true });
  return { handle, role: "cell", name, value: text.slice(0, MAX_VALUE_CHARS), states, children: [] };
}

/** A spreadsheet's cells are known by their address, and not by what their row holds. */
function rowOf(cells: UiNode[], sheet: boolean): UiNode {
  const shared = (["selected", "selectable", "hidden", "offscreen"] as const)
    .filter((state) => cells.every(({ states }) => states.has(state)) && !(sheet && state.startsWith("select")));
  const states = new Set<State | Trait>(sheet ? shared : [...shared, "item"]);
  return { handle: elementOf(cells[0]!).withPart({ kind: "row" }), role: "row", name: "", states, children: cells };
}
