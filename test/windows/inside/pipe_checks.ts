import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { connect } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { advapi32, kernel32 } from "../../../platform/windows/bindings/libraries.ts";
import { readOut, wide } from "../../../platform/windows/bindings/memory.ts";
import { SECURITY_ATTRIBUTES } from "../../../platform/windows/bindings/structs.ts";
import { connectPipe, listenPipe } from "../../../platform/windows/pipe.ts";
import { isPrivate, makePrivate } from "../../../platform/windows/private_folder.ts";
import { processChain } from "../../../platform/windows/processes.ts";
import { owned } from "../../../platform/windows/security.ts";
import { check, WORK } from "./bench.ts";

const freshName = () => `\\\\.\\pipe\\agent-desktop-test-${crypto.randomUUID()}`;

check("the pipe names its caller, whose parent is known", async () => {
  const name = freshName();
  const listener = await listenPipe(name);
  const args = ["eval", "--no-config", `(await import("node:net")).connect(Deno.args[0]).resume()`, name];
  const child = new Deno.Command(Deno.execPath(), { args }).spawn();
  const { channel, pid } = await listener.accept();
  const [caller, parent] = processChain(pid);
  assert.deepEqual([pid, caller.executable, parent.pid], [child.pid, Deno.execPath(), Deno.pid]);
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

check("the pipe admits this user alone, and nobody once it closes", async () => {
  const name = freshName();
  const listener = await listenPipe(name);
  assert.equal(isPrivate(name), true);
  listener.close();
  assert.equal(await listener.accept(), undefined);
  assert.equal(await connectPipe(name), undefined);
});

check("a new folder is private, and an open one is refused", () => {
  const open = join(WORK, crypto.randomUUID());
  const folder = join(open, "parent", "state");
  makePrivate(folder);
  assert.equal(isPrivate(folder), true);
  using security = owned(
    readOut((out) =>
      advapi32().ConvertStringSecurityDescriptorToSecurityDescriptorW(wide("D:(A;;FA;;;WD)"), 1, out, null)
    ),
    kernel32().LocalFree,
  );
  const shared = join(open, "shared");
  kernel32().CreateDirectoryW(
    wide(shared),
    SECURITY_ATTRIBUTES.create({ nLength: SECURITY_ATTRIBUTES.size, lpSecurityDescriptor: security.handle }),
  );
  assert.throws(() => makePrivate(shared), { code: "PERM_DENIED", message: /open to other users/ });
});
