/**
 * Operates standard controls by their messages. UI Automation's own proxies for them, like BM_CLICK, give the control
 * the focus first, which brings its window to the front.
 */
import type { Deadline } from "../../deadline.ts";
import type { Direction } from "../../input.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { Intent } from "../../tree.ts";
import * as win from "../bindings/constants.ts";
import { MAKELPARAM } from "../bindings/memory.ts";
import { numberWithin } from "../element.ts";
import { childrenOf, hasStyle, type Hwnd, parentOf } from "../hwnd.ts";
import { drain, post, send } from "../messages.ts";
import { buttonType, controlKind, isFormsButton } from "./control_kinds.ts";
import { planEdit } from "./edit.ts";
import { List } from "./lists.ts";
import { notifyParent } from "./notify.ts";

/** Windows' default for one notch of the wheel. */
export const LINES_PER_NOTCH = 3;

/** A group runs from one control with WS_GROUP up to the next. */
function radioGroupOf(hwnd: Hwnd): Hwnd[] {
  const groups: Hwnd[][] = [[]];
  for (const sibling of childrenOf(parentOf(hwnd))) {
    if (hasStyle(sibling, win.WS_GROUP)) groups.push([]);
    if (controlKind(sibling) === "radio") groups.at(-1)!.push(sibling);
  }
  return groups.find((group) => group.includes(hwnd)) ?? [hwnd];
}

/** Does what the button does for a click: the automatic kinds change their own state, and all tell their parent. */
function planButtonClick(hwnd: Hwnd): Plan {
  return {
    label: "win32.BN_CLICKED",
    async deliver(deadline): Promise<void> {
      const type = buttonType(hwnd);
      if (type === win.BS_AUTORADIOBUTTON) {
        for (const radio of radioGroupOf(hwnd)) await send(radio, win.BM_SETCHECK, Number(radio === hwnd), 0, deadline);
      } else if (type === win.BS_AUTOCHECKBOX || type === win.BS_AUTO3STATE) {
        const next = (await send(hwnd, win.BM_GETCHECK, 0, 0, deadline) + 1) % (type === win.BS_AUTO3STATE ? 3 : 2);
        await send(hwnd, win.BM_SETCHECK, next, 0, deadline);
      }
      await notifyParent(hwnd, [win.BN_CLICKED], deadline);
    },
  };
}

async function planSlide(hwnd: Hwnd, value: string, deadline: Deadline): Promise<Plan> {
  const limit = (message: number): Promise<number> => send(hwnd, message, 0, 0, deadline);
  const position = Math.round(numberWithin(value, await limit(win.TBM_GETRANGEMIN), await limit(win.TBM_GETRANGEMAX)));
  return {
    label: "win32.TBM_SETPOS",
    async deliver(deadline): Promise<void> {
      await send(hwnd, win.TBM_SETPOS, 1, position, deadline);
      const message = hasStyle(hwnd, win.TBS_VERT) ? win.WM_VSCROLL : win.WM_HSCROLL;
      for (const code of [win.TB_THUMBTRACK, win.TB_THUMBPOSITION, win.TB_ENDTRACK]) {
        post(parentOf(hwnd), message, MAKELPARAM(code, position), hwnd);
      }
      await drain(hwnd, deadline);
    },
  };
}

function planScroll(hwnd: Hwnd, direction: Direction, notches: number): Plan | undefined {
  const vertical = direction === "up" || direction === "down";
  if (!hasStyle(hwnd, vertical ? win.WS_VSCROLL : win.WS_HSCROLL)) return undefined;
  const step = direction === "up" || direction === "left" ? win.SB_LINEUP : win.SB_LINEDOWN;
  return {
    label: "win32.scroll",
    async deliver(deadline): Promise<void> {
      for (let line = 0; line < notches * LINES_PER_NOTCH; line++) {
        await send(hwnd, vertical ? win.WM_VSCROLL : win.WM_HSCROLL, step, 0, deadline);
      }
    },
  };
}

/** Undefined for a window that is not a standard control. */
export async function planControl(
  hwnd: Hwnd,
  node: UiNode,
  intent: Intent,
  deadline: Deadline,
): Promise<Plan | undefined> {
  if (intent.kind === "scroll") return planScroll(hwnd, intent.direction, intent.amount);
  // WinForms' Invoke would stay inside any dialog that the button opens.
  const pushes = node.role === "button" && !node.states.has("checkable") && isFormsButton(hwnd);
  const kind = pushes ? "button" : controlKind(hwnd);
  switch (kind) {
    case "button":
      return intent.kind === "click" ? planButtonClick(hwnd) : undefined;
    case "checkbox":
    case "radio":
      return intent.kind === "click" || intent.kind === "toggle" ? planButtonClick(hwnd) : undefined;
    case "edit":
      return planEdit(hwnd, intent);
    case "trackbar":
      return intent.kind === "set-value" ? await planSlide(hwnd, intent.value, deadline) : undefined;
    case "combobox":
    case "listbox": {
      const list = new List(hwnd, kind);
      if (intent.kind === "select" && list.hasText) return await list.planSelect(intent.option, deadline);
      const field = childrenOf(hwnd).find((child) => controlKind(child) === "edit");
      return field === undefined ? undefined : planEdit(field, intent);
    }
    default:
      return undefined;
  }
}
