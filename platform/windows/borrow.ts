/** The real pointer and keyboard, as something to borrow. */
import type { Seat } from "../shared/loan.ts";
import * as win from "./bindings/constants.ts";
import { kernel32, user32 } from "./bindings/libraries.ts";
import { LASTINPUTINFO } from "./bindings/structs.ts";
import { hasExStyle, type Hwnd, topLevelWindows } from "./hwnd.ts";
import { MODIFIER_KEYS } from "./keys.ts";
import { movePointer, ourInput, pointerPosition } from "./send_input.ts";
import { activate, kindOf, QUIETLY } from "./windows.ts";

const HOLDABLE = [win.VK_LBUTTON, win.VK_RBUTTON, win.VK_MBUTTON, ...Object.values(MODIFIER_KEYS)];

/** Placing a window after a topmost one would make it topmost too. */
function stackingOrder(): Hwnd[] {
  return topLevelWindows().filter((hwnd) => kindOf(hwnd) === "window" && !hasExStyle(hwnd, win.WS_EX_TOPMOST));
}

/** Only the foreground app may raise a window, so each is put behind the one that was above it. */
function restack(wanted: readonly Hwnd[]): void {
  const present = stackingOrder().filter((hwnd) => wanted.includes(hwnd));
  const alive = wanted.filter((hwnd) => present.includes(hwnd));
  if (alive.every((hwnd, index) => hwnd === present[index])) return;
  const flags = QUIETLY | win.SWP_NOMOVE | win.SWP_NOSIZE;
  alive.slice(1).forEach((hwnd, index) => user32().SetWindowPos(hwnd, alive[index]!, 0, 0, 0, 0, flags));
}

export function seat(weHoldInput: () => boolean): Seat {
  return {
    // Windows stamps input by a clock that ticks every 16 ms.
    echoMs: 50,
    idleMs() {
      const last = LASTINPUTINFO.query((out) => user32().GetLastInputInfo(out))?.dwTime;
      return last === undefined ? Infinity : kernel32().GetTickCount() - last >>> 0;
    },
    sentAt: () => ourInput.sentAt,
    personIsPressing: () => !weHoldInput() && HOLDABLE.some((key) => user32().GetAsyncKeyState(key) < 0),
    pointer: pointerPosition,
    movePointer,
    rememberWindows() {
      const [focus, order] = [user32().GetForegroundWindow(), stackingOrder()];
      return async (deadline) => {
        if (user32().IsWindow(focus) && user32().GetForegroundWindow() !== focus) await activate(focus, deadline);
        restack(order);
      };
    },
  };
}
