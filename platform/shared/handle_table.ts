import { elementGone } from "../errors.ts";
import type { Handle } from "../node.ts";
import type { TreeProvider } from "../tree.ts";

/** What the table needs to know about one OS's element objects. */
export interface NativeKind<Native> {
  /** Equal for two objects that stand for one element. Without `same`, it must also differ for any two elements. */
  hash(native: Native): string;
  /** Tells apart elements whose hashes collide. */
  same?(a: Native, b: Native): boolean;
  /** Gives one owned reference back to the OS. */
  free(native: Native): void;
}

interface Entry<Native> {
  readonly handle: Handle;
  readonly hash: string;
  readonly native: Native;
  references: number;
}

/** Gives each element one handle and keeps one native reference for it, until the handle's last owner lets go. */
export class HandleTable<Native> {
  readonly #buckets = new Map<string, Entry<Native>[]>();
  readonly #entries = new Map<Handle, Entry<Native>>();
  // A key that outlives this table, in a saved ref, must not name whichever element a later table meets first.
  readonly #keyPrefix = crypto.randomUUID().slice(0, 8);
  #issued = 0;

  constructor(private readonly provider: TreeProvider, private readonly kind: NativeKind<Native>) {}

  /** Takes over the caller's reference to `native`, and gives the caller one reference to the element's handle. */
  adopt(native: Native): Handle {
    const hash = this.kind.hash(native);
    const bucket = this.#buckets.get(hash) ?? [];
    const known = bucket.find((entry) => this.kind.same?.(entry.native, native) ?? true);
    if (known) {
      this.kind.free(native);
      known.references++;
      return known.handle;
    }
    const key = this.kind.same ? `${this.#keyPrefix}-${++this.#issued}` : hash;
    const entry = { handle: { provider: this.provider, key }, hash, native, references: 1 };
    this.#buckets.set(hash, [...bucket, entry]);
    this.#entries.set(entry.handle, entry);
    return entry.handle;
  }

  /** The OS's object, on loan for as long as the handle has an owner. */
  native(handle: Handle): Native {
    return this.#entry(handle).native;
  }

  retain(handle: Handle): void {
    this.#entry(handle).references++;
  }

  /** Does nothing for a handle that is already free, so owners may let go after `clear`. */
  release(handle: Handle): void {
    const entry = this.#entries.get(handle);
    if (!entry || --entry.references > 0) return;
    this.#entries.delete(handle);
    const rest = this.#buckets.get(entry.hash)!.filter((other) => other !== entry);
    if (rest.length > 0) this.#buckets.set(entry.hash, rest);
    else this.#buckets.delete(entry.hash);
    this.kind.free(entry.native);
  }

  /** How many elements are held. */
  get size(): number {
    return this.#entries.size;
  }

  /** Frees every element, whoever still owns it. */
  clear(): void {
    for (const { native } of this.#entries.values()) this.kind.free(native);
    this.#entries.clear();
    this.#buckets.clear();
  }

  #entry(handle: Handle): Entry<Native> {
    const entry = this.#entries.get(handle);
    if (!entry) throw elementGone("its handle was released");
    return entry;
  }
}
