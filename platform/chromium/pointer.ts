import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Button } from "../input.ts";
import type { Aim } from "./injected/types.ts";
import { isDialogOpen, type Page } from "./page.ts";
import { whenGone } from "./reading.ts";
import type { Owner } from "./world.ts";

/** A point in the viewport of the frame that a session is rooted at. */
export interface Spot {
  sessionId: string;
  x: number;
  y: number;
}

export const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };

/** Input whose handler opens a dialog was taken, though the page acknowledges it only once the dialog is answered. */
export async function untilDialog(input: Promise<unknown>): Promise<void> {
  await input.catch((thrown) => {
    if (!isDialogOpen(thrown)) throw thrown;
  });
}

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

/**
 * Where to click an element; undefined when it paints nothing. The spot is in the element's own process, since the
 * browser routes input between processes by a picture of the page that may be a frame old.
 */
async function spotOf({ world, id }: Owner, deadline: Deadline): Promise<Spot | undefined> {
  let aim: Aim = await world.call(deadline, "aim", id);
  if (aim.kind === "unpainted") return undefined;
  let spot = aim.kind === "point" ? { sessionId: world.sessionId, x: aim.x, y: aim.y } : undefined;
  for (let owner = world.owner; owner && aim.kind === "point"; owner = owner.world.owner) {
    const [left, top] = await owner.world.call(deadline, "frameBox", owner.id);
    const [x, y]: [number, number] = [aim.x + left, aim.y + top];
    aim = await owner.world.call(deadline, "cover", owner.id, x, y) ?? { kind: "point", x, y };
    if (owner.world.sessionId === world.sessionId) spot = { sessionId: world.sessionId, x, y };
  }
  if (aim.kind === "point") return spot;
  const occluder = aim.kind === "covered" ? { role: aim.role, name: aim.name } : undefined;
  throw new DesktopError("ACTION_FAILED", "A click would not reach the element: something else is in front of it", {
    suggestion: "agent-desktop read",
    details: { kind: "occluded", occluder },
  });
}

/** A frame in another process scrolls its ancestors a moment after it scrolls itself. */
async function revealedSpot(element: Owner, deadline: Deadline): Promise<Spot | undefined> {
  try {
    return await spotOf(element, deadline);
  } catch (thrown) {
    if (!element.world.owner || (thrown as DesktopError).options?.details?.kind !== "occluded") throw thrown;
    await element.world.call(deadline, "reveal", element.id);
    await deadline.sleep(100);
    return await spotOf(element, deadline);
  }
}

export function notDelivered(thrown: unknown): never {
  throw DesktopError.from(thrown).with({ delivery: "not_delivered" });
}

/** Trusted input at the element, which lands on it or on nothing. */
export async function clickElement(element: Owner, button: Button, count: number, deadline: Deadline): Promise<void> {
  const { world, id } = element;
  const spot = await revealedSpot(element, deadline).catch(notDelivered);
  if (!spot) {
    if (button === "left" && count === 1) return await untilDialog(world.call(deadline, "activate", id));
    notDelivered(new DesktopError("ACTION_FAILED", "The element has no area to click"));
  }
  await world.call(deadline, "guard", id).catch(notDelivered);
  await clickAt(world.page, spot, { button, count }, deadline);
  if (await world.unguard(deadline)) {
    notDelivered(
      new DesktopError("ACTION_FAILED", "The page moved as the click was sent, so the click was withheld", {
        suggestion: "agent-desktop read",
        details: { kind: "occluded" },
      }),
    );
  }
}
