/** A map that forgets its least recently used entries, so that a long-lived daemon stays the same size. */
export class RecentMap<Key, Value> {
  private readonly entries = new Map<Key, Value>();

  constructor(private readonly capacity: number, private readonly onForget?: (value: Value) => void) {}

  get(key: Key): Value | undefined {
    const value = this.entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  /** The key's value, made now if there is none. */
  obtain(key: Key, make: () => Value): Value {
    const value = this.entries.get(key) ?? make();
    this.set(key, value);
    return value;
  }

  set(key: Key, value: Value): void {
    this.entries.delete(key);
    this.entries.set(key, value);
    if (this.entries.size <= this.capacity) return;
    const [oldest, forgotten] = this.entries.entries().next().value!;
    this.entries.delete(oldest);
    this.onForget?.(forgotten);
  }
}
