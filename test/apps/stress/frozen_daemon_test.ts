import assert from "node:assert/strict";
import { HEARTBEAT_MS, MAX_MISSED_BEATS } from "../../../core/daemon/protocol.ts";
import { AgentDesktop } from "../../../mod.ts";
import { withBinding } from "../../e2e/doors/python.ts";
import { EXECUTABLE, Sandbox } from "../../support/mod.ts";

const FREEZE_AND_CALL = `import os, signal
adapter = lib.ad_adapter_create()
def ask():
    out = ctypes.c_void_p()
    lib.ad_call(adapter, b"daemon status", None, ctypes.byref(out))
    return ctypes.string_at(out).decode()
pid = json.loads(ask())["data"]["pid"]
os.kill(pid, signal.SIGSTOP)
try:
    print(ask())
finally:
    os.kill(pid, signal.SIGCONT)`;

async function withDaemon(use) {
  await using sandbox = new Sandbox();
  sandbox.defer(() => sandbox.cli.raw("daemon", "stop"));
  using client = new AgentDesktop({ executable: EXECUTABLE, env: sandbox.env });
  await use(sandbox, client, (await client.daemonStatus()).pid);
}

function assertFrozen({ code, message, disposition }) {
  assert.deepEqual([code, message, disposition.delivery], ["INTERNAL", "The daemon is frozen", "delivery_uncertain"]);
}

Deno.test("no door waits for ever on a frozen daemon, and none gives up on a slow one", async () => {
  const slowMs = HEARTBEAT_MS * (MAX_MISSED_BEATS + 1);
  await Promise.all([
    withDaemon(async ({ cli }, client, pid) => {
      Deno.kill(pid, "SIGSTOP");
      const errors = await Promise.all([
        cli.fails("INTERNAL", "daemon", "status"),
        client.request({ command: "daemon status" }).then(({ error }) => error),
      ]).finally(() => Deno.kill(pid, "SIGCONT"));
      errors.forEach(assertFrozen);
      assert.equal((await client.daemonStatus()).pid, pid);
    }),
    withDaemon(async (sandbox) =>
      assertFrozen(JSON.parse(await sandbox.output(...withBinding(FREEZE_AND_CALL))).error)
    ),
    withDaemon(({ cli }, client) => Promise.all([cli.ok("wait", slowMs), client.wait({ ms: slowMs })])),
  ]);
});
