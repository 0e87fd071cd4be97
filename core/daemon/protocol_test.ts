import assert from "node:assert/strict";
import * as fc from "fast-check";
import { SEEDED } from "../../test/unit/nodes.ts";
import { excessIn, MAX_NESTING } from "./json.ts";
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

Deno.test("a stream that ends anywhere gives the whole messages before that, and never part of one", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.jsonValue(), { minLength: 1 }), fc.nat(), async (values, cut) => {
      const lines = values.map((value) => `${JSON.stringify({ value })}\n`);
      const whole = new TextEncoder().encode(lines.join(""));
      const bytes = whole.subarray(0, cut % whole.length);
      const channel = loop([7]);
      for (let done = 0; done < bytes.length;) done += await channel.write(bytes.subarray(done));
      const wire = new Wire(channel);
      for (const line of lines.slice(0, bytes.filter((byte) => byte === 10).length)) {
        assert.deepEqual(await wire.receive(), JSON.parse(line));
      }
      assert.equal(await wire.receive(), undefined);
    }),
    SEEDED,
  );
});

Deno.test("the limit counts each message's bytes, however the stream is cut", async () => {
  const size = fc.integer({ min: 1, max: 40 });
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: "binary" }), size, async (text, size) => {
      const bytes = new TextEncoder().encode(JSON.stringify(text)).length;
      const [exact, short] = [new Wire(loop([size]), bytes), new Wire(loop([size]), bytes - 1)];
      await Promise.all([exact.send(text), exact.send(text), short.send(text)]);
      assert.deepEqual([await exact.receive(), await exact.receive()], [text, text]);
      await assert.rejects(short.receive(), /larger than/);
    }),
    SEEDED,
  );
});

Deno.test("nesting is counted outside strings alone", () => {
  const wrapped = (text, depth) =>
    depth === 0 ? text : depth % 2 ? [text, wrapped(text, depth - 1)] : { [text]: wrapped(text, depth - 1) };
  const text = fc.string({ unit: fc.constantFrom(...'[]{}"\\a') });
  fc.assert(
    fc.property(text, fc.integer({ min: MAX_NESTING - 2, max: MAX_NESTING + 2 }), (text, depth) => {
      assert.equal(excessIn(JSON.stringify(wrapped(text, depth))) !== undefined, depth > MAX_NESTING);
    }),
    SEEDED,
  );
});
