import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Button } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { WindowInfo } from "../windows.ts";
import { notDelivered, untilDialog } from "./failures.ts";
import type { Aim } from "./injected/types.ts";
import { keyEvents, sendKeys } from "./keys.ts";
import { openLink } from "./navigation.ts";
import { clickAt, type Spot } from "./pointer.ts";
import { pressTakesFocus, type TabWindow } from "./tab.ts";
import type { Owner, World } from "./world.ts";

/** The browser holds calls back while a navigation waits for its server. */
const UNGUARD_PATIENCE_MS = 1000;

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
  tab: TabWindow;
}

export function plainClick(window: WindowInfo): Click {
  return { button: "left", count: 1, tab: window as TabWindow };
}

/** The click lands on the element or on nothing. */
export async function planClick(element: Owner, { button, count, tab }: Click, deadline: Deadline): Promise<Plan> {
  const { world, id } = element;
  const [plain, exposed] = [button === "left" && count === 1, pressTakesFocus(tab)];
  const key = await world.call(deadline, "keyFor", id);
  // Where a mouse press would take the person's focus, a plain click is made another way.
  const means = !plain || !exposed ? "mouse" : key ? "activationKey" : "scriptedClick";
  return {
    label: `devtools.${means}`,
    takesFocus: button === "right" || (exposed && !plain),
    async deliver(within) {
      const spot = await revealedSpot(element, within).catch(notDelivered);
      if (!spot && !plain) notDelivered(new DesktopError("ACTION_FAILED", "The element has no area to click"));
      // Another tab's links may belong to an app's own handler, or to a private window.
      await world.call(within, "guard", id, tab.instance.opened.has(tab.targetId)).catch(notDelivered);
      if (spot && means === "mouse") await clickAt(world.page, spot, { button, count }, within);
      else if (key && await world.call(within, "focus", id).catch(notDelivered)) {
        await sendKeys(world.page, keyEvents({ modifiers: [], key }), within, world.sessionId);
      } else await untilDialog(world.call(within, "activate", id));
      await endGuard(world, tab, within);
    },
  };
}

/** A page that the click stopped at a dialog took it, and answers only once the dialog is closed. */
async function endGuard(world: World, { instance }: TabWindow, deadline: Deadline): Promise<void> {
  const answer = world.unguard();
  const followed = answer.then(({ link }) => link && openLink(instance, link));
  followed.catch(() => {});
  const stopped = Promise.withResolvers<void>();
  const check = (): void => void (world.page.dialog && stopped.resolve());
  using _listening = world.page.listen(check);
  check();
  const guarded = await Promise.race([answer, stopped.promise, deadline.sleep(UNGUARD_PATIENCE_MS)]);
  if (guarded?.link) await deadline.race(followed, "opening the link");
  if (!guarded?.missed) return;
  throw new DesktopError("ACTION_FAILED", "The page moved as the click was sent, so the click was withheld", {
    suggestion: "agent-desktop read",
    details: { kind: "occluded" },
    delivery: "not_delivered",
  });
}
