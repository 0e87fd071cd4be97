import type { Json } from "../../../support/cli.ts";
import { KIND, Remote } from "./protocol.ts";

const [badPasteboardSyncErr, badPasteboardIndexErr, badPasteboardFlavorErr] = [-25130, -25131, -25133];
const notPasteboardOwnerErr = -25135;

export class Pasteboard {
  /** Each item's data by flavour. */
  items = new Map<number, Record<string, Uint8Array>>();
  readonly #synchronized = new Set<number>();
  #created = 0;
  #owner = 0;

  create(name: string): [number, Remote?] {
    return name === "com.apple.pasteboard.clipboard" ? [0, new Remote(KIND.object, ++this.#created)] : [-50];
  }

  answer(name: string, board: number, item: number, flavor: string, data: Uint8Array): [number, Json?] {
    if (name === "synchronize") return this.#synchronized.add(board), [0];
    if (name === "clear") return this.#owner = board, this.items = new Map(), [0];
    if (!this.#synchronized.has(board)) return [badPasteboardSyncErr];
    const [id, flavors] = [[...this.items.keys()][item - 1], this.items.get(item) ?? {}];
    if (name === "count") return [0, this.items.size];
    if (name === "identifier") return id === undefined ? [badPasteboardIndexErr] : [0, id];
    if (name === "flavors") return [0, Object.keys(flavors)];
    if (name === "data") return flavors[flavor] ? [0, flavors[flavor]] : [badPasteboardFlavorErr];
    if (this.#owner !== board) return [notPasteboardOwnerErr];
    this.items.set(item, { ...flavors, [flavor]: data });
    return [0];
  }
}
