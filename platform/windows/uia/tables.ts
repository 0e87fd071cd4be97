/** A table's cells by row and column, through the Grid and Table patterns. */
import type { UiNode } from "../../node.ts";
import type { CellRange, TablePage } from "../../tree.ts";
import { IUIAutomationElement, IUIAutomationElementArray } from "../bindings/interfaces.ts";
import type { Reading } from "../element.ts";
import { cachedProperties, elementsOf } from "./client.ts";
import { Traversal, type UiaElement } from "./elements.ts";
import { textProperty } from "./facts.ts";
import { patternOf } from "./patterns.ts";

async function headersOf({ client, native }: UiaElement): Promise<string[]> {
  using table = await patternOf(native, "Table");
  const headers: string[] = [];
  for (using header of elementsOf(await table?.object(IUIAutomationElementArray, "GetCurrentColumnHeaders"))) {
    using described = await client.refresh(header);
    headers.push(textProperty(cachedProperties(described), "Name") ?? "");
  }
  return headers;
}

export async function readGrid(
  element: UiaElement,
  range: CellRange,
  reading: Reading,
): Promise<TablePage | undefined> {
  const { client, native } = element;
  using grid = await patternOf(native, "Grid");
  if (!grid) return undefined;
  using fresh = await client.refresh(native);
  const get = cachedProperties(fresh);
  const [totalRows, totalColumns] = [Number(get("GridRowCount") ?? 0), Number(get("GridColumnCount") ?? 0)];
  const lastColumn = Math.min(totalColumns, range.column + range.columnCount);
  const traversal = new Traversal(client, reading);
  const rows: UiNode[][] = [];
  for (let row = range.row; row < Math.min(totalRows, range.row + range.rowCount); row++) {
    const cells: UiNode[] = [];
    for (let column = range.column; column < lastColumn; column++) {
      using item = await grid.object(IUIAutomationElement, "GetItem", row, column);
      using described = item && await client.refresh(item);
      if (!described) continue;
      const cell = traversal.nodeFor(described);
      if (!cell.states.has("secure")) cell.value ??= cell.name;
      cells.push(cell);
    }
    rows.push(cells);
  }
  const headers = (await headersOf(element)).slice(range.column, lastColumn);
  return { rows, headers: headers.length > 0 ? headers : undefined, totalRows, totalColumns };
}
