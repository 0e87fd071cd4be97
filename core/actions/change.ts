import type { Deadline } from "../../platform/deadline.ts";
import type { Point } from "../../platform/geometry.ts";
import type { Combo } from "../../platform/input.ts";
import type { Plan } from "../../platform/plan.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Element } from "../element.ts";
import type { ActionResult, Route, Verdict } from "./result.ts";

/** What a change amounts to for the guards, whatever its route. */
export type Effect =
  /** It activates the element, or whatever is at the point. */
  | { kind: "click" }
  | { kind: "keys"; combo: Combo }
  | { kind: "text"; text: string }
  /** Other input, which cannot activate anything: scrolling, hovering, focusing. */
  | { kind: "motion" };

export interface Routed {
  route: Route;
  plan: Plan;
}

/** A planned change, ready for `applyChange`. */
export interface Change extends Routed {
  /** The result's `action`. It is the command's name unless given. */
  action?: string;
  /** What it is aimed at, as far as that is known. A point alone is looked up, so that the guards know the app. */
  window?: WindowInfo;
  element?: Element;
  app?: { name: string; pid?: number; aliases?: readonly string[] };
  point?: Point;
  /** For input. A change with an effect on a window is settled, and reports `changes`. */
  effect?: Effect;
  /** Runs under the lock, just before delivery. A result is returned in place of delivering: the goal is already met. */
  recheck?(): Promise<ActionResult | undefined>;
  /** Reads the effect back. While it says `contradicted` it is asked again, for up to `verifyMs`. */
  verify?(deadline: Deadline): Promise<Verdict>;
  /** A second by default. */
  verifyMs?: number;
  /** It is meant to move the focus, so the person's is not given back. The headed route always is. */
  keepsFocus?: boolean;
  /** It sends no input and takes long to verify, so other changes do not wait for it. */
  unlocked?: boolean;
  /** A step on the way to the change that was asked for: no expectations, and no report of changes. */
  preliminary?: boolean;
}
