import assert from "node:assert/strict";
import { environmentBlock, quoteArgument } from "./command_line.ts";

Deno.test("arguments are quoted by the C runtime's rules", () => {
  const quoted = ["plain", "", "a b", 'say "hi"', "C:\\a b\\", 'back\\"quote', "C:\\dir\\"].map(quoteArgument);
  assert.deepEqual(quoted, [
    "plain",
    '""',
    '"a b"',
    '"say \\"hi\\""',
    '"C:\\a b\\\\"',
    '"back\\\\\\"quote"',
    "C:\\dir\\",
  ]);
});

Deno.test("a later variable replaces one that differs only in case", () => {
  assert.equal(environmentBlock({ Path: "old", b: "2" }, { PATH: "new", A: "1" }), "A=1\0b=2\0PATH=new\0");
});
