import { pathToFileURL } from "node:url";
import type { Clipboard, ClipboardContent } from "../clipboard.ts";
import { DesktopError } from "../errors.ts";
import { secretOnClipboard } from "../shared/clipboard.ts";
import { Owner, readArray, readData, readString } from "./bindings/core_foundation.ts";
import type { Ref } from "./bindings/library.ts";
import { AutoreleasePool, NSBitmapImageFileTypePNG, send } from "./bindings/objc.ts";
import { kPasteboardClipboard, pasteboard } from "./bindings/pasteboard.ts";

const [TEXT, PNG, TIFF, FILE] = ["public.utf8-plain-text", "public.png", "public.tiff", "public.file-url"];
/** Password managers add this type, by the nspasteboard.org convention. */
const CONCEALED = "org.nspasteboard.ConcealedType";

function check(status: number, doing: string): void {
  if (status === 0) return;
  throw new DesktopError("ACTION_FAILED", `The pasteboard failed while ${doing}`, {
    platformDetail: `OSStatus ${status}`,
  });
}

function open(owner: Owner): Ref {
  const out = new BigUint64Array(1);
  check(pasteboard().PasteboardCreate(owner.string(kPasteboardClipboard), out), "opening");
  pasteboard().PasteboardSynchronize(out[0]!);
  return owner.own(out[0]!);
}

/** Each item's data in the first of these flavours that any item has. */
async function readItems(wanted: readonly string[]): Promise<{ flavor?: string; items: Uint8Array[] }> {
  using owner = new Owner();
  const [api, board, out] = [pasteboard(), open(owner), new BigUint64Array(1)];
  check(api.PasteboardGetItemCount(board, out), "counting its items");
  const entries = Array.from({ length: Number(out[0]) }, (_, index) => {
    check(api.PasteboardGetItemIdentifier(board, BigInt(index + 1), out), "listing its items");
    const id = out[0]!;
    check(api.PasteboardCopyItemFlavors(board, id, out), "listing an item's types");
    return { id, flavors: readArray(owner.own(out[0]!)).map((flavor) => readString(flavor)) };
  });
  if (entries.some(({ flavors }) => flavors.includes(CONCEALED))) throw secretOnClipboard();
  const flavor = wanted.find((name) => entries.some(({ flavors }) => flavors.includes(name)));
  const items: Uint8Array[] = [];
  for (const { id } of entries.filter(({ flavors }) => flavor && flavors.includes(flavor))) {
    check(await api.PasteboardCopyItemFlavorData(board, id, owner.string(flavor!), out), "reading an item");
    items.push(readData(owner.own(out[0]!)));
  }
  return { flavor, items };
}

/** The Finder copies URLs that name a file by its id, which only NSURL can resolve. */
function pathOf(url: string): string {
  using pool = new AutoreleasePool();
  return readString(send(send("NSURL", "URLWithString:", pool.string(url)), "path"));
}

function tiffToPng(tiff: Uint8Array): Uint8Array | undefined {
  using pool = new AutoreleasePool();
  const image = send("NSBitmapImageRep", "imageRepWithData:", pool.data(tiff));
  const png = send(
    image,
    "representationUsingType:properties:",
    NSBitmapImageFileTypePNG,
    send("NSDictionary", "dictionary"),
  );
  return png ? readData(png) : undefined;
}

async function read(type: ClipboardContent["type"]): Promise<ClipboardContent | undefined> {
  const { flavor, items } = await readItems({ text: [TEXT], image: [PNG, TIFF], files: [FILE] }[type]);
  if (!items[0]) return undefined;
  if (type === "image") {
    const png = flavor === PNG ? items[0] : tiffToPng(items[0]);
    return png && { type, png };
  }
  const texts = items.map((item) => new TextDecoder().decode(item));
  return type === "text" ? { type, text: texts.join("\n") } : { type, paths: texts.map(pathOf).filter(Boolean) };
}

function itemsOf(content: ClipboardContent): [flavor: string, data: Uint8Array][] {
  const encoder = new TextEncoder();
  if (content.type === "text") return [[TEXT, encoder.encode(content.text)]];
  if (content.type === "image") return [[PNG, content.png]];
  return content.paths.map((path) => [FILE, encoder.encode(pathToFileURL(path).href)]);
}

/** The pasteboard server keeps the data, so the daemon need not stay. */
function write(content: ClipboardContent | undefined): void {
  using owner = new Owner();
  const [api, board] = [pasteboard(), open(owner)];
  check(api.PasteboardClear(board), "clearing");
  api.PasteboardSynchronize(board);
  for (const [index, [flavor, data]] of (content ? itemsOf(content) : []).entries()) {
    check(api.PasteboardPutItemFlavor(board, BigInt(index + 1), owner.string(flavor), owner.data(data), 0), "writing");
  }
}

export const clipboard: Clipboard = {
  get: (type, deadline) => deadline.race(read(type), "reading the clipboard"),
  set: (content) => Promise.try(write, content),
};
