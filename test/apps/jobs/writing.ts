/** Jobs that write something down: a message, a letter, a task, a song's tags. */
import assert from "node:assert/strict";
import type { Job } from "./desk.ts";

export const writingJobs: Job[] = [{
  name: "Sylpheed: set up an account, and keep a draft",
  async run(desk) {
    await desk.do("launch", "sylpheed");
    await desk.do("click", "button:OK", "--expect", "window=New account setup");
    await desk.do("click", "button:Forward");
    await desk.do("set-value", "textfield:Display name", "Ada");
    await desk.do("set-value", "textfield:E-mail address", "ada@example.invalid");
    await desk.do("click", "button:Forward");
    await desk.do("set-value", "textfield:User ID", "ada");
    await desk.do("set-value", "textfield:POP3 server", "pop.invalid");
    await desk.do("set-value", "textfield:SMTP server", "smtp.invalid");
    // Only their place tells the two checkboxes apart.
    assert.match(
      (await desk.do("read")).text,
      /text "Input user ID and mail server:".*"User ID:" =.*"POP3 server:" =.*"Use SSL".*"SMTP server:" =.*"Use SSL"/s,
    );
    await desk.do("click", "button:Forward");
    await desk.do("click", "button:Close", "--expect", "window=ada@example.invalid");
    await desk.do("menu", "Message > Compose new message");
    await desk.do("wait", "--window", "Compose");
    await desk.do("set-value", "textfield:To", "bob@example.invalid");
    await desk.do("set-value", "textfield:Subject", "Lunch");
    await desk.do("click", "button:Draft");
    await desk.holds("~/Mail/draft/1", /To: bob@example.invalid\nSubject: Lunch/);
  },
}, {
  name: "AbiWord: type a letter on a page that is not in the tree",
  async run(desk) {
    await desk.do("launch", "abiword");
    await desk.do("wait", "--text", "Page: 1/1");
    await desk.do("type", "window", "Dear Bob", "--expect", "window=*Untitled");
    await desk.do("menu", "File > Save As");
    await desk.do("set-value", "textfield:Name", desk.path("letter.abw"));
    await desk.do("click", "button:Save");
    await desk.holds("letter.abw", />Dear Bob</);
  },
}, {
  name: "Pluma: replace a word, and save while the search box is open",
  async run(desk) {
    await desk.do("launch", "pluma", "--arg", desk.write("note.txt", "colour on colour\n"));
    await desk.do("wait", "--text", "colour on colour");
    await desk.do("menu", "Search > Replace");
    await desk.do("set-value", "textfield:Search for", "colour");
    await desk.do("set-value", "textfield:Replace with", "color");
    await desk.do("click", "button:Replace All");
    await desk.do("menu", "File > Save");
    await desk.holds("note.txt", "color on color\n");
  },
}, {
  name: "Osmo: add a task",
  async run(desk) {
    await desk.do("launch", "osmo");
    await desk.do("click", "tab:Tasks");
    await desk.do("click", "button:New task");
    await desk.do("set-value", "textfield:Summary", "Pay rent");
    await desk.do("select", "combobox:Priority", "High");
    await desk.do("click", "button:OK", "--expect", "appears=cell:Pay rent");
    await desk.do("close-app", "osmo");
    await desk.holds("~/.local/share/osmo/tasks_entries.xml", /<priority>2<.*<summary>Pay rent</s);
  },
}, {
  name: "EasyTAG: give a song a title and an artist",
  async run(desk) {
    const silentFrame = [0xff, 0xfb, 0x90, ...Array(414).fill(0)];
    Deno.writeFileSync(desk.path("song.mp3"), Uint8Array.from(Array(60).fill(silentFrame).flat()));
    await desk.do("launch", "easytag", "--arg", desk.dir);
    await desk.do("wait", "--text", "Found one file");
    await desk.do("set-value", "textfield:Title", "Engine");
    await desk.do("set-value", "textfield:Artist", "Ada");
    await desk.do("click", "button:Save Files");
    await desk.holds("song.mp3", /TIT2.*Engine.*TPE1.*Ada/s);
  },
}];
