/** Borrowing the real pointer and keyboard from a person who has paused. */
import type { Deadline } from "../deadline.ts";
import { DesktopError } from "../errors.ts";
import type { Point } from "../geometry.ts";
import type { Loan } from "../input.ts";

const POLL_MS = 15;

export function personActive(): DesktopError {
  return new DesktopError("TIMEOUT", "The person kept using the keyboard or the pointer, so they were not borrowed", {
    suggestion: "Try again later, or with a longer --timeout-ms",
    details: { kind: "person_active" },
  });
}

/** The fewest windows that, raised in turn, bring back the old order. Both lists have the frontmost first. */
export function toRaise<Window>(before: readonly Window[], now: readonly Window[]): Window[] {
  const wanted = before.filter((window) => now.includes(window)).reverse();
  let inPlace = 0;
  for (const window of now.toReversed()) if (window === wanted[inPlace]) inPlace++;
  return wanted.slice(inPlace);
}

/** A pointer and keyboard with one idle clock, which our own input resets as the person's does. */
export interface Seat {
  /** How long after we send input the clock may still count it. */
  readonly echoMs: number;
  idleMs(): number;
  /** When we last sent input, on `performance.now()`'s clock. */
  sentAt(): number;
  /** A held button or modifier makes no events, yet the person is in the middle of something. */
  personIsPressing(): boolean;
  pointer(): Point | undefined;
  movePointer(to: Point): void;
  /** Notes the focus and the stacking order, and gives what puts them back. */
  rememberWindows(): (deadline: Deadline) => Promise<void>;
}

export class Lender {
  /** Input up to here was ours, in a loan that the person never touched, so the next loan need not wait it out. */
  #undisturbedUntil = -Infinity;

  constructor(private readonly seat: Seat) {}

  async borrow(idleMs: number, deadline: Deadline): Promise<Loan> {
    const { seat } = this;
    while (seat.personIsPressing() || seat.idleMs() < idleMs && this.#lastInputAt() > this.#undisturbedUntil) {
      if (deadline.expired) throw personActive();
      await deadline.sleep(POLL_MS);
    }
    const [startedAt, pointer, restoreWindows] = [performance.now(), seat.pointer(), seat.rememberWindows()];
    const interruption = new AbortController();
    const look = (): void => {
      if (this.#lastInputAt() > Math.max(startedAt, seat.sentAt()) + seat.echoMs) interruption.abort();
    };
    const watch = setInterval(look, POLL_MS);
    return {
      interrupted: interruption.signal,
      giveBack: async (deadline) => {
        clearInterval(watch);
        look();
        const now = seat.pointer();
        if (pointer && (now?.x !== pointer.x || now.y !== pointer.y)) seat.movePointer(pointer);
        await restoreWindows(deadline);
        this.#undisturbedUntil = interruption.signal.aborted ? -Infinity : seat.sentAt() + seat.echoMs;
      },
    };
  }

  #lastInputAt(): number {
    return performance.now() - this.seat.idleMs();
  }
}
