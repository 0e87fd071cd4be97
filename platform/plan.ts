import type { Deadline } from "./deadline.ts";

/**
 * One way to make a change. Making a plan only reads, so the engine can still refuse it, ask the person and record
 * the intent. A plan that is never delivered holds nothing.
 */
export interface Plan {
  /** Names the mechanism in `steps`, such as `atspi.DoAction`. */
  label: string;
  /** Delivering it takes the person's focus, or opens a popup that grabs their keyboard. */
  takesFocus?: boolean;
  /**
   * What it leaves undone that a person's input would do, as a sentence for the agent. Input is preferred where it
   * disturbs nobody.
   */
  partial?: string;
  /**
   * Sends the change, once, and resolves when the app has taken it; it does not wait for the effect, nor for a modal
   * dialog that the change opens. An error counts as `delivery_uncertain` unless it says `delivery: "not_delivered"`.
   */
  deliver(deadline: Deadline): Promise<void>;
}
