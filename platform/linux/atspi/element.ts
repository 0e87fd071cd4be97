import type { Deadline } from "../../deadline.ts";
import { elementGone } from "../../errors.ts";
import type { Handle, UiNode } from "../../node.ts";
import type { TreeProvider } from "../../tree.ts";
import { type Accessible, implementsInterface, type Interface, refused } from "./accessible.ts";
import { ROLE } from "./bindings/constants.ts";
import type { Quirks } from "./quirks.ts";
import { cellAt } from "./tables.ts";

/** A node that stands for no object of its own. */
export type Part =
  /** A table row, whose object is its first cell. */
  | { kind: "row" }
  /** A run of its object's text, between these offsets. */
  | { kind: "text"; index: number; start: number; end: number };

export interface CellPlace {
  /** -1 for a column's header. */
  row: number;
  column: number;
  /** The table makes a new object for each look at a cell, so the place is its identity. */
  fleeting: boolean;
  /** It is the table's only column, and so the whole entry. */
  alone?: boolean;
}

/** Swing makes a new object for each look at a tree's item, so its place and name under its parent are its identity. */
export interface Branch {
  index: number;
  name: string;
}

/** The handle of an AT-SPI node. It holds nothing in the app, so it needs no releasing. */
export class Element implements Handle {
  readonly key: string;
  interfaces: readonly string[] | undefined;

  constructor(
    readonly provider: TreeProvider,
    private readonly object: Accessible,
    /** A `ROLE`. */
    readonly role: number,
    /** As it was when this was read. A cell's parent is its table. */
    readonly parent: Element | undefined,
    readonly cell?: CellPlace,
    readonly part?: Part,
    private readonly branch?: Branch,
  ) {
    const place = branch ? JSON.stringify(branch) : cell?.fleeting && `${cell.row},${cell.column}`;
    const base = place && parent ? `${parent.key}#${place}` : object.key;
    this.key = part ? `${base}#${part.kind}${part.kind === "text" ? part.index : ""}` : base;
  }

  get quirks(): Quirks {
    return this.object.app.quirks;
  }

  /** The object as it was read. Use `live` unless that was a moment ago. */
  get accessible(): Accessible {
    return this.object;
  }

  async live(deadline: Deadline): Promise<Accessible> {
    if (this.branch && this.parent) {
      const { index, name } = this.branch;
      const item = await (await this.parent.live(deadline)).follow("Accessible.GetChildAtIndex", deadline, "i", index);
      if (!item || await item.name(deadline) !== name) throw elementGone("its tree no longer has it in that place");
      return item;
    }
    if (!this.cell?.fleeting || !this.parent) return this.object;
    const cell = await cellAt(this.parent.object, this.cell.row, this.cell.column, deadline);
    if (!cell) throw elementGone("its table no longer has that cell");
    return cell;
  }

  async implements(name: Interface, deadline: Deadline): Promise<boolean> {
    this.interfaces ??= await (await this.live(deadline)).interfaces(deadline).catch(refused);
    return implementsInterface(this.interfaces ?? [], name);
  }

  get isSheet(): boolean {
    return this.role === ROLE.TABLE && this.parent?.role === ROLE.DOCUMENT_SPREADSHEET;
  }

  get frame(): Accessible {
    return this.parent?.frame ?? this.object;
  }

  /** Chromium keeps a page alive for the Back button after it has been left, elements and all. */
  async isInOpenPage(deadline: Deadline): Promise<boolean> {
    const pages = [this, ...this.ancestors()].filter(({ role }) => role === ROLE.DOCUMENT_WEB);
    const held = await Promise.all(
      pages.map(async ({ parent, object }) =>
        !parent || (await parent.object.children(deadline)).some(({ key }) => key === object.key)
      ),
    );
    return held.every(Boolean);
  }

  /** Nearest first. */
  ancestors(): Element[] {
    const ancestors: Element[] = [];
    for (let next = this.parent; next; next = next.parent) ancestors.push(next);
    return ancestors;
  }

  withPart(part: Part | undefined): Element {
    return new Element(this.provider, this.object, this.role, this.parent, this.cell, part, this.branch);
  }
}

export function elementOf(node: UiNode): Element {
  return node.handle as Element;
}
