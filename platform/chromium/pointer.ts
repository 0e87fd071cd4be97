import type { Deadline } from "../deadline.ts";
import type { Button } from "../input.ts";
import { untilDialog, whenGone } from "./failures.ts";
import type { Page } from "./page.ts";

/** A point in the viewport of the frame that a session is rooted at. */
export interface Spot {
  sessionId: string;
  x: number;
  y: number;
}

export const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };

export function mouse(page: Page, { sessionId, x, y }: Spot, event: object, deadline: Deadline): Promise<unknown> {
  return page.send("Input.dispatchMouseEvent", { x, y, ...event }, deadline, sessionId);
}

export async function clickAt(
  page: Page,
  spot: Spot,
  { button, count, modifiers = 0 }: { button: Button; count: number; modifiers?: number },
  deadline: Deadline,
): Promise<void> {
  // Sent together, since a move alone is acknowledged only with the next frame that the page draws.
  const events: object[] = [{ type: "mouseMoved", modifiers }];
  for (let clickCount = 1; clickCount <= count; clickCount++) {
    const press = { button, clickCount, modifiers };
    events.push({ type: "mousePressed", buttons: BUTTON_BITS[button], ...press }, { type: "mouseReleased", ...press });
  }
  // A click that closes its own tab or frame is never acknowledged.
  await untilDialog(Promise.all(events.map((event) => mouse(page, spot, event, deadline))).catch(whenGone(undefined)));
}
