import { Buffer } from "node:buffer";
import type { Clipboard, ClipboardContent } from "../../clipboard.ts";
import { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Host } from "../../platform.ts";
import { secretOnClipboard } from "../../shared/clipboard.ts";
import { contentOf, offersOf, READ_FORMATS, SECRET_HINT } from "../clipboard_formats.ts";
import type { XEvent } from "./bindings/events.ts";
import {
  ConvertSelection,
  DestroyWindow,
  GetProperty,
  InternAtom,
  None,
  type Property,
  SetSelectionOwner,
} from "./bindings/xproto.ts";
import { createHiddenWindow, serverTime } from "./clock.ts";
import type { Connection } from "./connection.ts";
import { SelectionOwner } from "./selection_owner.ts";
import type { Server } from "./server.ts";

const MAX_BYTES = 256 * 1024 * 1024;
const OWNER_SILENCE_MS = 60_000;

export function createClipboard(server: Server, host: Host): Clipboard {
  return {
    get: (type, deadline) => server.use(deadline, "reading the clipboard", (x) => read(x, type)),
    set: (content, deadline) =>
      server.use(deadline, "setting the clipboard", async (x) => {
        if (content) await SelectionOwner.take(x, offersOf(content), () => host.stayAwake());
        else await x.send(SetSelectionOwner(None, x.atoms.CLIPBOARD, await serverTime(x)));
      }),
  };
}

async function read(x: Connection, type: ClipboardContent["type"]): Promise<ClipboardContent | undefined> {
  const formats = READ_FORMATS[type];
  const [targets, secretHint, atoms] = await Promise.all([
    convert(x, x.atoms.TARGETS),
    x.send(InternAtom(SECRET_HINT)),
    Promise.all(formats.map((format) => x.send(InternAtom(format)))),
  ]);
  if (targets?.words.includes(secretHint)) throw secretOnClipboard();
  for (const [index, atom] of atoms.entries()) {
    const value = targets?.words.includes(atom) && await convert(x, atom);
    if (value) return contentOf(type, formats[index]!, value.bytes);
  }
}

/**
 * Asks the clipboard's owner for one target, through a window that no other request uses. It carries on after the
 * call has timed out, since an owner such as xclip hangs on a transfer left half done, and dies if the window is gone.
 */
async function convert(x: Connection, target: number): Promise<Property | undefined> {
  const window = createHiddenWindow(x);
  const value = await receive(x, window, target);
  x.post(DestroyWindow(window));
  return value;
}

async function receive(x: Connection, window: number, target: number): Promise<Property | undefined> {
  const { CLIPBOARD, INCR } = x.atoms;
  const inbox: XEvent[] = [];
  let wake = (): void => {};
  using _listening = x.listen((event) => {
    const answered = event.kind === "selection-notify" && event.requestor === window;
    if (!answered && !(event.kind === "property" && event.window === window && !event.deleted)) return;
    inbox.push(event);
    wake();
  });
  const next = async (): Promise<XEvent> => {
    const patience = Deadline.after(OWNER_SILENCE_MS, x.closed);
    if (inbox.length === 0) {
      await patience.race(new Promise<void>((resolve) => wake = resolve), "reading the clipboard");
    }
    return inbox.shift()!;
  };
  await x.send(ConvertSelection(window, CLIPBOARD, target, CLIPBOARD));
  let answer = await next();
  while (answer.kind !== "selection-notify") answer = await next();
  if (answer.property === None) return undefined;
  const first = await x.send(GetProperty(window, CLIPBOARD, "take"));
  if (first.type !== INCR) return first;
  const pieces: Uint8Array[] = [];
  for (let total = 0; total <= MAX_BYTES; total += pieces.at(-1)!.length) {
    await next();
    const piece = await x.send(GetProperty(window, CLIPBOARD, "take"));
    if (piece.type !== None && piece.bytes.length === 0) return { ...piece, bytes: Buffer.concat(pieces) };
    pieces.push(piece.bytes);
  }
  throw new DesktopError("ACTION_FAILED", "The clipboard holds more than 256 MiB");
}
