/** How soon a wait returns after its condition comes true, and what it costs until then. */
import { setTimeout as sleep } from "node:timers/promises";
import { type Desktop, eventually, startDesktop, type Toolkit } from "../support/mod.ts";
import { type Bench, figure, median } from "./bench.ts";
import { cpuPercent } from "./meters.ts";

const CPU_SAMPLE_MS = 10_000;

async function measure(bench: Bench, desktop: Desktop, toolkit: Toolkit): Promise<[string, number, number, number]> {
  await using app = await desktop.fixture(toolkit);
  const client = bench.client(desktop);
  const { pid } = await client.call("daemon status");
  const read = await bench.time(() => client.call("read", { window_id: app.windowId }));
  const { value: box } = await client.call("get", { ref_id: await app.ref("button", "Press"), property: "bounds" });
  await desktop.xdotool("mousemove", Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2));
  const latencies = [];
  let cpu = NaN;
  for (let presses = 1; presses <= 5; presses++) {
    const returned = client.call("wait", { text: `Pressed ${presses}`, app: app.app }).then(() => Date.now());
    await sleep(450 + presses * 17);
    if (presses === 1) cpu = await cpuPercent([pid], CPU_SAMPLE_MS);
    // A click that the app never got must not pass for a wait that missed its condition.
    await eventually(async () => {
      if (app.state.presses < presses) await desktop.xdotool("mousemove_relative", 1, 0, "click", 1);
      await app.becomes({ presses }, 2000);
    }, 20_000);
    const returnedAt = await returned;
    // The app writes its state just before it changes the label.
    latencies.push(returnedAt - Deno.statSync(app.statePath).mtime!.getTime());
  }
  return [toolkit, median(latencies), read, cpu];
}

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop();
  const rows = [];
  for (const toolkit of ["gtk3", "gtk4", "qt6"] as const) rows.push(await measure(bench, desktop, toolkit));
  bench.table(
    "`wait --text`",
    ["Toolkit", "Return after the change (ms)", "One `read` (ms)", "CPU over ten seconds of waiting (%)"],
    rows,
  );
  const late = Math.max(...rows.map(([, latency, read]) => latency - read));
  bench.target("A wait returns within 30 ms of its condition plus one read", `${figure(late)} ms`, late <= 30);
  const cpu = Math.max(...rows.map((row) => row[3]));
  bench.target("A wait uses under 2% of a core", `${figure(cpu)}%`, cpu < 2);
}
