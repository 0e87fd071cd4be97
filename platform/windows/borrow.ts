/** Takes the real pointer and keyboard while the person is idle, and puts things back. */
import type { Deadline } from "../deadline.ts";
import type { Loan } from "../input.ts";
import * as win from "./bindings/constants.ts";
import { kernel32, user32 } from "./bindings/libraries.ts";
import { LASTINPUTINFO } from "./bindings/structs.ts";
import { hasExStyle, type Hwnd, topLevelWindows } from "./hwnd.ts";
import { movePointer, ourInput, pointerPosition } from "./send_input.ts";
import { activate, kindOf, QUIETLY } from "./windows.ts";

const POLL_MS = 20;
/** Windows stamps our own input a little after we send it, by a coarse clock. */
const OWN_INPUT_MS = 50;

/** The tick of the latest input, unless it was ours. */
function personsLastInput(): number | undefined {
  const tick = LASTINPUTINFO.query((out) => user32().GetLastInputInfo(out))?.dwTime;
  return tick === undefined || Math.abs(tick - ourInput.tick | 0) <= OWN_INPUT_MS ? undefined : tick;
}

function idleFor(): number {
  const tick = personsLastInput();
  return tick === undefined ? Infinity : kernel32().GetTickCount() - tick >>> 0;
}

/** Placing a window after a topmost one would make it topmost too. */
function stackingOrder(): Hwnd[] {
  return topLevelWindows().filter((hwnd) => kindOf(hwnd) === "window" && !hasExStyle(hwnd, win.WS_EX_TOPMOST));
}

function restack(wanted: readonly Hwnd[]): void {
  const present = stackingOrder().filter((hwnd) => wanted.includes(hwnd));
  const alive = wanted.filter((hwnd) => present.includes(hwnd));
  if (alive.every((hwnd, index) => hwnd === present[index])) return;
  const flags = QUIETLY | win.SWP_NOMOVE | win.SWP_NOSIZE;
  alive.slice(1).forEach((hwnd, index) => user32().SetWindowPos(hwnd, alive[index]!, 0, 0, 0, 0, flags));
}

export async function borrow(idleMs: number, deadline: Deadline): Promise<Loan> {
  while (idleFor() < idleMs) {
    deadline.throwIfExpired("waiting for the person to pause");
    await deadline.sleep(POLL_MS);
  }
  const [pointer, focus, order, lastInput] = [
    pointerPosition(),
    user32().GetForegroundWindow(),
    stackingOrder(),
    personsLastInput(),
  ];
  ourInput.pointer = pointer;
  const pointerMoved = (): boolean => {
    const now = pointerPosition();
    return now?.x !== ourInput.pointer?.x || now?.y !== ourInput.pointer?.y;
  };
  const interruption = new AbortController();
  const watch = setInterval(() => {
    if (pointerMoved() || (personsLastInput() ?? lastInput) !== lastInput) interruption.abort();
  }, POLL_MS);
  return {
    interrupted: interruption.signal,
    async giveBack(deadline): Promise<void> {
      clearInterval(watch);
      if (pointer && !pointerMoved()) movePointer(pointer);
      if (user32().IsWindow(focus) && user32().GetForegroundWindow() !== focus) await activate(focus, deadline);
      restack(order);
    },
  };
}
