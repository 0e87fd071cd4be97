import type { Clipboard } from "../../clipboard.ts";
import { Deadline } from "../../deadline.ts";
import { secretOnClipboard } from "../../shared/clipboard.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import { contentOf, offersOf, READ_FORMATS, SECRET_HINT } from "../clipboard_formats.ts";
import { refusal } from "./refusal.ts";

const SERVE_MS = 60_000;

/** One way that a compositor lets a program without a focused window reach the clipboard. */
export interface Selection {
  readonly name: string;
  /** What it holds now. `receive` gives a pipe with the content. */
  current(deadline: Deadline): Promise<{ formats: readonly string[]; receive(format: string): Promise<Descriptor> }>;
  /** Serves these formats, awake, until another program takes over. Undefined clears it. */
  offer(content: ReadonlyMap<string, Uint8Array> | undefined, deadline: Deadline): Promise<void>;
  close?(): void;
}

/** Writes to the pipe of an app that is pasting, and closes it. False if the app stopped reading. */
export async function serve(fd: number, bytes: Uint8Array | undefined): Promise<boolean> {
  using pipe = new Descriptor(fd);
  if (!bytes) return false;
  return await pipe.writeAll(bytes, Deadline.after(SERVE_MS), "serving the clipboard").then(() => true, () => false);
}

export function waylandClipboard(find: (deadline: Deadline) => Promise<Selection | undefined>): Clipboard {
  const selection = async (deadline: Deadline): Promise<Selection> => {
    const found = await find(deadline);
    if (found) return found;
    throw refusal("This compositor gives the clipboard only to the focused app", "no_clipboard_route");
  };
  return {
    async get(type, deadline): ReturnType<Clipboard["get"]> {
      const { formats, receive } = await (await selection(deadline)).current(deadline);
      if (formats.includes(SECRET_HINT)) throw secretOnClipboard();
      const format = READ_FORMATS[type].find((each) => formats.includes(each));
      if (!format) return undefined;
      using pipe = await receive(format);
      return contentOf(type, format, await pipe.readToEnd(deadline, "reading the clipboard"));
    },
    set: async (content, deadline) => (await selection(deadline)).offer(content && offersOf(content), deadline),
  };
}
