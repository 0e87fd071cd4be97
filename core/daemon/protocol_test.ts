import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SEEDED } from "../../test/unit/nodes.ts";
import { Wire } from "./protocol.ts";

/** A channel that reads back what was written, in pieces of these sizes. */
function loop(sizes) {
  const bytes = [];
  let turn = 0;
  const next = () => sizes[turn++ % sizes.length];
  return {
    write: (data) =>
      Promise.resolve(data.subarray(0, next()).reduce((count, byte) => (bytes.push(byte), count + 1), 0)),
    read(buffer) {
      const piece = bytes.splice(0, next());
      buffer.set(piece);
      return Promise.resolve(piece.length || null);
    },
  };
}

Deno.test("messages arrive whole and in order, however the stream is cut", async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit: "binary" })), sizes, async (texts, sizes) => {
      const wire = new Wire(loop(sizes));
      await Promise.all(texts.map((text) => wire.send({ text })));
      for (const text of texts) assert.deepEqual(await wire.receive(), { text });
      assert.equal(await wire.receive(), undefined);
    }),
    SEEDED,
  );
});

Deno.test("an endless line is refused at the limit", async () => {
  let read = 0;
  const endless = { read: (buffer) => Promise.resolve((read += buffer.fill(32).length, buffer.length)) };
  await assert.rejects(new Wire(endless, 100_000).receive(), /larger than/);
  assert.ok(read < 200_000);
});
