import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Gesture } from "../../input.ts";
import type { Plan } from "../../plan.ts";
import { ownerOf } from "../dbus_names.ts";
import type { Card } from "./cards.ts";
import { click, GnomeStage, isShown } from "./gnome_stage.ts";
import type { Content } from "./notification_log.ts";
import type { ShellParts } from "./parts.ts";
import { noWayTo, type Part, Server, type Survey } from "./server.ts";

/** Longer than a frame, so that two looks this far apart differ while something slides. */
const LOOK_MS = 120;

/** GNOME Shell, whose tree holds every notification. */
export class GnomeServer extends Server {
  override async survey(deadline: Deadline): Promise<Survey> {
    const stage = await GnomeStage.read(this.parts, deadline);
    const known = this.pair(stage?.cards() ?? []);
    return { known, complete: stage !== undefined, [Symbol.dispose]: () => stage?.[Symbol.dispose]() };
  }

  /** It lets no program close the notification of another that is still running. */
  protected override async letsClose({ sender }: Content, deadline: Deadline): Promise<boolean> {
    return !await ownerOf(sender!, deadline);
  }

  protected override async planPress(id: string, what: string, part: Part, deadline: Deadline): Promise<Plan> {
    if (!await this.withKnown(id, deadline, ({ card }) => card && part(card))) throw noWayTo(what);
    const find = (stage: GnomeStage): Card | undefined =>
      this.pair(stage.cards()).find((known) => known.id === id)?.card;
    return planPointerPress(this.parts, find, part, deadline);
  }
}

/**
 * Presses part of a notification as the person would: on its banner, or else in the clock's menu, which is opened for
 * it and closed again. A card shows its buttons only under the pointer.
 */
async function planPointerPress(
  parts: ShellParts,
  find: (stage: GnomeStage) => Card | undefined,
  part: Part,
  deadline: Deadline,
): Promise<Plan> {
  const send = async (gesture: Gesture, deadline: Deadline): Promise<void> =>
    (await parts.input.plan([gesture], deadline)).deliver(deadline);

  const press = async (deadline: Deadline, opened: () => void): Promise<void> => {
    let [last, hovered, menuClicked] = ["", false, false];
    for (; !deadline.expired; await deadline.sleep(LOOK_MS)) {
      using stage = await GnomeStage.read(parts, deadline);
      const card = stage && find(stage);
      const target = card && part(card);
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
