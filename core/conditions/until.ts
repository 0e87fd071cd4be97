/** The one way to wait for something: look, sleep until an event or the next poll, and look again. */
import type { Deadline } from "../../platform/deadline.ts";
import { hasCode } from "../../platform/errors.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";

const MIN_POLL_MS = 100;
const MAX_POLL_MS = 5000;
/** A look that fails this near the deadline was cut short by it. */
const CUT_SHORT_MS = 2000;
/** Polls are this many times as far apart as a look takes, which keeps an idle wait near 1% of a core, garbage collection included. */
const POLL_SPACING = 200;

/** Wakes a sleeper when anything that it watches may have changed. */
export class Alarm {
  /** Something has happened since `sleep` last returned. */
  private rung = false;
  /** A watched window may change its text or structure with no event. */
  missesChanges = false;
  private wake?: () => void;
  private readonly subscriptions = new Map<string, Promise<Disposable | undefined>>();

  constructor(private readonly call: Call, private readonly deadline: Deadline) {}

  readonly ring = (): void => {
    this.rung = true;
    this.wake?.();
  };

  /** Events only make a wait quicker, so a source that refuses is left to polling. */
  async listen(name: string, subscribe: (ring: () => void, deadline: Deadline) => Promise<Disposable>): Promise<void> {
    if (!this.subscriptions.has(name)) {
      this.subscriptions.set(name, subscribe(this.ring, this.deadline).catch(() => undefined));
    }
    await this.subscriptions.get(name);
  }

  /** Watches the desktop's windows, and the inside of this one. */
  readonly watch = async (window?: WindowInfo): Promise<void> => {
    if (window && !window.provider.habits(window).reportsChanges) this.missesChanges = true;
    await Promise.all([
      this.listen("windows", (ring, deadline) => this.call.platform.windows.watch(ring, deadline)),
      window?.accessible && this.listen(window.id, (ring, deadline) => window.provider.watch(window, ring, deadline)),
    ]);
  };

  /** Resolves true as soon as there has been an event, or false after `ms`. */
  async sleep(ms: number): Promise<boolean> {
    if (!this.rung) {
      await new Promise<void>((resolve) => {
        const stop = this.deadline.within(ms).onExpiry(resolve);
        this.wake = () => {
          stop();
          resolve();
        };
      });
    }
    const { rung } = this;
    this.rung = false;
    this.wake = undefined;
    return rung;
  }

  [Symbol.dispose](): void {
    for (const subscription of this.subscriptions.values()) subscription.then((active) => active?.[Symbol.dispose]());
    this.subscriptions.clear();
  }
}

export interface UntilOptions {
  deadline: Deadline;
  /** Look once, and do not wait. */
  once?: boolean;
  /** A fixed time between looks, for what no event reports. */
  pollMs?: number;
  /** What is waited for does not depend on bounds, which few toolkits report. */
  ignoresBounds?: boolean;
}

/** `look`'s first result that is not undefined, or undefined when time runs out. `look` says what to watch. */
export async function until<T>(
  call: Call,
  { deadline, once, pollMs, ignoresBounds }: UntilOptions,
  look: (watch: Alarm["watch"], alarm: Alarm) => Promise<T | undefined> | T | undefined,
): Promise<T | undefined> {
  using alarm = new Alarm(call, deadline);
  let quickest = Infinity;
  for (let looks = 0;; looks++) {
    const before = performance.now();
    try {
      const found = await look(alarm.watch, alarm);
      if (found !== undefined) return found;
    } catch (error) {
      // Time ran out in the middle of a look, after earlier ones had found nothing.
      if (looks === 0 || !hasCode(error, "TIMEOUT", "APP_UNRESPONSIVE") || deadline.remainingMs > CUT_SHORT_MS) {
        throw error;
      }
    }
    if (once) return undefined;
    const now = performance.now();
    quickest = Math.min(quickest, now - before);
    // Where events may not tell, early polls come soon, since most waits are short.
    const early = ignoresBounds && !alarm.missesChanges ? Infinity : MIN_POLL_MS * 4 ** looks;
    const spaced = Math.min(quickest * POLL_SPACING, MAX_POLL_MS, early);
    // A change that no event reported still gets a last look before time runs out.
    const lastChance = deadline.remainingMs - MIN_POLL_MS - 2 * quickest;
    const woken = await alarm.sleep(
      pollMs ?? Math.max(MIN_POLL_MS, lastChance > 0 ? Math.min(spaced, lastChance) : spaced),
    );
    // An app that never stops sending events gets a rest.
    if (woken && looks > 2 && performance.now() - now < 1) await deadline.sleep(Math.min(25, 5 * looks));
    if (deadline.signal?.aborted) throw deadline.error("waiting");
    if (deadline.expired) return undefined;
  }
}
