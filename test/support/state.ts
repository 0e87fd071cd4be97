import assert from "node:assert/strict";
import type { Json } from "./cli.ts";
import { eventually } from "./wait.ts";

/** What a fixture app says about itself. test/fixtures/README.md lists the keys. */
export class StateFile {
  constructor(readonly statePath: string) {}

  get state(): Json {
    return JSON.parse(Deno.readTextFileSync(this.statePath));
  }

  /** Asserts that these keys have these values now. */
  has(expected: Record<string, unknown>): void {
    const { state } = this;
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, state[key]])), expected);
  }

  /** Waits until these keys have these values. */
  becomes(expected: Record<string, unknown>, timeoutMs?: number): Promise<void> {
    return eventually(() => this.has(expected), timeoutMs);
  }

  /** Waits until the state passes this test, and gives it. */
  until(test: (state: Json) => unknown, timeoutMs?: number): Promise<Json> {
    return eventually(() => {
      const { state } = this;
      assert.ok(test(state), `Gave up waiting for ${test} in ${JSON.stringify(state)}`);
      return state;
    }, timeoutMs);
  }
}
