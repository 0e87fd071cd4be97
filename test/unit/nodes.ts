/** Hand-built trees, for the engine's pure logic. */
import * as fc from "fast-check";
import { Tree } from "../../core/tree/tree.ts";

export const SEEDED = { seed: 20270103, numRuns: 200 };

/** Counts references, so that a test can see a handle leak. */
export const provider = {
  held: 0,
  retain: () => void provider.held++,
  release: () => void provider.held--,
};

let keys = 0;

export function node(role, name = "", { states = [], key = `k${keys++}`, ...details } = {}, ...children) {
  return { handle: { provider, key }, role, name, states: new Set(states), children, ...details };
}

export function windowOf(...children) {
  return new Tree(node("window", "Test", {}, ...children));
}

export function at(x, y, width = 100, height = 20) {
  return { bounds: { space: "screen", x, y, width, height } };
}

const anyText = fc.oneof(
  fc.constantFrom("", "Save", "Delete", "Alice", 'a "b"\n[1] button "x"'),
  fc.string({ unit: "binary", maxLength: 8 }),
);

/** Windows of up to 12 controls drawn from the same 12 handles, so that two of them overlap as two moments would. */
export const anyWindow = fc.uniqueArray(
  fc.record({
    key: fc.integer({ min: 0, max: 11 }).map((index) => `h${index}`),
    role: fc.constantFrom("button", "textfield", "checkbox", "statictext", "link"),
    name: anyText,
    value: anyText,
    states: fc.subarray(["checked", "disabled", "hidden", "offscreen"]),
    row: fc.option(fc.constantFrom("Alice", "Bob")),
  }),
  { selector: ({ key }) => key },
).map((controls) =>
  windowOf(...controls.map(({ role, name, row, ...rest }) => {
    const control = node(role, name, rest);
    const label = node("statictext", row ?? "", { key: `label-${rest.key}` });
    return row ? node("row", "", { key: `row-${rest.key}` }, label, control) : control;
  }))
);
