import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SEEDED } from "../../../test/unit/nodes.ts";
import { jsonSchemaOf } from "../../command.ts";
import { findCommand } from "../table.ts";
import { parseBatch } from "./batch_input.ts";

const fromArgv = (text) => parseBatch(text, (command) => jsonSchemaOf(findCommand(command).args));
const stripped = (json) =>
  json.replace(/(\\*)"/g, (_, run) => "\\".repeat(run.length >> 1) + (run.length % 2 ? '"' : ""));
const escaped = (json) => json.replace(/(\\*)"/g, '$1$1\\"');

const BATCH = [
  { command: "set-value", args: { ref_id: "row:Alice >> textfield:Age", timeout_ms: 5, secret: true, value: "5" } },
  { args: { expect: ["text=Saved"], ref_id: "@s1:e2", text: "Hello, world [1]: C:\\temp\né" }, command: "type" },
  { command: "mouse-click", args: { xy: "5,5", modifiers: ["ctrl", "shift"] }, session: "7" },
  { command: "status", args: {} },
  { command: "version" },
];

Deno.test("a batch whose quotes PowerShell dropped, or left escaped, is the batch that was written", () => {
  const compact = JSON.stringify(BATCH);
  for (const json of [compact, compact.replaceAll('":', '": ').replaceAll(',"', ', "')]) {
    for (const text of [json, stripped(json), escaped(json)]) assert.deepEqual(fromArgv(text), BATCH, text);
  }
});

Deno.test("text without its quotes comes back exactly, or is refused", () => {
  const text = fc.array(fc.constantFrom(...'ab5 ,:{}[]"\\\n', "null", "text:", ",app:", ",secret:true"), {
    maxLength: 8,
  })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, (text) => {
      const batch = [{ command: "type", args: { ref_id: "textfield:Name", text } }];
      assert.deepEqual(fromArgv(escaped(JSON.stringify(batch))), batch);
      let restored;
      try {
        restored = fromArgv(stripped(JSON.stringify(batch)));
      } catch (error) {
        return assert.equal(error.code, "INVALID_ARGS");
      }
      assert.deepEqual(restored, batch);
    }),
    { ...SEEDED, numRuns: 3000 },
  );
});

Deno.test("text that could run on into the next argument is refused, with a way out", () => {
  assert.throws(() => fromArgv("[{command:type,args:{ref_id:@s1:e2,text:a,app:b}}]"), /the end of text is unclear/);
  const args = { text: "a", ref_id: "@s1:e2", app: "b" };
  assert.deepEqual(fromArgv("[{command:type,args:{text:a,ref_id:@s1:e2,app:b}}]"), [{ command: "type", args }]);
});

Deno.test("only a command line has its quotes put back", () => {
  assert.throws(() => parseBatch("[{command:version}]"), /not JSON: at position 2/);
});
