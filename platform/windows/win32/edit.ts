/** Edit and rich edit controls. Their messages work without the focus. */
import type { Deadline } from "../../deadline.ts";
import type { Plan } from "../../plan.ts";
import { type WholeText, withNewlines } from "../../shared/nodes.ts";
import type { Intent } from "../../tree.ts";
import * as win from "../bindings/constants.ts";
import { allocate, wide } from "../bindings/memory.ts";
import { classOf, hasStyle, type Hwnd } from "../hwnd.ts";
import { send, textOf } from "../messages.ts";
import { noteWorkIn } from "./key_target.ts";

/** The text that the control's offsets count in: a rich edit counts a line break as one unit, a plain one as two. */
async function countedText(hwnd: Hwnd, deadline: Deadline): Promise<string> {
  const text = await textOf(hwnd, await send(hwnd, win.WM_GETTEXTLENGTH, 0, 0, deadline), deadline);
  return /RichEdit/i.test(classOf(hwnd)) ? withNewlines(text) : text;
}

export async function editText(hwnd: Hwnd, deadline: Deadline): Promise<WholeText | undefined> {
  if (hasStyle(hwnd, win.ES_PASSWORD)) return undefined;
  const text = await countedText(hwnd, deadline);
  const [start, end] = [allocate(4), allocate(4)];
  await send(hwnd, win.EM_GETSEL, start, end, deadline);
  const offset = (units: number): number => [...withNewlines(text.slice(0, units))].length;
  return {
    text: withNewlines(text),
    selection: { start: offset(start.readUInt32LE()), end: offset(end.readUInt32LE()) },
  };
}

export function planEdit(hwnd: Hwnd, intent: Intent): Plan | undefined {
  const select = (start: number, end: number, deadline: Deadline): Promise<number> =>
    send(hwnd, win.EM_SETSEL, start, end, deadline);
  // Unlike WM_SETTEXT, this can be undone, and a multi-line control tells its app of the change.
  const replace = (text: string, deadline: Deadline): Promise<number> =>
    send(hwnd, win.EM_REPLACESEL, 1, wide(withNewlines(text).replaceAll("\n", "\r\n")), deadline);
  const plan = (message: string, steps: (deadline: Deadline) => Promise<unknown>): Plan => ({
    label: `win32.${message}`,
    async deliver(deadline): Promise<void> {
      await steps(deadline);
      noteWorkIn(hwnd);
    },
  });

  if (intent.kind === "select-text") {
    return plan("EM_SETSEL", async (deadline) => {
      const characters = (await countedText(hwnd, deadline)).match(/\r\n|./gsu) ?? [];
      const units = (offset: number): number => characters.slice(0, offset).join("").length;
      await select(units(intent.start), units(intent.end), deadline);
    });
  }
  if (hasStyle(hwnd, win.ES_READONLY)) return undefined;
  if (intent.kind === "type") return plan("EM_REPLACESEL", (deadline) => replace(intent.text, deadline));
  if (intent.kind !== "set-value") return undefined;
  return plan("EM_REPLACESEL", async (deadline) => {
    await select(0, -1, deadline);
    await replace(intent.value, deadline);
  });
}
