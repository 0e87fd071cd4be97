import assert from "node:assert/strict";
import { join } from "node:path";
import { PrivateFolder } from "../private_folder.ts";
import { KEPT_SEGMENTS, Ledger, SEGMENT_BYTES } from "./ledger.ts";
import { rowsOf } from "./ledger_rows.ts";

function scratch() {
  const path = Deno.makeTempDirSync();
  const ledger = new Ledger({ stateRoot: new PrivateFolder(path) });
  const file = join(ledger.folder, "00000001.jsonl");
  return { ledger, file, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

Deno.test("a changed, a removed and a torn line are each found, and writing goes on after them", async () => {
  const harms = [
    (text) => text.replace('"id":"1"', '"id":"9"'),
    (text) => text.replace(/.*"id":"1".*\n/, ""),
    (text) => text.slice(0, -9),
  ];
  for (const harm of harms) {
    using state = scratch();
    const { ledger, file } = state;
    await Promise.all(["0", "1", "2"].map((id) => ledger.append({ type: "intent", id }, false)));
    await ledger.append({ type: "intent", id: "3" }, false);
    assert.deepEqual(ledger.verify(), { lines: 5, damage: [] });
    Deno.writeTextFileSync(file, harm(Deno.readTextFileSync(file)));
    await ledger.append({ type: "intent", id: "4" }, true);
    assert.equal(ledger.verify().damage.length, 1);
    assert.equal(rowsOf(ledger).next().value.id, "4");
  }
});

Deno.test("its size is bounded, the newest rows stay, and a file that has lost its end is found", async () => {
  using state = scratch();
  for (let id = 0; id < 30; id++) {
    await state.ledger.append({ type: "intent", id, label: "x".repeat(SEGMENT_BYTES / 4) }, false);
  }
  assert.equal(state.ledger.segments().length, KEPT_SEGMENTS);
  assert.deepEqual([state.ledger.verify().damage, rowsOf(state.ledger).next().value.id], [[], 29]);
  const oldest = join(state.ledger.folder, state.ledger.segments()[0]);
  Deno.writeTextFileSync(oldest, Deno.readTextFileSync(oldest).split("\n").slice(0, -2).join("\n"));
  assert.match(state.ledger.verify().damage[0].problem, /lost its end/);
});

Deno.test("version 1 opens, and an intent with no outcome is unknown", () => {
  using state = scratch();
  Deno.mkdirSync(state.ledger.folder);
  Deno.writeTextFileSync(
    state.file,
    [
      '{"type":"header","version":1,"sum":"0"}',
      '{"type":"intent","id":"a","action":"click","sum":"0"}',
      '{"type":"intent","id":"b","action":"type","sum":"0"}',
      '{"type":"outcome","id":"a","outcome":"pass","delivery":"delivered_verified","sum":"0"}',
    ].join("\n"),
  );
  assert.deepEqual([...rowsOf(state.ledger)].map(({ action, outcome }) => `${action} ${outcome}`), [
    "type unknown",
    "click pass",
  ]);
});
