import type { Deadline } from "../../deadline.ts";
import * as win from "../bindings/constants.ts";
import { user32 } from "../bindings/libraries.ts";
import { MAKELPARAM } from "../bindings/memory.ts";
import { type Hwnd, parentOf } from "../hwnd.ts";
import { drain, post } from "../messages.ts";

/**
 * Tells a control's parent what the control would tell it after a person's action. It is posted, so that a modal dialog
 * in the handler holds nothing of ours.
 */
export async function notifyParent(hwnd: Hwnd, codes: readonly number[], deadline: Deadline): Promise<void> {
  const [parent, id] = [parentOf(hwnd), user32().GetDlgCtrlID(hwnd)];
  for (const code of codes) post(parent, win.WM_COMMAND, MAKELPARAM(id, code), hwnd);
  await drain(parent, deadline);
}
