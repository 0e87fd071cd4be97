/** The real pointer and keyboard, as something to borrow. */
import type { Deadline } from "../deadline.ts";
import { ignoring } from "../errors.ts";
import { type Seat, toRaise } from "../shared/loan.ts";
import * as CG from "./bindings/core_graphics.ts";
import type { Desktop } from "./desktop.ts";
import { BUTTONS, pointerPosition, type Poster } from "./events.ts";
import { MODIFIER_FLAGS } from "./keys.ts";
import { activate } from "./window_changes.ts";
import { isAppLayer, serverWindows } from "./window_server.ts";
import type { MacWindows } from "./windows.ts";
import { frontmostPid } from "./workspace.ts";

const { cg, kCGEventSourceStateHIDSystemState: HARDWARE } = CG;

const RAISE_MS = 500;

function isAnythingDown(): boolean {
  const flags = Number(cg().CGEventSourceFlagsState(HARDWARE) & 0xffffffffn);
  return Object.values(MODIFIER_FLAGS).some((flag) => flags & flag) ||
    Object.values(BUTTONS).some(({ number }) => cg().CGEventSourceButtonState(HARDWARE, number));
}

function stackingOrder(): number[] {
  return serverWindows("on-screen").filter(isAppLayer).map(({ number }) => number);
}

export function seat(poster: Poster, desktop: Desktop, windows: MacWindows): Seat {
  const raise = async (numbers: readonly number[], deadline: Deadline): Promise<void> => {
    const listed = numbers.length > 0 ? await windows.list({}, deadline) : [];
    for (const window of numbers.flatMap((number) => listed.find((it) => it.number === number) ?? [])) {
      await desktop
        .ask(deadline.within(RAISE_MS), async (session) => session.perform(await window.root(session), "AXRaise"))
        .catch(ignoring("ACTION_FAILED", "APP_UNRESPONSIVE", "TIMEOUT", "STALE_REF", "WINDOW_NOT_FOUND"));
    }
  };
  return {
    // Posting only queues an event for the window server.
    echoMs: 150,
    idleMs: () => 1000 * cg().CGEventSourceSecondsSinceLastEventType(HARDWARE, CG.kCGAnyInputEventType),
    sentAt: () => poster.postedAt,
    personIsPressing: () => poster.releases.length === 0 && isAnythingDown(),
    pointer: pointerPosition,
    movePointer: (at) => poster.post({ kind: "move", at }),
    rememberWindows() {
      const [activePid, order] = [frontmostPid(), stackingOrder()];
      return async (deadline) => {
        if (activePid > 0 && frontmostPid() !== activePid) {
          await desktop.ask(deadline, (session) => activate(session, activePid)).catch(ignoring("STALE_REF"));
        }
        await raise(toRaise(order, stackingOrder()), deadline);
      };
    },
  };
}
