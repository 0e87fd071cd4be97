import type { Deadline } from "../../deadline.ts";
import { intersection, type Rect } from "../../geometry.ts";
import type { CellRange } from "../../tree.ts";
import { type Accessible, refused } from "./accessible.ts";
import { hasState, STATE } from "./bindings/constants.ts";

export interface TableSize {
  rows: number;
  columns: number;
}

/** How many rows or columns are tested at a time, and at most, in the search for the edge of the view. */
const STRIDE = 16;
const MAX_IN_VIEW = 256;

export async function tableSize(table: Accessible, deadline: Deadline): Promise<TableSize | undefined> {
  const [rows, columns] = await Promise.all(
    (["Table.NRows", "Table.NColumns"] as const).map((name) => table.property<number>(name, deadline).catch(refused)),
  );
  return rows === undefined || columns === undefined
    ? undefined
    : { rows: Math.max(rows, 0), columns: Math.max(columns, 0) };
}

export function cellAt(
  table: Accessible,
  row: number,
  column: number,
  deadline: Deadline,
): Promise<Accessible | undefined> {
  if (row < 0) return headerOf(table, column, deadline);
  return table.follow("Table.GetAccessibleAt", deadline, "ii", row, column).catch(refused);
}

export function headerOf(table: Accessible, column: number, deadline: Deadline): Promise<Accessible | undefined> {
  return table.follow("Table.GetColumnHeader", deadline, "i", column).catch(refused);
}

export function span(start: number, count: number): number[] {
  return Array.from({ length: Math.max(count, 0) }, (_, index) => start + index);
}

export function clampRange(range: CellRange, { rows, columns }: TableSize): CellRange {
  const rowCount = Math.max(0, Math.min(range.rowCount, rows - range.row));
  return { ...range, rowCount, columnCount: Math.max(0, Math.min(range.columnCount, columns - range.column)) };
}

/** `A1` for the first cell. */
export function cellAddress(row: number, column: number): string {
  let letters = "";
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26)) {
    letters = String.fromCharCode(65 + (rest - 1) % 26) + letters;
  }
  return letters + (row + 1);
}

function parseAddress(name: string): [number, number] | undefined {
  const [, letters, digits] = /\b([A-Z]{1,3})(\d+)\b/.exec(name) ?? [];
  if (!letters) return undefined;
  return [Number(digits) - 1, [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1];
}

/** The row and column of some cell in view. */
async function anchor(table: Accessible, area: Rect<"window">, sheet: boolean, deadline: Deadline): Promise<number[]> {
  for (const share of [0.5, 0.2]) {
    const point = [
      area.x + Math.min(40, area.width >> 1),
      Math.round(area.y + area.height * share),
      table.coordinateType,
    ];
    const cell = await table.follow("Component.GetAccessibleAtPoint", deadline, "iiu", ...point).catch(refused);
    if (!cell || cell.path === table.path) continue;
    // Far down a spreadsheet, a cell's index overflows 32 bits.
    if (sheet) return parseAddress(await cell.name(deadline)) ?? [0, 0];
    const index = await cell.get<number>("Accessible.GetIndexInParent", "i", deadline);
    if (index < 0) continue;
    const place = await Promise.all(
      (["Table.GetRowAtIndex", "Table.GetColumnAtIndex"] as const).map((at) =>
        table.get<number>(at, "i", deadline, "i", index)
      ),
    );
    if (place.every((part) => part >= 0)) return place;
  }
  return [0, 0];
}

/** The cells that are scrolled into view, at a cost that follows the view and not the table. */
export async function rangeInView(
  table: Accessible,
  size: TableSize,
  sheet: boolean,
  deadline: Deadline,
): Promise<CellRange> {
  const area = await table.extents(deadline);
  const [row = 0, column = 0] = area ? await anchor(table, area, sheet, deadline).catch(refused) ?? [] : [];
  const inView = async (row: number, column: number): Promise<boolean> => {
    const cell = await cellAt(table, row, column, deadline);
    if (!cell) return false;
    const [states, place] = await Promise.all([cell.states(deadline).catch(refused), cell.extents(deadline)]);
    return hasState(states ?? [], STATE.SHOWING) &&
      (!area || (place !== undefined && intersection(area, place) !== undefined));
  };
  const edge = async (
    from: number,
    step: number,
    end: number,
    test: (at: number) => Promise<boolean>,
  ): Promise<number> => {
    let last = from;
    while (Math.abs(last - from) < MAX_IN_VIEW) {
      const next = span(1, STRIDE).map((distance) => last + distance * step).filter((at) => at >= 0 && at < end);
      const furthest = (await Promise.all(next.map(test))).lastIndexOf(true);
      last = next[furthest] ?? last;
      if (furthest < STRIDE - 1) break;
    }
    return last;
  };
  const allColumns = !sheet && size.columns <= STRIDE;
  const [top, bottom, left, right] = await Promise.all([
    edge(row, -1, size.rows, (at) => inView(at, column)),
    edge(row, 1, size.rows, (at) => inView(at, column)),
    allColumns ? 0 : edge(column, -1, size.columns, (at) => inView(row, at)),
    allColumns ? size.columns - 1 : edge(column, 1, size.columns, (at) => inView(row, at)),
  ]);
  return clampRange({ row: top, column: left, rowCount: bottom - top + 1, columnCount: right - left + 1 }, size);
}
