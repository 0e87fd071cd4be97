import assert from "node:assert/strict";
import { cleanName } from "./names.ts";
import { quirksOf } from "./quirks.ts";

Deno.test("GTK 4's doubled names and class names are undone, and no others", () => {
  const names = ["7 7", "Save as Save as", "_Cancel Cancel", "Save _as Save as", "GtkButton", "a_b", "On Off", "7", ""];
  assert.deepEqual(
    names.map((name) => cleanName(name, "button", quirksOf("GTK", "app"))),
    ["7", "Save as", "Cancel", "Save as", "", "a_b", "On Off", "7", ""],
  );
  assert.equal(cleanName("Bora Bora", "button", quirksOf("Qt", "app")), "Bora Bora");
});
