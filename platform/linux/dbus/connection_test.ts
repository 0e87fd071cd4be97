import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Deadline } from "../../deadline.ts";
import { libc } from "../bindings/libc.ts";
import { BUS, Connection, DBusError, isDBusError, LazyConnection, Variant } from "./mod.ts";

const soon = () => Deadline.after(20_000);
const ECHO = { destination: "test.Echo", path: "/echo", interface: "test.Echo" };

async function startBus(address) {
  const daemon = new Deno.Command("dbus-daemon", {
    args: ["--session", "--nofork", "--print-address", `--address=${address}`],
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const reader = daemon.stdout.getReader();
  await reader.read();
  await reader.cancel();
  return async () => {
    daemon.kill();
    await daemon.status;
  };
}

function busTest(name, body) {
  Deno.test({ name, ignore: Deno.build.os !== "linux", sanitizeResources: false, sanitizeOps: false }, async () => {
    const folder = await Deno.makeTempDir();
    const address = `unix:path=${folder}/bus`;
    let stop = await startBus(address);
    try {
      using client = await Connection.toBus(address, soon());
      using server = await Connection.toBus(address, soon());
      assert.ok(await server.requestName(ECHO.destination, soon()));
      server.exportObject(ECHO.path, {
        "test.Echo.Echo": { returns: "v", handle: ({ args }) => args },
        "test.Echo.Hang": { handle: () => new Promise(() => {}) },
        "test.Echo.Fail": { handle: () => Promise.reject(new DBusError("test.Error.Sad", "on purpose")) },
      });
      const echo = async (signature, value) => {
        const args = [new Variant(signature, value)];
        return (await client.call({ ...ECHO, member: "Echo", signature: "v", args }, soon()))[0].value;
      };
      const restart = async () => {
        await stop();
        stop = await startBus(address);
      };
      await body({ address, client, server, echo, restart });
    } finally {
      await stop();
      await Deno.remove(folder, { recursive: true });
    }
  });
}

busTest("every type survives a round trip", async ({ echo }) => {
  const basics = [
    255,
    true,
    -32768,
    65535,
    -(2 ** 31),
    2 ** 32 - 1,
    -(2n ** 63n),
    2n ** 64n - 1n,
    0.5,
    "é😀",
    "/a",
    "ai",
  ];
  assert.deepEqual(await echo("(ybnqiuxtdsog)", basics), basics);
  const nested = new Map([["a", new Variant("a(so)", [["x", "/"]])], ["b", new Variant("aay", [new Uint8Array()])]]);
  assert.deepEqual(await echo("a{sv}", nested), nested);
  assert.deepEqual(await echo("a{si}", { one: 1 }), new Map([["one", 1]]));
  const big = new Uint8Array(3_000_000).fill(7);
  assert.ok((await echo("ay", big)).filter((byte) => byte === 7).length === big.length);
});

busTest("a descriptor arrives as a working copy", async ({ echo }) => {
  const ends = new Int32Array(2);
  libc().pipe2(ends, 0);
  const copy = await echo("h", ends[1]);
  libc().write(copy, new Uint8Array([42]), 1n);
  const byte = new Uint8Array(1);
  libc().read(ends[0], byte, 1n);
  for (const fd of [...ends, copy]) libc().close(fd);
  assert.equal(byte[0], 42);
});

busTest("malformed names and values are errors, and never abort the process", async ({ client, echo }) => {
  const unfit = [["s", "a\0b"], ["o", "/a/"], ["g", "("], ["u", -1], ["a{", []], ["(ii)", [1]], ["as", [1]], [
    "h",
    9999,
  ]];
  for (const [signature, value] of unfit) await assert.rejects(echo(signature, value), { code: "INVALID_ARGS" });
  const text = fc.string({ unit: fc.constantFrom(..."a1./:-_\0é\n\ud800"), maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom("destination", "path", "interface", "member"), text, async (field, value) => {
      await assert.rejects(client.call({ ...ECHO, member: "Fail", [field]: value }, soon()));
    }),
    { seed: 1, numRuns: 300 },
  );
  assert.equal(await echo("s", "\ud800"), "\ufffd");
});

busTest("pipelined calls get their own replies", async ({ echo }) => {
  const numbers = Array.from({ length: 2000 }, (_, index) => index);
  assert.deepEqual(await Promise.all(numbers.map((number) => echo("i", number))), numbers);
});

busTest("errors keep their names, and an unexpected reply is one", async ({ client }) => {
  await assert.rejects(client.call({ ...ECHO, member: "Fail" }, soon()), { errorName: "test.Error.Sad" });
  const unexpected = client.call({ ...BUS, member: "GetId", returns: "u" }, soon());
  await assert.rejects(unexpected, (error) => isDBusError(error, "InvalidSignature"));
  await assert.rejects(Connection.toPeer("unixexec:path=true", soon()), (error) => isDBusError(error, "BadAddress"));
});

busTest("a silent peer holds up no other, and its calls end with their deadline", async ({ client }) => {
  const cancel = new AbortController();
  const deadline = Deadline.after(60_000, cancel.signal);
  const hung = Promise.allSettled(
    Array.from({ length: 600 }, () => client.call({ ...ECHO, member: "Hang" }, deadline)),
  );
  await client.call({ ...BUS, member: "GetId" }, soon());
  cancel.abort();
  assert.ok((await hung).every(({ reason }) => reason.code === "TIMEOUT"));
});

busTest("subscribers hear matching signals and monitors overhear calls", async ({ address, client, server, echo }) => {
  const heard = Promise.withResolvers();
  using _ = await client.subscribe({ member: "Rang", arg0: "it's" }, heard.resolve, soon());
  for (const word of ["other", "it's"]) {
    server.emit({ path: "/", interface: "test.Bell", member: "Rang", signature: "s", args: [word] });
  }
  assert.deepEqual((await heard.promise).args, ["it's"]);

  const overheard = Promise.withResolvers();
  using monitor = await Connection.toBus(address, soon());
  const listener = (message) => message.type === "return" && overheard.resolve(message);
  await monitor.becomeMonitor([`sender='${server.uniqueName}'`], listener, soon());
  await echo("s", "psst");
  assert.equal((await overheard.promise).args[0].value, "psst");
});

busTest("a lost bus fails pending calls and is connected to again", async ({ address, client, restart }) => {
  const lazy = new LazyConnection((deadline) => Connection.toBus(address, deadline));
  const first = await lazy.get(soon());
  const pending = assert.rejects(client.call({ ...ECHO, member: "Hang" }, soon()), DBusError);
  await restart();
  await Promise.all([pending, first.closed]);
  await (await lazy.get(soon())).call({ ...BUS, member: "GetId" }, soon());
  lazy.close();
});
