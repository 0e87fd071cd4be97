/** Jobs on drawings and PDF files. */
import assert from "node:assert/strict";
import { eventually } from "../../support/mod.ts";
import type { Job } from "./desk.ts";
import { looksLike, paint, writePdf } from "./samples.ts";

export const pictureJobs: Job[] = [{
  name: "KolourPaint: scale a picture to a width and a height",
  async run(desk) {
    await paint(desk, "flag.png", "red");
    await desk.do("launch", "kolourpaint", "--arg", "flag.png");
    await desk.do("menu", "Image > Resize / Scale");
    await desk.do("check", "checkbox:Scale");
    await desk.do("set-value", "incrementor:New >> nth=0", "80");
    await desk.do("set-value", "incrementor:New >> nth=1", "60");
    await desk.do("click", "button:OK", "--expect", "text=80 x 60");
    await desk.do("menu", "File > Save");
    await looksLike(desk, "flag.png", "80x60 FF0000FF");
  },
}, {
  name: "mtPaint: scale a picture while a tool palette is open",
  async run(desk) {
    await paint(desk, "flag.png", "red");
    await desk.do("launch", "mtpaint", "--arg", "flag.png");
    await desk.do("wait", "--window", "Settings Toolbar");
    await desk.do("menu", "Image > Scale Canvas", "--expect", "window=Scale Canvas");
    await desk.do("set-value", "incrementor:New", "100");
    await desk.do("click", "button:OK", "--expect", "window=Modified");
    await desk.do("menu", "File > Save");
    await looksLike(desk, "flag.png", "100x50 FF0000");
  },
}, {
  name: "Evince: read the page in view, and then every page",
  async run(desk) {
    const pages = Array.from({ length: 12 }, (_, index) => `Total ${4701 + index} EUR`);
    await writePdf(desk, "bills.pdf", pages);
    await desk.do("launch", "evince", "--arg", "bills.pdf");
    await desk.do("wait", "--text", pages[0]);
    assert.match((await desk.do("read")).text, /text "Total 4701 EUR"/);
    await eventually(async () => assert.equal((await desk.do("read", "document")).content, pages.join("\n")));
  },
}, {
  name: "qpdfview: list a menu that is filled as it opens, and save a copy",
  async run(desk) {
    await writePdf(desk, "bill.pdf", ["Total"]);
    await desk.do("launch", "qpdfview", "--arg", "bill.pdf");
    await desk.do("wait", "--window", "bill");
    const { text } = await desk.do("read");
    assert.match(text, /menuitem "File".*button "Refresh"/s);
    // Built on Qt 5, it names its toolbars, with the & of their mnemonics. On Qt 6.8 they have no names.
    assert.doesNotMatch(text, /toolbar "&/);
    assert.match((await desk.do("menu", "Bookmarks")).text, /"Add bookmark" ctrl\+b/);
    await desk.do("menu", "File > Save copy");
    await desk.do("set-value", "textfield:File name", desk.path("copy.pdf"));
    await desk.do("click", "button:Save");
    await desk.holds("copy.pdf", Deno.readTextFileSync(desk.path("bill.pdf")));
  },
}, {
  name: "Logisim, in Java: open a branch of its tree, add a circuit and save it at home",
  async run(desk) {
    await desk.do("launch", "java", "--arg=-jar", "--arg", "/usr/bin/logisim");
    await desk.do("wait", "--window", "main of Untitled");
    // Java shows a window well before it can describe it.
    const [base] = await eventually(async () => (await desk.do("read")).text.match(/\[\d+\] treeitem "Base"/));
    assert.ok((await desk.do("read")).text.includes(base));
    assert.doesNotMatch((await desk.do("expand", "treeitem:Gates")).changes.text, /"Wiring"/);
    await desk.do("click", "treeitem:NOT Gate", "--expect", "text=Tool: NOT Gate");
    await desk.do("menu", "Project > Add Circuit", "--expect", "window=Input Circuit Name");
    await desk.do("set-value", "textfield:Circuit Name", "adder");
    await desk.do("click", "button:OK", "--expect", "window=adder of");
    await desk.do("menu", "File > Save", "--expect", "appears=textfield:File Name");
    await desk.do("set-value", "textfield:File Name", "sums.circ");
    await desk.do("click", "button:Save");
    await desk.holds("~/sums.circ", /<circuit name="adder">/);
  },
}];
