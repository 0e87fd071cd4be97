import { fileURLToPath, pathToFileURL } from "node:url";
import type { ClipboardContent } from "../clipboard.ts";

/** Password managers offer this beside a secret. */
export const SECRET_HINT = "x-kde-passwordManagerHint";

/** The formats that we read for each type of content, the best first. X11 and Wayland name them alike. */
export const READ_FORMATS: Readonly<Record<ClipboardContent["type"], readonly string[]>> = {
  text: ["UTF8_STRING", "text/plain;charset=utf-8", "STRING", "text/plain"],
  image: ["image/png"],
  files: ["text/uri-list", "x-special/gnome-copied-files"],
};

const utf8 = new TextEncoder();

/** The formats in which we offer this content. */
export function offersOf(content: ClipboardContent): Map<string, Uint8Array> {
  if (content.type === "image") return new Map([["image/png", content.png]]);
  const text = utf8.encode(content.type === "text" ? content.text : content.paths.join("\n"));
  const offers = new Map<string, Uint8Array>();
  if (content.type === "files") {
    const urls = content.paths.map((path) => pathToFileURL(path).href);
    offers.set("text/uri-list", utf8.encode(urls.map((url) => `${url}\r\n`).join("")));
    offers.set("x-special/gnome-copied-files", utf8.encode(["copy", ...urls].join("\n")));
  }
  for (const format of ["text/plain;charset=utf-8", "UTF8_STRING", "text/plain"]) offers.set(format, text);
  if (content.type === "text" && /^[\0-\xff]*$/.test(content.text)) {
    offers.set("STRING", Uint8Array.from(content.text, (character) => character.charCodeAt(0)));
  }
  return offers;
}

/** Undefined for a list of addresses of which none is a local file. */
export function contentOf(
  type: ClipboardContent["type"],
  format: string,
  bytes: Uint8Array,
): ClipboardContent | undefined {
  if (type === "image") return { type, png: bytes };
  const text = new TextDecoder(format === "STRING" ? "latin1" : "utf-8", { ignoreBOM: true }).decode(bytes);
  if (type === "text") return { type, text };
  const urls = text.split(/[\r\n\0]+/).filter((line) => /^file:\/\/(localhost)?\//.test(line));
  return urls.length > 0 ? { type, paths: urls.map((url) => fileURLToPath(url)) } : undefined;
}
