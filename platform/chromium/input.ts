import type { Deadline } from "../deadline.ts";
import { type Frame, fromScreen, type Point } from "../geometry.ts";
import type { Gesture, WindowInput } from "../input.ts";
import { unlessRefused, untilDialog } from "./failures.ts";
import { keyEvents, modifierBits, sendKeys, textEvents } from "./keys.ts";
import type { Page } from "./page.ts";
import { BUTTON_BITS, clickAt, mouse, type Spot } from "./pointer.ts";
import { pageOf, pressTakesFocus, viewportFrame } from "./tab.ts";

/** How far one notch of the wheel scrolls. */
export const NOTCH_PIXELS = 100;
const DRAG_STEPS = 8;

export const pageInput: WindowInput = {
  async plan(window, gestures, deadline) {
    const page = await pageOf(window, deadline);
    const viewport = await viewportFrame(window, deadline);
    if (!gestures.every((gesture) => reachesPage(gesture, viewport))) return undefined;
    const spot = (point: Point): Spot => {
      const { x, y } = fromScreen(point, viewport!);
      return { sessionId: page.sessionId, x, y };
    };
    return {
      label: "devtools.input",
      takesFocus: gestures.some((gesture) => gesture.kind === "click" && gesture.button === "right") ||
        (pressTakesFocus(window) && gestures.some(({ kind }) => kind === "click" || kind === "drag")),
      async deliver(within) {
        for (const gesture of gestures) await untilDialog(perform(page, gesture, spot, within));
      },
    };
  },
};

function reachesPage(gesture: Gesture, viewport: Frame<"window"> | undefined): boolean {
  if (gesture.kind === "text") return true;
  if (gesture.kind === "keys") return keyEvents(gesture.combo).length > 0;
  const points = gesture.kind === "drag" ? [gesture.from, gesture.to] : [gesture.at];
  return viewport !== undefined && points.every(({ x, y }) => x >= viewport.origin.x && y >= viewport.origin.y);
}

function perform(page: Page, gesture: Gesture, spot: (point: Point) => Spot, deadline: Deadline): Promise<unknown> {
  switch (gesture.kind) {
    case "text":
      return sendKeys(page, textEvents(gesture.text), deadline);
    case "keys":
      return sendKeys(page, keyEvents(gesture.combo), deadline);
    case "move":
      return mouse(page, spot(gesture.at), { type: "mouseMoved" }, deadline);
    case "click":
      return clickAt(page, spot(gesture.at), { ...gesture, modifiers: modifierBits(gesture.modifiers) }, deadline);
    case "wheel": {
      const deltas = { deltaX: gesture.dx * NOTCH_PIXELS, deltaY: -gesture.dy * NOTCH_PIXELS };
      const wheel = { type: "mouseWheel", modifiers: modifierBits(gesture.modifiers), ...deltas };
      return mouse(page, spot(gesture.at), wheel, deadline);
    }
    case "drag":
      return drag(page, spot(gesture.from), spot(gesture.to), gesture, deadline);
  }
}

/** An HTML drag is intercepted and replayed, since the OS's own would follow the person's pointer. */
async function drag(
  page: Page,
  from: Spot,
  to: Spot,
  { durationMs, dropDelayMs }: { durationMs: number; dropDelayMs: number },
  deadline: Deadline,
): Promise<void> {
  let data: unknown;
  using _listening = page.listen(({ method, params }) =>
    void (method === "Input.dragIntercepted" && (data = params.data))
  );
  const held = { button: "left", buttons: BUTTON_BITS.left };
  await page.send("Input.setInterceptDrags", { enabled: true }, deadline);
  try {
    await mouse(page, from, { type: "mouseMoved" }, deadline);
    await mouse(page, from, { type: "mousePressed", clickCount: 1, ...held }, deadline);
    for (let step = 1; step <= DRAG_STEPS && !data; step++) {
      const [x, y] = [from.x + (to.x - from.x) * step / DRAG_STEPS, from.y + (to.y - from.y) * step / DRAG_STEPS];
      await mouse(page, { ...from, x, y }, { type: "mouseMoved", ...held }, deadline);
      await deadline.sleep(durationMs / DRAG_STEPS);
    }
    await deadline.sleep(dropDelayMs);
    for (const type of data ? ["dragEnter", "dragOver", "drop"] : []) {
      await page.send("Input.dispatchDragEvent", { type, x: to.x, y: to.y, data }, deadline);
    }
    await mouse(page, to, { type: "mouseReleased", button: "left", clickCount: 1 }, deadline);
  } finally {
    page.connection.send("Input.setInterceptDrags", { enabled: false }, page.sessionId).catch(unlessRefused);
  }
}
