import { DesktopError } from "./errors.ts";

/** One call's time limit and cancellation. It holds no timer, so it needs no clean-up. */
export class Deadline {
  private constructor(private readonly endsAt: number, readonly signal: AbortSignal | undefined) {}

  static after(ms: number, signal?: AbortSignal): Deadline {
    return new Deadline(performance.now() + ms, signal);
  }

  /** This deadline, or `ms` from now if that is sooner. */
  within(ms: number): Deadline {
    return new Deadline(Math.min(this.endsAt, performance.now() + ms), this.signal);
  }

  get remainingMs(): number {
    return this.signal?.aborted ? 0 : Math.max(0, this.endsAt - performance.now());
  }

  get expired(): boolean {
    return this.remainingMs === 0;
  }

  throwIfExpired(doing: string): void {
    if (this.expired) throw this.error(doing);
  }

  /** `work`'s result, or TIMEOUT as soon as time runs out or the call is cancelled. `doing` reads "reading the tree". */
  race<T>(work: Promise<T>, doing: string): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const stop = this.onExpiry(() => reject(this.error(doing)));
      work.then(resolve, reject).finally(stop);
    });
  }

  /** Resolves after `ms`, or sooner when time runs out or the call is cancelled. */
  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => void this.within(ms).onExpiry(resolve));
  }

  /** Calls `listener` once, when time runs out or the call is cancelled. The function returned stops that. */
  onExpiry(listener: () => void): () => void {
    const stop = (): void => {
      clearTimeout(timer);
      this.signal?.removeEventListener("abort", fire);
    };
    const fire = (): void => {
      stop();
      listener();
    };
    // Timers run on a coarser clock and can fire early; a listener must find `expired` true.
    const arm = (): ReturnType<typeof setTimeout> =>
      setTimeout(() => this.expired ? fire() : timer = arm(), Math.min(Math.ceil(this.remainingMs), 2 ** 31 - 1));
    let timer = arm();
    this.signal?.addEventListener("abort", fire);
    return stop;
  }

  error(doing: string): DesktopError {
    return this.signal?.aborted
      ? new DesktopError("TIMEOUT", `Cancelled while ${doing}`, { details: { kind: "cancelled", retryable: false } })
      : new DesktopError("TIMEOUT", `Ran out of time while ${doing}`, { details: { kind: "deadline" } });
  }
}
