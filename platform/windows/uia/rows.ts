/** Rows for a table that has only cells. */
import type { UiNode } from "../../node.ts";
import type { Element, Reading } from "../element.ts";

class Row implements Element {
  constructor(readonly key: string, private readonly cells: readonly Element[]) {}

  async read(reading: Reading): Promise<UiNode> {
    const node = this.nodeIn(reading);
    if (reading.extent !== "node") { for (const cell of this.cells) node.children.push(await cell.read(reading)); }
    return node;
  }

  nodeIn(reading: Reading): UiNode {
    return reading.node(this, { role: "row", name: "", states: new Set(["item"]) });
  }

  plan(): Promise<undefined> {
    return Promise.resolve(undefined);
  }
}

/** Moves the table's cells under made-up rows. `rowOf` has the row of each. */
export function groupIntoRows(table: UiNode, rowOf: ReadonlyMap<UiNode, number>, reading: Reading): void {
  const rows = [...Map.groupBy(rowOf.keys(), (cell) => rowOf.get(cell)!).values()].map((cells) => {
    const key = `row:${cells.map(({ handle }) => handle.key).join("+")}`;
    const row = new Row(key, cells.map(({ handle }) => reading.elementOf(handle))).nodeIn(reading);
    row.children = cells;
    return row;
  });
  table.children = [...table.children.filter((child) => !rowOf.has(child)), ...rows];
}
