import assert from "node:assert/strict";
import { comboFromLabel, comboText } from "./shortcuts.ts";

Deno.test("a menu's spelling of a shortcut becomes what press takes", () => {
  const read = (label) => [comboFromLabel(label)].map((combo) => combo && comboText(combo))[0];
  assert.deepEqual(
    ["Shift+Ctrl+S", "Strg + Entf", "Ctrl++", "Ctrl+Plus", "F5", "", "Ctrl+", "Ctrl+K, Ctrl+C"].map(read),
    ["ctrl+shift+s", "ctrl+forwarddelete", "ctrl++", "ctrl++", "f5", undefined, undefined, undefined],
  );
});
