import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SEEDED } from "../../test/unit/nodes.ts";
import { parseCondition } from "./conditions.ts";

Deno.test("any text is a condition of the kind that it names, or is INVALID_ARGS", async () => {
  const kind = fc.constantFrom(
    "appears",
    "gone",
    "text",
    "window",
    "app",
    "file",
    "url",
    "page-url",
    "constructor",
    "",
  );
  await fc.assert(
    fc.property(kind, fc.constantFrom("=", ""), fc.string({ unit: "binary" }), (kind, sign, text) => {
      let condition;
      try {
        condition = parseCondition(kind + sign + text);
      } catch (error) {
        return assert.equal(error.code, "INVALID_ARGS");
      }
      assert.equal(condition.kind, kind);
    }),
    SEEDED,
  );
});

Deno.test("url= takes only web addresses without credentials", () => {
  for (const url of ["file:///etc/passwd", "https://user:pw@example.test/", "example.test"]) {
    assert.throws(() => parseCondition(`url=${url}`), { code: "INVALID_ARGS" });
  }
});
