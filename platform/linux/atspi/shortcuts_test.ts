import assert from "node:assert/strict";
import { parseShortcut } from "./shortcuts.ts";

Deno.test("each toolkit's key binding becomes what press takes", () => {
  assert.equal(parseShortcut("s;<Alt>f:s;<Primary><Shift>s"), "ctrl+shift+s");
  assert.equal(parseShortcut(";;<Shift><Control>Page_Up"), "ctrl+shift+pageup");
  assert.equal(parseShortcut("Ctrl+M"), "ctrl+m");
  assert.equal(parseShortcut("Ctrl++"), "ctrl++");
  assert.equal(parseShortcut("F5"), "f5");
});

Deno.test("a mnemonic alone, or a modifier that press lacks, is no shortcut", () => {
  for (const binding of ["", "s;<Alt>f:s;", "<VoidSymbol>", ";;<Hyper>x"]) {
    assert.equal(parseShortcut(binding), undefined);
  }
});
