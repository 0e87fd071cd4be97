/** What the guards and the ledger cost. */
import { join } from "node:path";
import { KEPT_SEGMENTS, Ledger, seal, SEGMENT_BYTES } from "../../core/guards/ledger.ts";
import { PrivateFolder } from "../../core/private_folder.ts";
import { startDesktop } from "../support/mod.ts";
import { type Bench, median } from "./bench.ts";

function fill(folder: string, row: object): void {
  for (let segment = 1, id = 0; segment <= KEPT_SEGMENTS; segment++) {
    let [text, sum] = seal({ type: "header", version: 1 }, "");
    while (text.length < SEGMENT_BYTES) {
      const outcome = { type: "outcome", id: String(++id), outcome: "pass", delivery: "delivered_verified" };
      for (const entry of [{ type: "intent", ...row, id: String(id) }, outcome]) {
        const [line, next] = seal(entry, sum);
        [text, sum] = [text + line, next];
      }
    }
    Deno.writeTextFileSync(join(folder, `${String(segment).padStart(8, "0")}.jsonl`), text);
  }
}

export default async function (bench: Bench): Promise<void> {
  await using desktop = await startDesktop();
  const app = await desktop.fixture("gtk3");
  const client = bench.client(desktop);
  const [ref_id, trace] = [await app.ref("button", "Press"), desktop.path("trace.jsonl")];
  for (let run = 0; run < 30; run++) await desktop.cli.ok("click", ref_id, "--trace", trace);
  const costs = Deno.readTextFileSync(trace).trim().split("\n").map((line) => JSON.parse(line))
    .filter(({ event }) => event === "guards.cost").map(({ duration_ms }) => duration_ms);

  const { rows: [{ outcome: _, delivery: __, ...row }] } = await client.call("ledger show", { limit: 1 });
  fill(new Ledger({ stateRoot: new PrivateFolder(desktop.stateRoot) }).folder, row);
  const last = await bench.time(() => client.call("ledger show"));
  const scan = await bench.time(() => client.call("ledger show", { app: "none" }));
  bench.table("Guards and ledger (ms)", [
    "Guards and ledger, in one click",
    "`ledger show`, full",
    "With a filter that scans it all",
  ], [[median(costs), last, scan]]);
  bench.target("The guards and the ledger add under 5 ms to an action", median(costs), median(costs) < 5);
  bench.target("`ledger show` takes under 100 ms at its size limit", scan, scan < 100);
}
