import type { Handle, UiNode } from "../../platform/node.ts";
import type { Role } from "../../platform/roles.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Tree } from "../tree/tree.ts";

/** What an element must still be for its ref to reach it. */
export interface Identity {
  handle: Handle;
  role: Role;
  name: string;
  /** The list entry round it, and the text that told that entry from others. */
  item?: { handle: Handle; text: string };
}

export interface Entry extends Identity {
  number: number;
  window: WindowInfo;
  /** What a person would call it, which may take its neighbours to know. */
  label: string;
  /** Seen to be gone. A toolkit may give its address to a new element, which must not inherit the ref. */
  dead?: boolean;
  /** How many snapshots hold it. */
  uses: number;
  /** The identity as it is saved. */
  digest?: string;
}

export function identityOf(tree: Tree, node: UiNode): Identity {
  const item = tree.itemOf(node);
  const { handle, role, name } = node;
  return { handle, role, name, item: item && { handle: item.handle, text: tree.itemText(item) } };
}

/** What a person would tell the element by, without its native address. */
export function description({ role, name, item }: Identity): string {
  return `${role}\0${name}\0${item?.text ?? ""}`;
}

function sameDescription(a: Identity, b: Identity): boolean {
  return a.role === b.role && a.name === b.name && (a.item?.text ?? "") === (b.item?.text ?? "");
}

/** The numbers of one window, and of dialogs first seen along with it. A number is never given out twice. */
export class Numbering {
  /** By handle key. An element has an entry for each description under which a snapshot still holds it. */
  private readonly entries = new Map<string, Entry[]>();
  private last = 0;

  /** The element's entry, held once more until `release`. */
  hold(window: WindowInfo, identity: Identity, label: string): Entry {
    let entry = this.find(window, identity);
    if (!entry) {
      const { key } = identity.handle;
      entry = { ...identity, window, label, number: ++this.last, uses: 0 };
      this.entries.set(key, [entry].concat(this.entries.get(key) ?? []));
      for (const handle of handlesOf(entry)) handle.provider.retain(handle);
    } else if (identity.item && entry.item!.handle.key !== identity.item.handle.key) {
      // The toolkit rebuilt the row round the same element.
      identity.item.handle.provider.retain(identity.item.handle);
      entry.item!.handle.provider.release(entry.item!.handle);
      entry.item = identity.item;
    }
    entry.label = label;
    entry.uses++;
    return entry;
  }

  /** The number that the node has, if it has been given one. */
  numberOf(view: Tree & { window: WindowInfo }, node: UiNode): number | undefined {
    return this.find(view.window, identityOf(view, node))?.number;
  }

  release(entry: Entry): void {
    if (--entry.uses > 0) return;
    const { key } = entry.handle;
    const others = this.entries.get(key)!.filter((each) => each !== entry);
    if (others.length > 0) this.entries.set(key, others);
    else this.entries.delete(key);
    for (const handle of handlesOf(entry)) handle.provider.release(handle);
  }

  private find({ id }: WindowInfo, identity: Identity): Entry | undefined {
    return this.entries.get(identity.handle.key)
      ?.find((entry) => !entry.dead && entry.window.id === id && sameDescription(entry, identity));
  }
}

function handlesOf({ handle, item }: Identity): Handle[] {
  return item ? [handle, item.handle] : [handle];
}
