import { Buffer } from "node:buffer";
import type { Clipboard, ClipboardContent } from "../clipboard.ts";
import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import { secretOnClipboard } from "../shared/clipboard.ts";
import * as win from "./bindings/constants.ts";
import { kernel32, shell32, user32 } from "./bindings/libraries.ts";
import { fromWide, memoryAt, readWide, wide } from "./bindings/memory.ts";
import { DROPFILES } from "./bindings/structs.ts";
import { pidOf } from "./hwnd.ts";
import { createWindow } from "./message_loop.ts";
import { requireAnswer } from "./messages.ts";
import { LONGEST_PATH } from "./processes.ts";
import { isAboveUs } from "./security.ts";

const RETRY_MS = 10;
const ALL_FILES = 0xffffffff;
/** Formats that password managers add to what they copy. */
const SECRET_MARKS = ["ExcludeClipboardContentFromMonitorProcessing", "Clipboard Viewer Ignore"];

function format(name: string): number {
  return user32().RegisterClipboardFormatW(wide(name));
}

/** Runs `use` with the clipboard open. It is open to one window at a time, and on one thread, so `use` cannot wait. */
async function withClipboard<T>(deadline: Deadline, use: () => T): Promise<T> {
  using owner = createWindow();
  while (!user32().OpenClipboard(owner.hwnd)) {
    if (deadline.expired) {
      throw deadline.error("waiting for another app to close the clipboard").with({ delivery: "not_delivered" });
    }
    await deadline.sleep(RETRY_MS);
  }
  try {
    return use();
  } finally {
    user32().CloseClipboard();
  }
}

function readBytes(format: number): Buffer | undefined {
  const memory = user32().GetClipboardData(format);
  if (memory === 0n) return undefined;
  const bytes = Buffer.from(memoryAt(kernel32().GlobalLock(memory), Number(kernel32().GlobalSize(memory))));
  kernel32().GlobalUnlock(memory);
  return bytes;
}

function writeBytes(format: number, bytes: Uint8Array): void {
  const memory = kernel32().GlobalAlloc(win.GMEM_MOVEABLE, BigInt(bytes.length));
  memoryAt(kernel32().GlobalLock(memory), bytes.length).set(bytes);
  kernel32().GlobalUnlock(memory);
  if (user32().SetClipboardData(format, memory) !== 0n) return;
  kernel32().GlobalFree(memory);
  throw new DesktopError("ACTION_FAILED", "Windows refused the clipboard's new content");
}

function readFiles(): ClipboardContent | undefined {
  const drop = user32().GetClipboardData(win.CF_HDROP);
  const length = drop === 0n ? 0 : shell32().DragQueryFileW(drop, ALL_FILES, null, 0);
  const paths = Array.from(
    { length },
    (_, index) => readWide(LONGEST_PATH, (out, size) => shell32().DragQueryFileW(drop, index, out, size)),
  );
  return length > 0 ? { type: "files", paths } : undefined;
}

async function readerFor(type: ClipboardContent["type"]): Promise<() => ClipboardContent | undefined> {
  if (type === "files") return readFiles;
  if (type === "text") {
    return () => {
      const bytes = readBytes(win.CF_UNICODETEXT);
      return bytes && { type, text: fromWide(bytes) };
    };
  }
  const { pngFromBitmap } = await import("./clipboard_images.ts");
  return () => {
    const png = readBytes(format("PNG")) ?? pngFromBitmap(user32().GetClipboardData(win.CF_BITMAP));
    return png && { type, png };
  };
}

async function formatsOf(content: ClipboardContent): Promise<[format: number, bytes: Uint8Array | undefined][]> {
  if (content.type === "text") return [[win.CF_UNICODETEXT, wide(content.text)]];
  if (content.type === "files") {
    return [[
      win.CF_HDROP,
      Buffer.concat([DROPFILES.create({ pFiles: DROPFILES.size, fWide: 1 }), ...content.paths.map(wide), wide("")]),
    ]];
  }
  const { dibFromPng } = await import("./clipboard_images.ts");
  return [[format("PNG"), content.png], [win.CF_DIB, dibFromPng(content.png)]];
}

export const clipboard: Clipboard = {
  async get(type, deadline) {
    // An owner may make its content only when asked, and would hold our main thread if it were hung.
    const owner = user32().GetClipboardOwner();
    if (owner !== 0n && !isAboveUs(pidOf(owner))) await requireAnswer(owner, deadline);
    const read = await readerFor(type);
    return await withClipboard(deadline, () => {
      if (!SECRET_MARKS.some((mark) => user32().IsClipboardFormatAvailable(format(mark)))) return read();
      throw secretOnClipboard();
    });
  },

  async set(content, deadline) {
    const formats = content ? await formatsOf(content) : [];
    await withClipboard(deadline, () => {
      user32().EmptyClipboard();
      for (const [format, bytes] of formats) if (bytes) writeBytes(format, bytes);
    });
  },
};
