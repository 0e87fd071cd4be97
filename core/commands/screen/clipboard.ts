import { Buffer } from "node:buffer";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { ClipboardContent } from "../../../platform/clipboard.ts";
import type { Deadline } from "../../../platform/deadline.ts";
import { DesktopError, invalidArgs } from "../../../platform/errors.ts";
import { namesIn, replaceFile } from "../../../platform/files.ts";
import { applyChange } from "../../actions/pipeline.ts";
import type { ActionResult, Verdict } from "../../actions/result.ts";
import { boundedText, MAX_TEXT_BYTES, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange, defineCommand } from "../../command.ts";
import { MAX_REQUEST_BYTES } from "../../daemon/protocol.ts";
import { readPng, savePng } from "../../pictures/files.ts";
import { sizeOfPng } from "../../pictures/png.ts";

type ContentType = ClipboardContent["type"];

/** Pictures read without `--out` are kept in the state folder, this many at most. */
const KEPT_PICTURES = 16;
const ALL_TYPES = ["files", "image", "text"] as const;
const TYPE_NAMES = { text: "text", image: "image", files: "file_urls" } as const;

const FORMATS = {
  text: "text",
  auto: "auto",
  image: "image",
  "file-urls": "files",
  plain_text: "text",
  plaintext: "text",
  png: "image",
  file_urls: "files",
  fileurls: "files",
} as const;

async function firstOf(
  call: Call,
  types: readonly ContentType[],
  deadline: Deadline,
): Promise<ClipboardContent | undefined> {
  for (const type of types) {
    const content = await call.platform.clipboard.get(type, deadline);
    if (content) return content;
  }
}

function keepPicture(call: Call, png: Uint8Array): string {
  const folder = join(call.engine.stateRoot.open(), "clipboard");
  const path = join(folder, `${Date.now()}-${crypto.randomUUID().slice(0, 8)}.png`);
  replaceFile(path, png);
  for (const name of namesIn(folder).sort().slice(0, -KEPT_PICTURES)) Deno.remove(join(folder, name)).catch(() => {});
  return path;
}

export const clipboardGet = defineCommand({
  name: "clipboard-get",
  summary: "Read text, an image or a list of files from the clipboard",
  capability: "clipboard",
  args: {
    format: z.enum(Object.keys(FORMATS) as (keyof typeof FORMATS)[]).default("text")
      .describe("auto tries files, then an image, then text"),
    out: z.string().min(1).optional().describe("Write an image to this PNG file"),
    ...timeoutArg(5000),
  },
  async run(call, { format, out }) {
    const wanted = FORMATS[format];
    const content = await firstOf(call, wanted === "auto" ? ALL_TYPES : [wanted], call.deadline);
    if (!content) return { type: wanted === "auto" ? wanted : TYPE_NAMES[wanted], found: false };
    if (content.type === "text") return { type: "text", text: content.text };
    if (content.type === "files") return { type: "file_urls", file_urls: content.paths };
    const size = sizeOfPng(content.png);
    if (!size) throw new DesktopError("ACTION_FAILED", "The clipboard's owner gave a damaged image");
    const path = out === undefined ? keepPicture(call, content.png) : call.outputPath(out, "png");
    if (out !== undefined) savePng(path, content.png);
    return { type: "image", path, ...size };
  },
});

/** Some systems turn line ends into their own, and hand back a picture encoded afresh. */
function agrees(sent: ClipboardContent | undefined, found: ClipboardContent | undefined): boolean {
  if (sent?.type === "text" && found?.type === "text") {
    return sent.text.replaceAll("\r\n", "\n") === found.text.replaceAll("\r\n", "\n");
  }
  if (sent?.type === "image" && found?.type === "image") return Buffer.compare(sent.png, found.png) === 0;
  if (sent?.type === "files" && found?.type === "files") return sent.paths.join("\0") === found.paths.join("\0");
  return !sent && !found;
}

async function put(
  call: Call,
  content: ClipboardContent | undefined,
): Promise<ActionResult & { target: { kind: "clipboard" } }> {
  const result = await applyChange(call, {
    route: "system",
    plan: { label: "clipboard", deliver: (deadline) => call.platform.clipboard.set(content, deadline) },
    async verify(deadline): Promise<Verdict> {
      return agrees(content, await firstOf(call, content ? [content.type] : ALL_TYPES, deadline))
        ? { outcome: "verified", details: { verification_scope: "clipboard_content" } }
        : { outcome: "unverified", reason: "postcondition_mismatch" };
    },
  });
  return { ...result, target: { kind: "clipboard" } };
}

async function existingPath(call: Call, given: string): Promise<string> {
  try {
    const path = given.startsWith("file://") ? fileURLToPath(given) : call.path(given);
    await Deno.stat(path);
    return path;
  } catch {
    throw invalidArgs(`There is no file ${JSON.stringify(given)}`);
  }
}

export const clipboardSet = defineChange({
  name: "clipboard-set",
  summary: "Put text, a PNG image or files on the clipboard",
  capability: "clipboard",
  args: {
    text: boundedText(MAX_REQUEST_BYTES).optional().describe("What to copy"),
    image: z.string().min(1).optional().describe("A PNG file"),
    file_url: z.array(z.string().min(1)).optional().describe("A file to copy"),
    ...timeoutArg(5000),
  },
  positionals: ["text"],
  conflicts: [["image", "file_url"]],
  stdin: { arg: "text", maxBytes: MAX_TEXT_BYTES },
  async run(call, { text, image, file_url: files = [] }) {
    if (call.withholdValues && (image !== undefined || files.length > 0)) {
      throw invalidArgs("--stdin cannot be used with --image or --file-url");
    }
    let content: ClipboardContent;
    if (files.length > 0) {
      content = {
        type: "files",
        paths: await Promise.all(files.map((file) => existingPath(call, file))),
      };
    } else if (image !== undefined) content = { type: "image", png: (await readPng(call.path(image))).png };
    else if (text !== undefined) content = { type: "text", text };
    else {throw invalidArgs("Give text, --image, --file-url or --stdin", {
        suggestion: "agent-desktop clipboard-clear",
      });}
    return { ...await put(call, content), type: TYPE_NAMES[content.type] };
  },
});

export const clipboardClear = defineChange({
  name: "clipboard-clear",
  summary: "Empty the clipboard",
  capability: "clipboard",
  args: timeoutArg(5000),
  run: (call) => put(call, undefined),
});
