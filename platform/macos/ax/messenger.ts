import { Owner } from "../bindings/core_foundation.ts";
import type { Ref } from "../bindings/library.ts";

/** Enough to hide the round trip. An app answers on one thread, and a frozen one must not use up the FFI threads. */
const IN_FLIGHT_PER_APP = 4;

interface Lane {
  running: number;
  waiting: (() => void)[];
}

/** What all accessibility messages share: a queue for each app, and the strings that name attributes. */
export class Messenger {
  closed = false;
  readonly #lanes = new Map<number, Lane>();
  readonly #inFlight = new Set<Promise<unknown>>();
  readonly #constants = new Owner();
  readonly #names = new Map<string, Ref>();
  readonly #nameLists = new Map<string, Ref>();

  /** `kAXRoleAttribute` and its kin are macros, not symbols, so their strings are built here. */
  name(name: string): Ref {
    if (!this.#names.has(name)) this.#names.set(name, this.#constants.string(name));
    return this.#names.get(name)!;
  }

  names(names: readonly string[]): Ref {
    const key = names.join();
    if (!this.#nameLists.has(key)) this.#nameLists.set(key, this.#constants.array(names.map((it) => this.name(it))));
    return this.#nameLists.get(key)!;
  }

  /** Runs `message` when the app has room for one more. */
  enqueue<T>(pid: number, message: () => Promise<T>): Promise<T> {
    const sent = this.#inTurn(pid, message);
    const forget = (): boolean => this.#inFlight.delete(sent);
    this.#inFlight.add(sent);
    sent.then(forget, forget);
    return sent;
  }

  async #inTurn<T>(pid: number, message: () => Promise<T>): Promise<T> {
    const lane = this.#lanes.get(pid) ?? { running: 0, waiting: [] };
    this.#lanes.set(pid, lane);
    if (lane.running < IN_FLIGHT_PER_APP) lane.running++;
    else await new Promise<void>((resolve) => lane.waiting.push(resolve));
    try {
      return await message();
    } finally {
      const next = lane.waiting.shift();
      if (next) next();
      else if (--lane.running === 0) this.#lanes.delete(pid);
    }
  }

  /** Other threads use the names until their messages end, which each does within its timeout. */
  async close(): Promise<void> {
    this.closed = true;
    while (this.#inFlight.size > 0) await Promise.allSettled(this.#inFlight);
    this.#constants[Symbol.dispose]();
  }
}
