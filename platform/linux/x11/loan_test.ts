import * as fc from "fast-check";
import assert from "node:assert/strict";
import { toRaise } from "./loan.ts";

const stack = (windows: number[]) => windows.map((window) => ({ window, managed: true, visible: true }));

Deno.test("raising those windows in turn brings back the old order, whatever has closed or opened", async () => {
  const before = [1, 2, 3, 4, 5];
  await fc.assert(
    fc.property(fc.shuffledSubarray([...before, 6]), (now) => {
      const after = toRaise(stack(before), stack(now))
        .reduce((order, raised) => [raised, ...order.filter((window) => window !== raised)], now);
      assert.deepEqual(after.filter((window) => window !== 6), before.filter((window) => now.includes(window)));
    }),
    { seed: 1 },
  );
});

Deno.test("a window that was beneath the borrowed one is not raised", () => {
  assert.deepEqual(toRaise(stack([1, 2, 3]), stack([2, 1, 3])), [1]);
});
