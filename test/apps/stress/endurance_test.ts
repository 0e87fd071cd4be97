import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { KEPT_SEGMENTS, SEGMENT_BYTES } from "../../../core/guards/ledger.ts";
import { eventually, startDesktop } from "../../support/mod.ts";
import { clientOf, descriptorsOf, failure, PATIENT, statusOf } from "./rig.ts";

const CALLS = Number(Deno.env.get("STRESS_CALLS") ?? 10_000);
/** A leak of a few kilobytes a call ends the daemon, where the collector's moods could hide it in the resident size. */
const HEAP_CAP = "--max-old-space-size=64,--max-semi-space-size=4";

function sizesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map((
      { parentPath, name },
    ) => [join(parentPath, name), statSync(join(parentPath, name), { throwIfNoEntry: false })?.size ?? 0]);
}

Deno.test("memory, handles and state on disk stay flat over 10,000 calls", async () => {
  await using desktop = await startDesktop({ env: { DENO_V8_FLAGS: HEAP_CAP } });
  const app = await desktop.fixture("gtk3");
  using client = clientOf(desktop);
  const { pid } = await client.daemonStatus();
  const scope = { window_id: app.windowId, ...PATIENT };
  let [calls, presses] = [0, 0];
  let field = await app.ref("textfield", "Name");

  /** How often in each hundred calls, and the call. */
  const mix = [
    [
      1,
      async () => field = (await client.find({ ...scope, role: "textfield", name: "Name", first: true })).match.ref_id,
    ],
    [1, () => (presses++, client.click({ ref_id: "button:Press", ...scope }))],
    [1, () => client.setValue({ ref_id: field, value: `Call ${calls}`, no_changes: true, ...PATIENT })],
    [3, () => client.read(scope, { agent_id: `agent-${calls}` })],
    [1, () => client.snapshot(scope)],
    [1, () => client.look({ ...scope, max_size: 200 })],
    [1, () => client.wait({ text: "Press", app: app.app, timeout: 60_000 })],
    [1, () => failure(client.wait({ ms: 60_000 }, { signal: AbortSignal.timeout(2) }), "TIMEOUT")],
    [2, () => client.clipboardSet({ text: `Call ${calls}`, ...PATIENT })],
    [8, () => client.clipboardGet(PATIENT)],
    [25, () => client.get({ ref_id: field, property: "value", ...PATIENT })],
    [15, () => client.listWindows(PATIENT)],
    [10, () => client.batch({ commands_json: [{ command: "version" }] })],
    [15, () => failure(client.click({ ref_id: `@s${calls}abcd:e1` }), "SNAPSHOT_NOT_FOUND")],
    [15, () => failure(client.click({ nonsense: calls }), "INVALID_ARGS")],
  ];
  async function runUntil(total) {
    while (calls < total) {
      for (const [times, call] of mix) for (let time = 0; time < times; time++, calls++) await call();
    }
    const files = sizesIn(desktop.stateRoot);
    const bytes = (inLedger) =>
      files.filter(([path]) => path.includes("/ledger/") === inLedger).reduce((sum, [, size]) => sum + size, 0);
    return {
      residentKiB: statusOf(pid, "VmRSS"),
      appKiB: statusOf(app.pid, "VmRSS"),
      descriptors: descriptorsOf(pid),
      threads: statusOf(pid, "Threads"),
      files: files.length,
      stateBytes: bytes(false),
      ledgerBytes: bytes(true),
    };
  }

  const warm = await runUntil(CALLS * 0.3);
  const end = await runUntil(CALLS);
  console.table({ warm, end });
  await app.becomes({ presses });
  assert.equal((await client.daemonStatus()).pid, pid);
  assert.ok(end.residentKiB < warm.residentKiB * 1.15 && end.appKiB < warm.appKiB * 1.15);
  await eventually(() => assert.ok(descriptorsOf(pid) <= warm.descriptors));
  assert.ok(end.threads <= warm.threads + 4);
  // Snapshots are pruned a quarter at a time.
  assert.ok(end.files < warm.files * 1.4 && end.stateBytes < warm.stateBytes * 1.5);
  assert.ok(end.ledgerBytes <= KEPT_SEGMENTS * SEGMENT_BYTES);
});
