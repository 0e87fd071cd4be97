/** Moving the focus on purpose, and giving it back when an app has taken it. */
import { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import { windowById } from "../scope.ts";

const FOCUS_LIMIT_MS = 2000;
/** A dialog can open well after the click that asked for it has settled. */
const LATE_WINDOW_MS = 3000;

/** Focuses the window, and waits until it has the focus. */
export async function focusWindow(call: Call, window: WindowInfo, deadline: Deadline): Promise<void> {
  const { windows } = call.platform;
  await (await windows.plan(window, { kind: "focus" }, deadline)).deliver(deadline);
  const focused = await until(call, { deadline: deadline.within(FOCUS_LIMIT_MS), pollMs: 20 }, async (watch) => {
    await watch();
    return await windows.focusedId(deadline) === window.id || undefined;
  });
  if (focused) return;
  throw new DesktopError("TIMEOUT", `${JSON.stringify(window.title)} did not take the focus`, {
    delivery: "not_delivered",
    suggestion: "A dialog may be in the way: agent-desktop list-windows",
    details: { kind: "focus_verification" },
  });
}

/** Counts changes that were meant to move the focus, so that a keeper from an earlier call does not undo them. */
export class FocusMoves {
  count = 0;
}

/** Remembers where the person's focus is, to put it back. */
export class FocusKeeper {
  private readonly moves: number;
  private lingering?: AbortController;

  private constructor(private readonly call: Call, private readonly personsId: string) {
    this.moves = call.engine.service(FocusMoves).count;
  }

  /** Undefined when there is no person, or they have no window in focus. */
  static async start(call: Call): Promise<FocusKeeper | undefined> {
    const id = call.engine.unattended
      ? undefined
      : await call.platform.windows.focusedId(call.deadline).catch(() => undefined);
    return id === undefined ? undefined : new FocusKeeper(call, id);
  }

  /** Gives the focus back if one of the windows that `isThief` names has it. True if it did. */
  async restore(isThief: (window: WindowInfo) => boolean): Promise<boolean> {
    const { call, personsId } = this;
    const deadline = Deadline.after(FOCUS_LIMIT_MS);
    try {
      const id = await call.platform.windows.focusedId(deadline);
      if (id === undefined || id === personsId || call.engine.service(FocusMoves).count !== this.moves) return false;
      const [holder, persons] = await Promise.all([
        windowById(call, id, deadline),
        windowById(call, personsId, deadline),
      ]);
      // A dialog of the person's own window is where their typing must go now.
      if (!holder || !persons || !isThief(holder) || holder.ownerId === personsId) return false;
      await focusWindow(call, persons, deadline);
      return true;
    } catch {
      return false;
    }
  }

  /** Goes on watching for a while after the call has returned. */
  linger(isThief: (window: WindowInfo) => boolean, forMs = LATE_WINDOW_MS): void {
    const { call } = this;
    this.lingering?.abort();
    this.lingering = new AbortController();
    const deadline = Deadline.after(forMs, this.lingering.signal);
    until(call, { deadline, pollMs: forMs }, async (watch) => {
      await watch();
      return await this.restore(isThief) || undefined;
    }).catch(() => {});
  }
}
