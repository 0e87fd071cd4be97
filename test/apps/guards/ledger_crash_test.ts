import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { libraryOn } from "../../e2e/guards/support.ts";
import { eventually, startDesktop } from "../../support/mod.ts";

const KILLS = 200;
const DESKTOPS = 2;

async function killDuringActions(seed) {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  using library = libraryOn(desktop);
  const press = { ref_id: "button:Press", window_id: app.windowId, no_changes: true, timeout_ms: 60_000 };
  const outcomes = new Set();
  let [typicalMs, lower, upper] = [200, 0, 0];
  const moments = await fc.sample(fc.noBias(fc.integer({ min: 0, max: 1000 })), { seed, numRuns: KILLS / DESKTOPS });
  for (const fraction of moments) {
    // The killed daemon's socket can outlast it by a moment.
    const { pid } = await eventually(() => library.daemonStatus());
    const began = performance.now();
    const call = library.request({ command: "click", args: press }).then((envelope) => {
      // The moments follow the machine's pace, so that they fall before, during and after the delivery.
      typicalMs = envelope.ok ? performance.now() - began : typicalMs * 1.05;
      return (envelope.data ?? envelope.error).disposition.delivery;
    });
    await sleep(typicalMs * fraction / 1000);
    Deno.kill(pid, "SIGKILL");
    const delivery = await call;
    outcomes.add(delivery);
    if (delivery.startsWith("delivered")) lower++;
    if (delivery !== "not_delivered") upper++;
    while (await Deno.stat(`/proc/${pid}/fd/0`).then(() => true, () => false)) await sleep(2);
  }
  await eventually(() => library.read({ window_id: app.windowId }));
  const { presses } = app.state;
  const { rows } = await library.ledgerShow({ limit: 0 });
  assert.ok(lower <= presses && presses <= upper, `${presses} presses, but callers were told of ${lower} to ${upper}`);
  assert.ok(rows.length >= presses, `${presses} presses, but ${rows.length} rows`);
  assert.ok(rows.some(({ delivery }) => delivery === "unknown"));
  assert.ok(outcomes.has("delivery_uncertain") && outcomes.has("not_delivered"));
  assert.equal((await library.ledgerVerify()).intact, true);
}

Deno.test(`with the daemon killed at ${KILLS} random moments, every delivered action has its row`, async () => {
  await Promise.all(Array.from({ length: DESKTOPS }, (_, index) => killDuringActions(index + 1)));
});
