import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NAMED_KEYS } from "../../platform/input.ts";
import { SEEDED } from "../../test/unit/nodes.ts";
import { formatCombo, parseCombo, refuseBlocked } from "./combo.ts";

const parse = (text) => parseCombo(text, (name) => name === "f13");

Deno.test("the contract's spellings", () => {
  const cases = {
    "Cmd + Shift + S": "meta+shift+s",
    "A": "shift+a",
    "ctrl+A": "ctrl+a",
    "enter": "return",
    "delete": "backspace",
    "ctrl++": "ctrl++",
    "option+comma": "alt+,",
    "f13": "f13",
    "ß": "ß",
  };
  for (const [text, expected] of Object.entries(cases)) assert.equal(formatCombo(parse(text)), expected);
  for (const text of ["", "ctrl+", "hyper+a", "f99", "a+ctrl+b", "\n", "ctrl++a"]) {
    assert.throws(() => parse(text), { code: "INVALID_ARGS" }, text);
  }
});

Deno.test("modifiers may come in any order, and a printed combination parses to itself", async () => {
  const key = fc.constantFrom(...NAMED_KEYS, "a", "é", "+", "/");
  await fc.assert(
    fc.property(fc.shuffledSubarray(["meta", "ctrl", "alt", "shift"]), key, (modifiers, key) => {
      const combo = parse([...modifiers, key].join("+"));
      assert.deepEqual([combo.key, combo.modifiers.toSorted()], [key, modifiers.toSorted()]);
      assert.deepEqual(parse(formatCombo(combo)), combo);
    }),
    SEEDED,
  );
});

Deno.test("any text parses or is INVALID_ARGS", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      try {
        parse(text);
      } catch (error) {
        assert.equal(error.code, "INVALID_ARGS");
      }
    }),
    SEEDED,
  );
});

Deno.test("blocked combinations stay blocked under other spellings and more modifiers", () => {
  const blocked = {
    linux: ["alt+f4", "shift+option+tab", "super", "ctrl+alt+delete"],
    macos: ["ctrl+cmd+q"],
    windows: ["win+l"],
  };
  for (const [os, texts] of Object.entries(blocked)) {
    for (const text of texts) assert.throws(() => refuseBlocked(parse(text), os), { code: "POLICY_DENIED" }, text);
  }
  refuseBlocked(parse("ctrl+q"), "macos");
});
