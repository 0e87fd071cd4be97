/** Everyday work in real apps, all of it in the background while the person types in a window of their own. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { servePage } from "../../fixtures/serve.ts";
import { BROWSERS, eventually, StateFile } from "../../support/mod.ts";
import { testJobs } from "../jobs/desk.ts";

const NOTE = "Buy milk\nSpaß, 你好 😀\n";

testJobs("everyday flows beside a person", [
  {
    name: "Mousepad: write a note, and save it through the file dialog",
    async run(desk) {
      await desk.do("launch", "mousepad", "--new-window");
      await desk.do("type", "textfield", NOTE);
      await desk.do("menu", "File > Save As", "--expect", "window=Save As");
      await desk.do("set-value", "textfield:Name", desk.path("my note.txt"));
      await desk.do("click", "button:Save", "--expect", "file=my note.txt");
      await desk.holds("my note.txt", NOTE);
      await desk.do("close-app", "mousepad");
    },
  },
  {
    name: "Calc: enter numbers and a formula, and save",
    async run(desk) {
      await desk.do("launch", "LibreOffice Calc");
      await desk.do("set-value", "cell:A1", "2");
      await desk.do("set-value", "cell:A2", "40");
      await desk.do("set-value", "cell:A3", "=SUM(A1:A2)");
      assert.deepEqual((await desk.do("read", "--range", "A1:A3")).rows, [["2"], ["40"], ["42"]]);
      await desk.do("menu", "File > Save As", "--expect", "window=Save");
      await desk.do("set-value", "textfield:Name", desk.path("sum.fods"));
      await desk.do("click", "button:Save", "--expect", "file=sum.fods");
      await desk.holds(
        "sum.fods",
        /office:value="2".*office:value="40".*formula="of:=SUM\(\[\.A1:\.A2\]\)"[^>]*office:value="42"/s,
      );
    },
  },
  {
    name: "Thunar: rename a file",
    async run(desk) {
      desk.write("keep.txt", "other\n");
      desk.write("old.txt", "content\n");
      await desk.do("launch", "thunar", "--arg", desk.dir);
      // Its icon view exposes no files.
      await desk.do("press", "ctrl+2");
      await desk.do("click", "cell:old.txt");
      await desk.do("press", "f2", "--expect", "window=Rename");
      await desk.do("set-value", "textfield:Enter the new name", "new.txt");
      await desk.do("click", "button:Rename", "--expect", "file=new.txt");
      await desk.holds("new.txt", "content\n");
      assert.deepEqual([existsSync(desk.path("old.txt")), existsSync(desk.path("keep.txt"))], [false, true]);
    },
  },
  {
    name: "LXTerminal: run a command, and read its output",
    async run(desk) {
      await desk.do("launch", "lxterminal");
      await desk.do("type", "textfield:Terminal", "echo answer-$((6 * 7)) | tee out");
      await desk.do("press", "enter", "--expect", "file=out");
      await desk.holds("out", "answer-42\n");
      await eventually(async () => assert.match((await desk.do("read", "textfield:Terminal")).text, /^"answer-42"$/m));
    },
  },
  ...BROWSERS.map((browser) => ({
    name: `${browser}: fill in a form, and submit it`,
    before: ({ desktop }) => desktop.fixture(browser),
    async run(desk, page) {
      const notes = "First line\nzweite Zeile ä";
      await desk.do("set-value", "textfield:Name", "Ada Lovelace", ...page.scope);
      await desk.do("type", "textfield:Notes", notes);
      await desk.do("select", "combobox:Fruit", "Cherry");
      await desk.do("check", "checkbox:Agree");
      await desk.do("click", "button:Submit");
      await page.becomes({ submitted: [{ name: "Ada Lovelace", notes, fruit: "Cherry", agree: true }] });
    },
  })),
  {
    // Neither Debian nor conda-forge has a build of Electron. An app window is the same engine with no browser round it.
    name: "a covered Chromium app window, standing in for Electron: write in a contenteditable box, and submit",
    async before({ desktop }) {
      const page = new StateFile(desktop.path("app.json"));
      const { url } = desktop.own(servePage(page.statePath));
      const program = desktop.browser("chromium", `--app=${url}?title=Chat`);
      await page.becomes({ ready: true });
      return Object.assign(page, { [Symbol.asyncDispose]: () => program[Symbol.asyncDispose]() });
    },
    covered: true,
    async run(desk, page) {
      const { window } = await desk.do("wait", "--window", "Chat");
      await desk.do("set-value", "textfield:Editor", "Hello", "--window-id", window.id);
      await desk.do("type", "textfield:Editor", " from the agent ✓");
      await desk.do("click", "button:Apply");
      await page.becomes({ applied: ["Hello from the agent ✓"] });
    },
  },
], { attended: true });
