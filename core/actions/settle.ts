import type { Deadline } from "../../platform/deadline.ts";
import type { Alarm } from "../conditions/until.ts";

const QUIET_MS = 30;
/** An app that animates is never quiet. */
const MAX_SETTLE_MS = 1000;

export interface Patience {
  /** The toolkit's known delay before anything can happen. */
  delayMs: number;
  /** Whether the effect has been seen, which shows that the delay is over, or does not apply to this control. */
  hasHappened?(deadline: Deadline): Promise<boolean>;
  /** How long after that to wait for a first sign of life. */
  firstEventMs: number;
}

/** Waits until the app has had its known delay and has then been quiet for a moment. */
export async function settle(alarm: Alarm, patience: Patience, deadline: Deadline): Promise<void> {
  const { delayMs, hasHappened, firstEventMs } = patience;
  const limit = deadline.within(MAX_SETTLE_MS);
  for (const delay = limit.within(delayMs); !delay.expired && !await hasHappened?.(delay);) {
    await delay.sleep(hasHappened ? QUIET_MS : delayMs);
  }
  let stirred = await alarm.sleep(Math.min(Math.max(firstEventMs, QUIET_MS), limit.remainingMs));
  while (stirred && !limit.expired) stirred = await alarm.sleep(Math.min(QUIET_MS, limit.remainingMs));
}
