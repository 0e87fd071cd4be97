import assert from "node:assert/strict";
import { Desktop, Sandbox, until } from "../../support/mod.ts";
import { mayMount, UNSHARE } from "../../support/mounts.ts";
import { clientOf, failure, PATIENT } from "./rig.ts";

/** A folder on a one-megabyte disk. It is mounted in a process of its own, and reached through that one's root. */
async function smallDisk(sandbox) {
  const folder = sandbox.path("disk");
  Deno.mkdirSync(folder);
  const script = 'mount -t tmpfs -o size=1m,mode=700 tmpfs "$0" && echo mounted && exec sleep 3600';
  const holder = sandbox.spawn([...UNSHARE, "sh", "-c", script, folder]);
  await until("the mount", () => holder.stdout || !holder.running);
  assert.equal(holder.stdout, "mounted\n", holder.stderr);
  return `/proc/${holder.pid}/root${folder}`;
}

Deno.test("a full disk", { ignore: !mayMount }, async (t) => {
  await using owner = new Sandbox();
  const disk = await smallDisk(owner);
  await using desktop = new Desktop({ AGENT_DESKTOP_HOME: `${disk}/state`, AGENT_DESKTOP_USER_HOME: disk });
  await desktop.start({ args: ["--share-home"] });
  const app = await desktop.fixture("gtk3");
  using client = clientOf(desktop);
  const scope = { window_id: app.windowId, ...PATIENT };
  const press = { ref_id: "button:Press", ...scope };
  const { session_id: session } = await client.sessionStart();
  await client.policyRevoke({ capability: "notifications" });
  await client.setValue({ ref_id: "textfield:Message", value: "Hello", ...scope });
  await client.screenshot({ output_path: `${disk}/old.png`, max_size: 200, ...PATIENT });
  const picture = Deno.readFileSync(`${disk}/old.png`);
  const policy = await client.policyShow();
  assert.throws(() => Deno.writeFileSync(`${disk}/filler`, new Uint8Array(2 << 20)), { code: "ENOSPC" });

  await t.step("changes stop when the ledger's last block is full, and each that arrived has its row", async () => {
    let presses = 0;
    const error = await failure(
      (async () => {
        for (; presses < 50; presses++) await client.click({ ...press, no_changes: true });
      })(),
      "ACTION_FAILED",
    );
    assert.equal(error.details.kind, "ledger_unwritable");
    await app.becomes({ presses });
    assert.equal((await client.ledgerShow({ action: "click" })).rows.length, presses);
  });

  await t.step("reading goes on, in a traced session too, and its refs work", async () => {
    const { match } = await client.find({ role: "textfield", name: "Message", first: true, ...scope }, { session });
    assert.equal((await client.get({ ref_id: match.ref_id, property: "value" }, { session })).value, "Hello");
  });

  await t.step("what must be written is refused, and leaves the old file whole", async () => {
    const attempts = [
      () => client.screenshot({ output_path: `${disk}/old.png`, ...PATIENT }),
      () => client.sessionStart(),
      () => client.traceExport({}, { session }),
      () => client.policyRevoke({ capability: "clipboard" }),
      () => client.click({ ref_id: "button:Send", ...scope }),
      () => client.read(scope, { trace: `${disk}/trace.jsonl`, trace_strict: true }),
    ];
    for (const attempt of attempts) assert.match((await failure(attempt(), "ACTION_FAILED")).message, /No space left/);
    assert.deepEqual(Deno.readFileSync(`${disk}/old.png`), picture);
    assert.deepEqual(await client.policyShow(), policy);
    assert.equal((await client.sessionList()).sessions.length, 1);
    app.has({ sent: [] });
  });

  await t.step("a new daemon starts, and with room again the next change works", async () => {
    await client.daemonStop();
    await client.read(scope);
    Deno.removeSync(`${disk}/filler`);
    const presses = app.state.presses + 1;
    await client.click(press);
    await app.becomes({ presses });
    await client.ledgerVerify();
  });
});
