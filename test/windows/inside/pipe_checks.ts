import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { connectPipe, listenPipe } from "../../../platform/windows/pipe.ts";
import { isPrivate, makePrivate } from "../../../platform/windows/private_folder.ts";
import { processChain } from "../../../platform/windows/processes.ts";
import { check, WORK } from "./bench.ts";

const freshName = () => `\\\\.\\pipe\\agent-desktop-test-${crypto.randomUUID()}`;

check("the pipe names its caller, whose arguments can be read", async () => {
  const name = freshName();
  const listener = await listenPipe(name);
  const args = ["eval", "--no-config", `(await import("node:net")).connect(Deno.args[0]).resume()`, name, 'a "b" c\\'];
  const child = new Deno.Command(Deno.execPath(), { args }).spawn();
  const { channel, pid } = await listener.accept();
  const [caller, parent] = processChain(pid);
  assert.deepEqual([pid, caller.args.slice(1), parent.pid], [child.pid, args, Deno.pid]);
  channel.close();
  await child.status;
  listener.close();
});

check("many callers at once each get all that was written before the close", async () => {
  const name = freshName();
  const listener = await listenPipe(name);
  const reply = Buffer.alloc(300_000, "0123456");
  const serving = (async () => {
    for (let client; (client = await listener.accept());) {
      client.channel.write(reply).then(client.channel.close.bind(client.channel));
    }
  })();
  const viaOurs = async () => {
    const [channel, chunks, chunk] = [await connectPipe(name), [], new Uint8Array(5000)];
    for (let count; (count = await channel.read(chunk)) !== null;) chunks.push(chunk.slice(0, count));
    channel.close();
    return Buffer.concat(chunks);
  };
  const replies = await Promise.all([buffer(connect(name)), ...Array.from({ length: 30 }, viaOurs)]);
  assert.ok(replies.every((received) => received.equals(reply)));
  listener.close();
  await serving;
});

check("a name has one listener, and none once it closes", async () => {
  const name = freshName();
  const listener = await listenPipe(name);
  await assert.rejects(listenPipe(name), /taken/);
  listener.close();
  assert.equal(await listener.accept(), undefined);
  assert.equal(await connectPipe(name), undefined);
});

check("a folder is made private", () => {
  const folder = join(WORK, crypto.randomUUID());
  Deno.mkdirSync(folder);
  assert.equal(isPrivate(folder), false);
  makePrivate(folder);
  assert.equal(isPrivate(folder), true);
  assert.throws(() => makePrivate(join(folder, "absent")), { code: "PERM_DENIED" });
});
