/** Jobs on text, tables and mail. */
import assert from "node:assert/strict";
import { eventually } from "../../support/mod.ts";
import type { Job } from "./desk.ts";

const LETTER = "Dear Ada,\nthank you, Ada.\n";
const REPLACED = "Dear Grace,\nthank you, Grace.\n";

export const documentJobs: Job[] = [{
  name: "Claws Mail: go through the set-up wizard, and keep a message as a draft",
  async run(desk) {
    await desk.do("launch", "Claws Mail");
    await desk.do("click", "button:Next");
    await desk.do("set-value", "textfield:Your name", "Ada Lovelace");
    await desk.do("set-value", "textfield:Your email address", "ada@example.invalid");
    await desk.do("click", "button:Next");
    await desk.do("select", "combobox:Server type", "Local mbox file");
    await desk.do("set-value", "textfield:Local mailbox", desk.write("mbox", ""));
    await desk.do("click", "button:Next");
    await desk.do("set-value", "textfield:SMTP server address", "localhost");
    await desk.do("click", "button:Next");
    await desk.do("click", "button:Next");
    await desk.do("click", "button:Save", "--expect", "gone=button:Previous");
    await desk.do(
      "menu",
      "Message > Compose an email message",
      "--app",
      "claws-mail",
      "--expect",
      "text=Spell checker",
    );
    await desk.do("click", "button:Close");
    await desk.do("wait", "--window", "Compose");
    await desk.do("read");
    await desk.do("set-value", "textfield:Subject >> nth=0", "Engine notes");
    await desk.do("menu", "Message > Save");
    await desk.holds("~/Mail/draft/1", /From: Ada Lovelace.*Subject: Engine notes/s);
  },
}, {
  name: "KWrite: replace a name throughout a letter",
  async run(desk) {
    await desk.do("launch", "KWrite", "--arg", desk.write("letter.txt", LETTER));
    await desk.do("menu", "Edit > Replace");
    await desk.do("set-value", "textfield:Find", "Ada");
    await desk.do("set-value", "textfield:Replace", "Grace");
    await desk.do("click", "button:Replace All");
    await desk.do("menu", "File > Save", "--expect", "file=letter.txt");
    await desk.holds("letter.txt", REPLACED);
  },
}, {
  name: "jEdit, in Java: replace a name throughout a letter",
  async run(desk) {
    await desk.do("launch", "jEdit", "--arg", desk.write("letter.txt", LETTER));
    const { window } = await desk.do("wait", "--window", "letter.txt");
    // Java shows a window well before it can describe it.
    await eventually(() => desk.do("read"));
    await desk.do("menu", "Search > Find", "--window-id", window.id, "--expect", "window=Search And Replace");
    await desk.do("set-value", "textfield:Search for", "Ada");
    await desk.do("set-value", "textfield:Replace with", "Grace");
    await desk.do("click", "button:Replace All");
    await desk.do("menu", "File > Save", "--window-id", window.id, "--expect", "file=letter.txt");
    await desk.holds("letter.txt", REPLACED);
  },
}, {
  name: "GNOME Text Editor: change one word in a letter",
  borrows: "GTK 4 takes keys only with the focus, and the app has no menu bar",
  async run(desk) {
    await desk.do("launch", "org.gnome.TextEditor", "--arg", desk.write("letter.txt", LETTER));
    await desk.do("wait", "--text", "thank you");
    await desk.do("select-text", "textfield", "thank you");
    await desk.do("type", "textfield", "merci");
    await desk.do("press", "ctrl+s", "--expect", "file=letter.txt");
    await desk.holds("letter.txt", "Dear Ada,\nmerci, Ada.\n");
  },
}, {
  name: "Geany: add a line to a script, and give it Windows line ends",
  async run(desk) {
    await desk.do("launch", "geany", "--arg", desk.write("run.bat", "echo one\n"));
    await desk.do("set-value", "tab:run.bat >> textfield", "echo one\necho two\n");
    await desk.do("menu", "Document > Set Line Endings > Convert and Set to CR/LF (Windows)");
    await desk.do("menu", "File > Save", "--expect", "file=run.bat");
    await desk.holds("run.bat", "echo one\r\necho two\r\n");
  },
}, {
  name: "Meld: take one file's change into the other",
  async run(desk) {
    await desk.do("launch", "meld", "--arg", desk.write("old.txt", LETTER), "--arg", desk.write("new.txt", REPLACED));
    // It has no current change until a pane has the keyboard.
    await desk.do("click", await desk.field("meld", "Dear Ada"));
    await desk.do("click", "button:Push current change to the left");
    await desk.do("click", "button:Save file in this pane >> nth=0", "--expect", "file=old.txt");
    await desk.holds("old.txt", REPLACED);
    await desk.holds("new.txt", REPLACED);
  },
}, {
  name: "Zim: make a notebook, and write on a new page",
  async run(desk) {
    await desk.do("launch", "zim");
    await desk.do("set-value", "textfield:Folder", desk.path("notes"));
    await desk.do("click", "button:OK", "--expect", "window=Home");
    await desk.do("menu", "File > New Page", "--expect", "window=New Page");
    await desk.do("set-value", "textfield:Page Name", "Shopping");
    await desk.do("click", "button:OK", "--expect", "window=Shopping");
    await desk.do("type", "textfield", "Buy milk");
    await desk.do("menu", "File > Save");
    await desk.holds("notes/Shopping.txt", /Buy milk/);
  },
}, {
  name: "Gnumeric: add a total to a sheet that has no cells in its tree",
  async run(desk) {
    await desk.do("launch", "gnumeric", "--arg", desk.write("costs.csv", "tea,2\ncake,40\n"));
    const [address, content] = [await desk.field("gnumeric", "A1"), await desk.field("gnumeric", "tea")];
    await desk.do("set-value", address, "B3");
    await desk.do("press", "enter", "--ref-id", address);
    await desk.do("type", content, "=SUM(B1:B2)");
    await desk.do("press", "enter", "--ref-id", content);
    await desk.do("menu", "File > Save As");
    await desk.do("set-value", "textfield:Name", desk.path("total.gnumeric"));
    await desk.do("click", "button:Save", "--expect", "file=total.gnumeric");
    await eventually(() => desk.desktop.output("ssconvert", desk.path("total.gnumeric"), desk.path("total.csv")));
    await desk.holds("total.csv", "tea,2\ncake,40\n,42\n");
  },
}, {
  name: "DB Browser for SQLite: look a value up, and change it",
  async run(desk) {
    const query = (sql) =>
      desk.desktop.output(
        "/usr/bin/python3",
        "-c",
        "import sqlite3, sys\n" +
          "with sqlite3.connect(sys.argv[1]) as db: print(db.execute(sys.argv[2]).fetchall())",
        desk.path("people.db"),
        sql,
      );
    await query("create table people (name text, age integer)");
    await query("insert into people values ('Ada', 36), ('Bob', 40)");
    await desk.do("launch", "sqlitebrowser", "--arg", "people.db");
    await desk.do("click", "tab:Browse Data");
    await desk.do("set-value", "row:Bob >> cell:40", "41");
    await desk.do("menu", "File > Write Changes", "--expect", "file=people.db");
    await eventually(async () => assert.equal(await query("select * from people"), "[('Ada', 36), ('Bob', 41)]"));
  },
}];
