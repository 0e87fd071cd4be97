import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Point } from "../../geometry.ts";
import type { Gesture } from "../../input.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { Card } from "./cards.ts";
import { GnomeStage, isShown } from "./gnome_stage.ts";
import type { ShellParts } from "./parts.ts";

/** Longer than a frame, so that two looks this far apart differ while something slides. */
const LOOK_MS = 120;

export function click(at: Point): Gesture {
  return { kind: "click", at, button: "left", count: 1, modifiers: [] };
}

/**
 * Presses part of a notification as the person would: on its banner, or else in the clock's menu, which is opened for
 * it and closed again. A card shows its buttons only under the pointer.
 */
export async function planGnomePress(
  parts: ShellParts,
  find: (stage: GnomeStage) => Card | undefined,
  pick: (card: Card) => UiNode | undefined,
  deadline: Deadline,
): Promise<Plan> {
  const send = async (gesture: Gesture, deadline: Deadline): Promise<void> =>
    (await parts.input.plan([gesture], deadline)).deliver(deadline);

  const press = async (deadline: Deadline, opened: () => void): Promise<void> => {
    let [last, hovered, menuClicked] = ["", false, false];
    for (; !deadline.expired; await deadline.sleep(LOOK_MS)) {
      using stage = await GnomeStage.read(parts, deadline);
      const card = stage && find(stage);
      const target = card && pick(card);
      if (!target) break;
      const drawn = card.banner ?? card.node;
      if (!isShown(drawn)) {
        const menu = menuClicked ? undefined : await stage.menu("clock", deadline);
        if (!menu || menu.open) continue;
        await send(click(menu.at), deadline);
        menuClicked = true;
        opened();
        continue;
      }
      const [over, at] = [await stage.aimAt(drawn, deadline), await stage.aimAt(target, deadline)];
      const place = JSON.stringify([over, at]);
      if (at && hovered && place === last) return await send(click(at), deadline);
      if (over && !hovered && place === last) {
        // A banner that appears under the pointer expands only once the pointer has left and come back.
        const outside = await stage.menu("clock", deadline);
        if (outside) await send({ kind: "move", at: outside.at }, deadline);
        await deadline.sleep(LOOK_MS);
        await send({ kind: "move", at: over }, deadline);
        hovered = true;
      }
      last = place;
    }
    throw new DesktopError("ACTION_FAILED", "GNOME Shell did not show that part of the notification", {
      suggestion: "agent-desktop --headed open-system-surface --surface notification-center",
      delivery: "not_delivered",
    });
  };

  const closeMenu = async (deadline: Deadline): Promise<void> => {
    await deadline.sleep(LOOK_MS * 3);
    using stage = await GnomeStage.read(parts, deadline);
    if (!(await stage?.menu("clock", deadline))?.open) return;
    await send({ kind: "keys", combo: { modifiers: [], key: "escape" } }, deadline);
  };

  return {
    label: (await parts.input.plan([], deadline)).label,
    takesFocus: true,
    async deliver(deadline): Promise<void> {
      let opened = false;
      try {
        await press(deadline.within(deadline.remainingMs * 0.8), () => opened = true);
      } finally {
        if (opened) await closeMenu(deadline).catch(() => {});
      }
    },
  };
}
