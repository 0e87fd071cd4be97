import type { Deadline } from "../deadline.ts";
import { ignoring } from "../errors.ts";
import type { Loan } from "../input.ts";
import * as CG from "./bindings/core_graphics.ts";
import type { Desktop } from "./desktop.ts";
import { BUTTONS, pointerPosition, type Poster } from "./events.ts";
import { MODIFIER_FLAGS } from "./keys.ts";
import { requireGrant } from "./trust.ts";
import { activate } from "./window_changes.ts";
import { isAppLayer, serverWindows } from "./window_server.ts";
import type { MacWindows } from "./windows.ts";
import { frontmostPid } from "./workspace.ts";

const { cg, kCGEventSourceStateHIDSystemState: HARDWARE } = CG;

const POLL_MS = 15;
/** Our own events count as input too, this long after they are posted at most. */
const ECHO_MS = 150;

interface Lender {
  poster: Poster;
  desktop: Desktop;
  windows: MacWindows;
}

function idleMs(): number {
  return 1000 * cg().CGEventSourceSecondsSinceLastEventType(HARDWARE, CG.kCGAnyInputEventType);
}

/** A held button or modifier makes no events, yet the person is in the middle of something. */
function holdingSomething(): boolean {
  const flags = Number(cg().CGEventSourceFlagsState(HARDWARE) & 0xffffffffn);
  return Object.values(MODIFIER_FLAGS).some((flag) => flags & flag) ||
    Object.values(BUTTONS).some(({ number }) => cg().CGEventSourceButtonState(HARDWARE, number));
}

export async function borrow(
  { poster, desktop, windows }: Lender,
  wantedMs: number,
  deadline: Deadline,
): Promise<Loan> {
  requireGrant("accessibility");
  while (idleMs() < wantedMs || (poster.releases.length === 0 && holdingSomething())) {
    deadline.throwIfExpired("waiting for the person to pause");
    await deadline.sleep(Math.max(POLL_MS, wantedMs - idleMs()));
  }
  const [startedAt, pointer, activePid] = [performance.now(), pointerPosition(), frontmostPid()];
  const stacking = (): number[] => serverWindows("on-screen").filter(isAppLayer).map(({ number }) => number);
  const order = stacking();
  const interruption = new AbortController();
  const watcher = setInterval(() => {
    const lastInputAt = performance.now() - idleMs();
    if (lastInputAt > Math.max(startedAt, poster.postedAt + ECHO_MS)) interruption.abort();
  }, POLL_MS);
  Deno.unrefTimer(watcher);

  return {
    interrupted: interruption.signal,
    async giveBack(deadline): Promise<void> {
      clearInterval(watcher);
      const now = pointerPosition();
      if (now.x !== pointer.x || now.y !== pointer.y) poster.post({ kind: "move", at: pointer });
      const current = stacking().filter((number) => order.includes(number));
      const wanted = order.filter((number) => current.includes(number));
      // The windows that were overtaken are raised again, from the back.
      const overtaken = wanted.filter((number, rank) =>
        wanted.slice(rank).some((it) => current.indexOf(it) < current.indexOf(number))
      );
      const listed = overtaken.length > 0 ? await windows.list({}, deadline) : [];
      const unreachable = ignoring("ACTION_FAILED", "APP_UNRESPONSIVE", "TIMEOUT", "STALE_REF", "WINDOW_NOT_FOUND");
      if (activePid > 0 && frontmostPid() !== activePid) {
        await desktop.ask(deadline, (session) => activate(session, activePid)).catch(ignoring("STALE_REF"));
      }
      for (const number of wanted.slice(0, wanted.indexOf(overtaken.at(-1)!) + 1).toReversed()) {
        const window = listed.find((candidate) => candidate.number === number);
        if (!window) continue;
        await desktop.ask(
          deadline.within(500),
          async (session) => session.perform(await window.root(session), "AXRaise"),
        )
          .catch(unreachable);
      }
    },
  };
}
