/** Jobs in archive managers and file managers. */
import assert from "node:assert/strict";
import { eventually } from "../../support/mod.ts";
import type { Job } from "./desk.ts";

const NAMES = ["a.txt", "b.txt", "c.txt"];

function pack(desk, ...command) {
  for (const name of NAMES) desk.write(`in/${name}`, `${name}\n`);
  return desk.desktop.output("env", "-C", desk.path("in"), ...command, ...NAMES);
}

const lists = (desk, expected, ...command) =>
  eventually(async () => assert.deepEqual((await desk.desktop.output(...command)).split("\n").sort(), expected));

export const fileJobs: Job[] = [{
  name: "Ark: rename the file that was clicked last",
  async run(desk) {
    await pack(desk, "tar", "czf", "../post.tar.gz");
    await desk.do("launch", "ark", "--arg", "post.tar.gz");
    await desk.do("click", "treeitem:c.txt");
    await desk.do("click", "row:b.txt");
    await desk.do("menu", "File > Rename");
    await desk.do("press", "ctrl+a");
    await desk.do("type", "window", "z.txt");
    await desk.do("press", "enter");
    await lists(desk, ["a.txt", "c.txt", "z.txt"], "tar", "tzf", desk.path("post.tar.gz"));
  },
}, {
  name: "Xarchiver: extract only the file that was clicked last",
  async run(desk) {
    await pack(desk, "zip", "../post.zip");
    Deno.mkdirSync(desk.path("out"));
    await desk.do("launch", "xarchiver", "--arg", "post.zip");
    await desk.do("wait", "--text", "3 files");
    await desk.do("click", "cell:b.txt", "--semantic-only");
    await desk.do("click", "cell:c.txt", "--semantic-only");
    await desk.do("wait", "--text", "1 file selected");
    await desk.do("click", "cell:a.txt");
    // Had the two been taken for a double click, the cursor would have stayed on the first.
    assert.doesNotMatch((await desk.do("click", "cell:b.txt")).changes.text, /"a.txt" focused/);
    await desk.do("click", "button:Extract", "--expect", "window=Extract files");
    await desk.do("set-value", "textfield:Extract to", desk.path("out"));
    await desk.do("click", "button:Extract", "--expect", "file=out/b.txt");
    await lists(desk, ["b.txt"], "ls", desk.path("out"));
  },
}, {
  name: "File Roller: rename a file by its context menu",
  async run(desk) {
    await pack(desk, "zip", "../post.zip");
    await desk.do("launch", "file-roller", "--arg", "post.zip");
    const shown = /b\.txt|its rows are not readable(?=.*"Extract…"$)/ms;
    const [list] = await eventually(async () => shown.exec((await desk.do("read")).text) ?? assert.fail("no list"));
    // From version 44 on, the list is a GTK 4 GtkTreeView.
    if (list === "b.txt") await desk.do("right-click", "row:b.txt");
    else for (const key of ["end", "home", "down", "shift+f10"]) await desk.do("press", key);
    await desk.do("click", ":Rename");
    await desk.do("set-value", "textfield:New file name", "z.txt");
    await desk.do("click", "button:Rename");
    await lists(desk, ["a.txt", "c.txt", "z.txt"], "unzip", "-Z1", desk.path("post.zip"));
  },
}, {
  name: "PCManFM-Qt: rename a file by its context menu, key by key, while another app has the focus",
  async run(desk) {
    for (const name of NAMES) desk.write(name, "");
    const { window } = await desk.do("launch", "pcmanfm-qt", "--arg", desk.dir);
    await desk.do("right-click", "option:b.txt");
    await desk.do("click", "menuitem:Rename", "--expect", "gone=menuitem:Rename");
    await desk.do("type", "window", "old");
    await desk.do("press", "enter");
    await lists(desk, ["a.txt", "c.txt", "old.txt"], "ls", desk.dir);

    await desk.do("click", "option:a.txt");
    await desk.do("launch", "xarchiver");
    await desk.do("menu", "Edit > Rename", "--window-id", window.id);
    for (const key of ["n", "e", "w", "enter"]) await desk.do("press", key);
    await lists(desk, ["c.txt", "new.txt", "old.txt"], "ls", desk.dir);
  },
}];
