import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Button, Modifier } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { WindowInfo } from "../windows.ts";
import type { Aim } from "./injected/types.ts";
import { keyEvents, modifierBits, sendKeys } from "./keys.ts";
import { clickAt, notDelivered, type Spot, untilDialog } from "./pointer.ts";
import { pressTakesFocus } from "./tab.ts";
import type { Owner } from "./world.ts";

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

export interface Click {
  button: Button;
  count: number;
  /** A mouse press would take the person's focus, so a plain click is made another way. */
  exposed: boolean;
}

export function plainClick(window: WindowInfo): Click {
  return { button: "left", count: 1, exposed: pressTakesFocus(window) };
}

/** The click lands on the element or on nothing. */
export async function planClick(element: Owner, { button, count, exposed }: Click, deadline: Deadline): Promise<Plan> {
  const { world, id } = element;
  const plain = button === "left" && count === 1;
  const [key, opensTab] = await Promise.all([world.call(deadline, "keyFor", id), world.call(deadline, "opensTab", id)]);
  // With this key held the new tab opens behind, where it does not activate the window.
  const modifiers: Modifier[] = plain && opensTab ? [Deno.build.os === "darwin" ? "meta" : "ctrl"] : [];
  const means = !plain || !exposed ? "mouse" : key ? "activationKey" : "scriptedClick";
  return {
    label: `devtools.${means}`,
    takesFocus: button === "right" || (exposed && !plain),
    async deliver(within) {
      const spot = await revealedSpot(element, within).catch(notDelivered);
      if (!spot && !plain) notDelivered(new DesktopError("ACTION_FAILED", "The element has no area to click"));
      if (spot && means === "mouse") {
        return await guardedClick(element, spot, { button, count, modifiers: modifierBits(modifiers) }, within);
      }
      if (key && await world.call(within, "focus", id).catch(notDelivered)) {
        return await sendKeys(world.page, keyEvents({ modifiers, key }), within, world.sessionId);
      }
      await untilDialog(world.call(within, "activate", id));
    },
  };
}

async function guardedClick(
  { world, id }: Owner,
  spot: Spot,
  press: Parameters<typeof clickAt>[2],
  deadline: Deadline,
): Promise<void> {
  await world.call(deadline, "guard", id).catch(notDelivered);
  await clickAt(world.page, spot, press, deadline);
  if (!await world.unguard(deadline)) return;
  throw new DesktopError("ACTION_FAILED", "The page moved as the click was sent, so the click was withheld", {
    suggestion: "agent-desktop read",
    details: { kind: "occluded" },
    delivery: "not_delivered",
  });
}
