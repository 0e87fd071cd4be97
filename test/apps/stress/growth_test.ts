/** Ten times the job may cost the daemon ten times as much. What grows with the square costs a hundred times. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { KEPT_SEGMENTS, seal, SEGMENT_BYTES } from "../../../core/guards/ledger.ts";
import { startDesktop } from "../../support/mod.ts";
import { scopeOf } from "../../support/trees.ts";
import { clientOf, PATIENT, statusOf } from "./rig.ts";

/** Three times the job's own growth, for a loaded machine's caches and the collector's timing. */
const MOST_GROWTH = 30;
/** A rise in memory below this is the allocator's noise. */
const NOISE_KIB = 2048;

/** Each gives a text of that many bytes. */
const TEXTS = {
  prose: (size) => "Some words, and more.\n".repeat(size).slice(0, size),
  emoji: (size) => "é😀你\n".repeat(size / 10),
  blanks: (size) => "         \n".repeat(size / 10).slice(1) + ".",
};

/** The file's text, in a window that need not keep it in a state file. */
const VIEWER = `
import gi, sys
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
text = Gtk.TextView()
text.get_buffer().set_text(open(sys.argv[1]).read())
Gtk.Window(title="Viewer", child=Gtk.ScrolledWindow(child=text)).show_all()
Gtk.main()`;

/** Time on a processor, which waiting for a busy machine does not add to. */
function nanosecondsOf(pid) {
  return parseInt(Deno.readTextFileSync(`/proc/${pid}/schedstat`));
}

function writeLedger(folder, bytes) {
  Deno.mkdirSync(folder, { recursive: true });
  let [rows, sum] = [0, undefined];
  for (let segment = 1; segment <= KEPT_SEGMENTS; segment++) {
    let text, line;
    [text, sum] = seal({ type: "header", version: 1, after: sum }, "");
    for (; text.length < bytes / KEPT_SEGMENTS; rows++) {
      const intent = { type: "intent", id: `${rows}`, at: rows, caller: "/usr/bin/agent", action: "click", app: "crm" };
      for (const entry of [intent, { type: "outcome", id: intent.id, outcome: "pass" }]) {
        [line, sum] = seal(entry, sum);
        text += line;
      }
    }
    Deno.writeTextFileSync(join(folder, `0000000${segment}.jsonl`), text);
  }
  return rows;
}

Deno.test("time and memory grow no faster than the job", async (t) => {
  await using desktop = await startDesktop({ env: { DENO_V8_FLAGS: "--max-old-space-size=128" } });
  const app = await desktop.fixture("gtk3");
  using client = clientOf(desktop);
  const { pid } = await client.daemonStatus();
  const notes = { ref_id: await app.ref("textfield", "Notes"), ...PATIENT };
  const costs = {};

  /** The least of three tries. `prepare` sets the scene, and gives the call to measure. */
  async function costOf(prepare, size) {
    const least = { ms: Infinity, kib: Infinity };
    for (let attempt = 0; attempt < 3; attempt++) {
      const call = await prepare(size);
      // This sets the peak back to what is resident now.
      Deno.writeTextFileSync(`/proc/${pid}/clear_refs`, "5");
      const [began, resident] = [nanosecondsOf(pid), statusOf(pid, "VmRSS")];
      await call();
      least.ms = Math.min(least.ms, (nanosecondsOf(pid) - began) / 1e6);
      least.kib = Math.min(least.kib, statusOf(pid, "VmHWM") - resident);
    }
    return least;
  }

  const step = (name, size, prepare, mostGrowth = MOST_GROWTH) =>
    t.step(name, async () => {
      const [small, large] = [await costOf(prepare, size), await costOf(prepare, size * 10)];
      costs[name] = { size, growth: +(large.ms / small.ms).toFixed(1), kib: small.kib, "kib at 10x": large.kib };
      assert.ok(large.ms <= small.ms * mostGrowth, `${small.ms} ms, then ${large.ms}`);
      assert.ok(large.kib <= Math.max(small.kib, NOISE_KIB) * MOST_GROWTH, `${small.kib} KiB, then ${large.kib}`);
    });

  for (const [kind, textOf] of Object.entries(TEXTS)) {
    for (const [command, arg, size] of [["set-value", "value", 13_000], ["type", "text", 1000]]) {
      await step(`${command}: ${kind}`, size, async (size) => {
        const text = textOf(size);
        await client.clear(notes);
        return async () => {
          await client.call(command, { ...notes, [arg]: text });
          await app.becomes({ notes: text });
        };
      });
    }

    await step(`the clipboard: ${kind}`, 200_000, (size) => {
      const text = textOf(size);
      return async () => {
        await client.clipboardSet({ text, ...PATIENT });
        assert.ok((await client.clipboardGet(PATIENT)).text === text);
      };
    });

    const characters = [...textOf(2_500_000)].slice(-1_000_000);
    Deno.writeTextFileSync(desktop.path("long.txt"), characters.join(""));
    await using _viewer = desktop.spawn(["/usr/bin/python3", "-c", VIEWER, "long.txt"]);
    const [, window_id] = await scopeOf(desktop, /^Viewer$/);
    const read = async (offset, limit) => {
      const { content } = await client.read({ ref_id: "textfield", window_id, offset, limit, ...PATIENT });
      assert.ok(content === characters.slice(offset, offset + limit).join(""));
    };
    await step(`read, a page: ${kind}`, 100_000, (size) => () => read(characters.length - size, size));
    await step(`read, page by page: ${kind}`, 20_000, (size) => async () => {
      for (let offset = 0; offset < size; offset += 10_000) await read(offset, 10_000);
    });
  }

  const tenth = Math.floor(KEPT_SEGMENTS * SEGMENT_BYTES * 0.098);
  const withLedger = (call) => (size) => {
    const rows = writeLedger(join(desktop.stateRoot, "ledger"), size);
    return () => call(rows);
  };
  const all = async (count) => assert.equal((await client.ledgerShow({ limit: 0 })).rows.length, count);
  await step("ledger show", tenth, withLedger(all));
  await step("ledger verify", tenth, withLedger(() => client.ledgerVerify()));
  const copy = () => client.clipboardSet({ text: "Copied", ...PATIENT });
  await step("a change, whatever the ledger holds", tenth, withLedger(copy), 3);

  console.table(costs);
  assert.equal((await client.daemonStatus()).pid, pid);
});
