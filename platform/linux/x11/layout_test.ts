import assert from "node:assert/strict";
import { keysymOfKey } from "../keyboard/keysyms.ts";
import { stepsOf } from "../keyboard/steps.ts";
import { Layout } from "./layout.ts";

const [SHIFT, ALT_GR] = [1, 128];
const type = { mask: SHIFT | ALT_GR, levels: new Map([[SHIFT, 1], [ALT_GR, 2], [SHIFT | ALT_GR, 3]]) };
const key = (keycode: number, groups: string[][], modifiers = 0) => ({
  keycode,
  modifiers,
  groups: groups.map((names) => ({ type, keysyms: names.map(keysymOfKey) })),
});
const keys = [
  key(8, []),
  key(24, [["q", "Q", "@", "Ω"], ["й", "Й"]]),
  key(50, [["shift"]], SHIFT),
  key(92, [["iso_level3_shift"]], ALT_GR),
  key(93, []),
];

Deno.test("a character is reached with the modifiers of its level", () => {
  const layout = new Layout(keys, { lockedMods: 0, group: 0 });
  const chords = [..."qQ@Ωй"].map((character) => layout.chord(keysymOfKey(character)));
  assert.deepEqual([chords, layout.spare], [[[24], [50, 24], [92, 24], [50, 92, 24], undefined], [93]]);
});

Deno.test("only the active group counts", () => {
  const layout = new Layout(keys, { lockedMods: 0, group: 1 });
  assert.deepEqual([layout.chord(keysymOfKey("Й")), layout.chord(keysymOfKey("q"))], [[50, 24], undefined]);
});

Deno.test("text with a control character is refused before any of it is sent", () => {
  assert.throws(() => stepsOf({ kind: "text", text: "a\x1bb" }), { code: "INVALID_ARGS" });
});
