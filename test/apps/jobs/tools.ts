/** Jobs on pictures, archives and settings. */
import assert from "node:assert/strict";
import { eventually } from "../../support/mod.ts";
import type { Job } from "./desk.ts";
import { looksLike, paint, writePdf } from "./samples.ts";

export const toolJobs: Job[] = [{
  name: "GIMP: scale a picture down",
  async run(desk) {
    await paint(desk, "flag.png", "red");
    await desk.do("launch", "gimp", "--arg", "flag.png");
    await desk.do("wait", "--window", "[flag]");
    await desk.do("menu", "Image > Scale Image", "--app", "gimp", "--expect", "window=Scale Image");
    await desk.do("set-value", "incrementor:Width", "50");
    await desk.do("click", "button:Scale", "--expect", "window=50x25");
    await desk.do("menu", "File > Overwrite flag.png", "--expect", "file=flag.png");
    await looksLike(desk, "flag.png", "50x25 FF0000");
  },
}, {
  name: "Eye of MATE: go to the next picture, turn it and save a copy",
  async run(desk) {
    await paint(desk, "a.png", "red");
    await paint(desk, "b.png", "blue");
    await desk.do("launch", "eom", "--arg", "a.png");
    await desk.do("click", "button:Next", "--expect", "window=b.png");
    await desk.do("menu", "Edit > Rotate Clockwise");
    await desk.do("menu", "Image > Save As");
    await desk.do("set-value", "textfield:Name", desk.path("copy.png"));
    await desk.do("click", "button:Save", "--expect", "file=copy.png");
    await looksLike(desk, "copy.png", "100x200 0000FF");
  },
}, {
  name: "Evince: find the page with the total, and read it",
  async run(desk) {
    await writePdf(desk, "report.pdf", ["Report", "Notes", "Total 4711 EUR"]);
    await desk.do("launch", "evince", "--arg", "report.pdf");
    await desk.do("wait", "--text", "of 3");
    await desk.do("click", "button:Find");
    await desk.do("set-value", "textfield:Search", "Total");
    await desk.do("wait", "--text", "4711");
    assert.match((await desk.do("read")).text, /"Total 4711 EUR 3"/);
  },
}, {
  name: "Engrampa: take one file out of an archive",
  async run(desk) {
    await desk.desktop.output(
      "zip",
      "-j",
      desk.path("post.zip"),
      desk.write("a.txt", "one\n"),
      desk.write("b.txt", "two\n"),
    );
    await desk.do("launch", "engrampa", "--arg", "post.zip");
    await desk.do("click", "cell:b.txt");
    await desk.do("menu", "Edit > Delete", "--expect", "window=Delete");
    await desk.do("click", "dialog >> button:Delete", "--expect", "gone=cell:b.txt");
    await eventually(async () =>
      assert.equal(await desk.desktop.output("unzip", "-Z1", desk.path("post.zip")), "a.txt")
    );
  },
}, {
  name: "LXAppearance: change two settings",
  async run(desk) {
    await desk.do("launch", "lxappearance");
    await desk.do("click", "tab:Other");
    await desk.do("select", "combobox:Toolbar Style", "Text only");
    await desk.do("uncheck", "checkbox:Play event sounds");
    await desk.do("click", "button:Apply");
    await desk.holds("~/.config/gtk-3.0/settings.ini", /toolbar-style=GTK_TOOLBAR_TEXT.*enable-event-sounds=0/s);
  },
}, {
  name: "FileZilla: add a site, without connecting to it",
  async run(desk) {
    await desk.do("launch", "filezilla");
    await desk.do("click", "button:OK", "--app", "filezilla");
    await desk.do("menu", "File > Site Manager", "--expect", "window=Site Manager");
    await desk.do("click", "button:New site");
    await desk.do("set-value", "textfield:Host", "localhost");
    await desk.do("select", "combobox:Logon Type", "Anonymous");
    await desk.do("click", "button:OK", "--expect", "window=Remember passwords");
    await desk.do("check", "radiobutton:Do not save passwords");
    await desk.do("click", "button:OK");
    await desk.holds("~/.config/filezilla/sitemanager.xml", /<Host>localhost<.*<Logontype>0</s);
  },
}];
