import assert from "node:assert/strict";
import { eventually, startDesktop } from "../support/mod.ts";
import { scopeOf, UNHURRIED } from "../support/trees.ts";

const COUNT = 20_000;
const LINES = `"".join(f"Line {n} é😀\\n" for n in range(${COUNT}))`;

/** Each has a long list, a long table and a long text. */
const APPS = {
  gtk3: `
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
box = Gtk.Box(homogeneous=True)
def add(widget, name):
    widget.get_accessible().set_name(name)
    box.add(Gtk.ScrolledWindow(child=widget))
entries = Gtk.ListBox()
for n in range(2500): entries.add(Gtk.Label(label=f"Entry {n}"))
add(entries, "Entries")
store = Gtk.ListStore(str, str)
for n in range(${COUNT}): store.append([f"Item {n}", str(n * 2)])
table = Gtk.TreeView(model=store)
for at, title in enumerate(["What", "Double"]): table.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=at))
add(table, "Stock")
text = Gtk.TextView()
text.get_buffer().set_text(${LINES})
add(text, "Log")
Gtk.Window(title="Long gtk3", child=box, default_width=900, default_height=400).show_all()
Gtk.main()`,
  qt: `
from PyQt5.QtWidgets import *
app = QApplication([])
window = QWidget(windowTitle="Long qt")
box = QHBoxLayout(window)
entries = QListWidget(accessibleName="Entries")
entries.addItems([f"Entry {n}" for n in range(2500)])
table = QTableWidget(${COUNT}, 2, accessibleName="Stock")
table.setHorizontalHeaderLabels(["What", "Double"])
for n in range(${COUNT}):
    for at, text in enumerate([f"Item {n}", str(n * 2)]): table.setItem(n, at, QTableWidgetItem(text))
for widget in entries, table, QPlainTextEdit(${LINES}, accessibleName="Log"): box.addWidget(widget)
window.resize(900, 400)
window.show()
app.exec()`,
};

const LOG = [...Array.from({ length: COUNT }, (_, n) => `Line ${n} é😀\n`).join("")];

Deno.test("long lists, tables and texts are read a page at a time", async (t) => {
  await using desktop = await startDesktop();
  for (const [toolkit, source] of Object.entries(APPS)) {
    await using _app = desktop.spawn(["/usr/bin/python3", "-c", source]);
    const scope = await scopeOf(desktop, new RegExp(`^Long ${toolkit}`));
    const read = (...args) => desktop.cli.ok("read", ...args, ...scope, ...UNHURRIED);
    const view = await eventually(async () => {
      const view = await read();
      assert.match(view.text, /"Entry 0"/);
      return view;
    });
    const ref = (name) => `@${view.snapshot_id}:e${new RegExp(`\\[(\\d+)\\] \\w+ "${name}"`).exec(view.text)[1]}`;

    await t.step(`${toolkit}: the window shows what is in view, and counts the rest`, () => {
      assert.match(view.text, /"Entries".* \d+ of 2500 shown/);
      assert.match(view.text, /"Stock".* \d+ of 20000 shown/);
      assert.doesNotMatch(view.text, /Entry 99|Item 99/);
    });

    await t.step(`${toolkit}: a list's far entries come with refs`, async () => {
      const page = await read(ref("Entries"), "--offset", 2400, "--limit", 3);
      assert.deepEqual(page.text.match(/Entry \d+/g), ["Entry 2400", "Entry 2401", "Entry 2402"]);
      assert.deepEqual([page.total, page.next_offset], [2500, 2403]);
      const entry = `@${page.snapshot_id}:e${/\[(\d+)\] \w+ "Entry 2401"/.exec(page.text)[1]}`;
      assert.match((await read(entry)).text, /"Entry 2401"/);
      const last = await read(ref("Entries"), "--offset", 2499);
      assert.deepEqual([last.text.match(/Entry \d+/g), last.next_offset], [["Entry 2499"], undefined]);
      assert.doesNotMatch((await read(ref("Entries"), "--offset", 9000)).text, /Entry \d/);
    });

    await t.step(`${toolkit}: a table gives any rows`, async () => {
      const page = await read(ref("Stock"), "--offset", 19_998);
      assert.deepEqual(page.rows, [["Item 19998", "39996"], ["Item 19999", "39998"]]);
      assert.deepEqual([page.headers, page.total, page.next_offset], [["What", "Double"], COUNT, undefined]);
      assert.deepEqual((await read(ref("Stock"), "--range", "B3:B4")).rows, [["4"], ["6"]]);
    });

    await t.step(`${toolkit}: a text's pages join up exactly`, async () => {
      let [joined, offset] = ["", 0];
      while (offset !== undefined) {
        const page = await read(ref("Log"), "--offset", offset, "--limit", 100_003);
        [joined, offset] = [joined + page.content, page.next_offset];
      }
      assert.ok(joined === LOG.join(""));
      assert.equal((await read(ref("Log"), "--offset", 1000, "--limit", 30)).content, LOG.slice(1000, 1030).join(""));
    });
  }
});

Deno.test("a terminal is read from its end, and paged from any offset", async () => {
  await using desktop = await startDesktop();
  const script = "seq -f 'output %g' 1 5000; sleep 600";
  desktop.spawn(["xfce4-terminal", "--disable-server", "--title=Shell", "-x", "sh", "-c", script]);
  const scope = await scopeOf(desktop, /^Shell$/);
  const read = (...paging) => desktop.cli.ok("read", "textfield:Terminal", ...paging, ...scope, ...UNHURRIED);
  const whole = await eventually(async () => {
    const page = await read();
    assert.match(page.content, /output 4999\noutput 5000\s*$/);
    return page;
  });
  const tail = await read("--limit", 60);
  assert.deepEqual([tail.content, tail.offset], [whole.content.slice(-60), whole.total - 60]);
  assert.equal((await read("--offset", whole.offset + 20, "--limit", 30)).content, whole.content.slice(20, 50));
});
