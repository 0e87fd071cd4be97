/** Events for the real keyboard and pointer. */
import { Buffer } from "node:buffer";
import { DesktopError } from "../errors.ts";
import { type Point, screenPoint } from "../geometry.ts";
import type { Button } from "../input.ts";
import * as win from "./bindings/constants.ts";
import { user32 } from "./bindings/libraries.ts";
import { INPUT, POINT } from "./bindings/structs.ts";
import { isExtended, scanCode } from "./keys.ts";

export type Stroke = "down" | "up";

const BUTTON_FLAGS: Record<Button, Record<Stroke, number>> = {
  left: { down: win.MOUSEEVENTF_LEFTDOWN, up: win.MOUSEEVENTF_LEFTUP },
  right: { down: win.MOUSEEVENTF_RIGHTDOWN, up: win.MOUSEEVENTF_RIGHTUP },
  middle: { down: win.MOUSEEVENTF_MIDDLEDOWN, up: win.MOUSEEVENTF_MIDDLEUP },
};
const ABSOLUTE_RANGE = 65536;

/** When we last sent input, to tell ours from the person's. */
export const ourInput = { sentAt: -Infinity };

export function keyEvent(key: number, stroke: Stroke): Buffer {
  const flags = (stroke === "up" ? win.KEYEVENTF_KEYUP : 0) | (isExtended(key) ? win.KEYEVENTF_EXTENDEDKEY : 0);
  return INPUT.create({ type: win.INPUT_KEYBOARD, "ki.wVk": key, "ki.wScan": scanCode(key), "ki.dwFlags": flags });
}

/** Types a character whatever the layout. */
export function characterEvents(character: string): Buffer[] {
  return character.split("").flatMap((unit) =>
    [0, win.KEYEVENTF_KEYUP].map((flag) =>
      INPUT.create({
        type: win.INPUT_KEYBOARD,
        "ki.wScan": unit.charCodeAt(0),
        "ki.dwFlags": win.KEYEVENTF_UNICODE | flag,
      })
    )
  );
}

/** The flags name physical buttons, which a left-handed person has swapped. */
export function buttonEvent(button: Button, stroke: Stroke): Buffer {
  const swapped = { left: "right", right: "left", middle: "middle" } as const;
  const physical = user32().GetSystemMetrics(win.SM_SWAPBUTTON) ? swapped[button] : button;
  return INPUT.create({ type: win.INPUT_MOUSE, "mi.dwFlags": BUTTON_FLAGS[physical][stroke] });
}

export function wheelEvents(notches: number, flag: number): Buffer[] {
  const event = INPUT.create({
    type: win.INPUT_MOUSE,
    "mi.mouseData": Math.sign(notches) * win.WHEEL_DELTA,
    "mi.dwFlags": flag,
  });
  return Array.from({ length: Math.abs(notches) }, () => event);
}

/** The events go in as one run, which nothing of the person's can come between. */
export function sendInput(events: readonly Buffer[]): void {
  if (events.length === 0) return;
  const sent = user32().SendInput(events.length, Buffer.concat(events), INPUT.size);
  ourInput.sentAt = performance.now();
  if (sent === events.length) return;
  throw new DesktopError(
    "PERM_DENIED",
    "Windows blocked the input: the screen is locked, or a secure prompt is showing",
    {
      suggestion: "agent-desktop doctor",
    },
  );
}

export function pointerPosition(): Point | undefined {
  const point = POINT.query((out) => user32().GetCursorPos(out));
  return point && screenPoint(point.x, point.y);
}

export function movePointer(to: Point): void {
  const metric = user32().GetSystemMetrics;
  const [x, y] = [Math.floor(to.x), Math.floor(to.y)];
  const share = (at: number, origin: number, extent: number): number =>
    Math.floor((at - metric(origin) + 0.5) * ABSOLUTE_RANGE / metric(extent));
  sendInput([INPUT.create({
    type: win.INPUT_MOUSE,
    "mi.dx": share(x, win.SM_XVIRTUALSCREEN, win.SM_CXVIRTUALSCREEN),
    "mi.dy": share(y, win.SM_YVIRTUALSCREEN, win.SM_CYVIRTUALSCREEN),
    "mi.dwFlags": win.MOUSEEVENTF_MOVE | win.MOUSEEVENTF_ABSOLUTE | win.MOUSEEVENTF_VIRTUALDESK,
  })]);
  // Apps that read raw input need the event above; this makes the place exact across monitors of unlike scale.
  user32().SetCursorPos(x, y);
}
