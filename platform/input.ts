import type { Deadline } from "./deadline.ts";
import type { Point } from "./geometry.ts";
import type { Plan } from "./plan.ts";
import type { WindowInfo } from "./windows.ts";

export type Modifier = "meta" | "ctrl" | "alt" | "shift";
export type Button = "left" | "right" | "middle";
export type Direction = "up" | "down" | "left" | "right";

/** Keys that every system has and that are not one character. `backspace` erases backwards. */
// deno-fmt-ignore
export const NAMED_KEYS = [
  "return", "escape", "tab", "space", "backspace", "forwarddelete", "home", "end", "pageup", "pagedown", "up", "down",
  "left", "right", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
] as const;

export type NamedKey = (typeof NAMED_KEYS)[number];

export interface Combo {
  modifiers: readonly Modifier[];
  /** One lower-case character, a `NamedKey`, a lone `Modifier`, or a name that `Input.knowsKey` accepted. */
  key: string;
}

export type Gesture =
  | { kind: "move"; at: Point }
  /** `inField`: it is aimed at a text field, which counts it only with clicks that are close by. */
  | { kind: "click"; at: Point; button: Button; count: number; modifiers: readonly Modifier[]; inField?: boolean }
  /** In notches. Positive `dy` scrolls up and positive `dx` right. */
  | { kind: "wheel"; at: Point; dx: number; dy: number; modifiers: readonly Modifier[] }
  | { kind: "drag"; from: Point; to: Point; durationMs: number; dropDelayMs: number }
  /** Exactly these characters, in any layout. `\n` is sent as shift+return, which breaks a line and does not submit. */
  | { kind: "text"; text: string }
  | { kind: "keys"; combo: Combo };

export type GestureKind = Gesture["kind"];

export type Holdable =
  | { kind: "keys"; combo: Combo }
  | { kind: "button"; at: Point; button: Button; modifiers: readonly Modifier[] };

/** Input addressed to one window. It moves neither the pointer nor the focus, and works on a covered window. */
export interface WindowInput {
  /** Undefined when one of the gestures cannot be addressed to this window. */
  plan(window: WindowInfo, gestures: readonly Gesture[], deadline: Deadline): Promise<Plan | undefined>;
  /** Runs `work` while the app believes that the window has the focus, as it does while input is sent to it. */
  asIfFocused?<T>(window: WindowInfo, work: () => Promise<T>, deadline: Deadline): Promise<T>;
}

/** The real pointer and keyboard, for a moment, after which the person gets them back as they left them. */
export interface Loan {
  /** Aborts when the person touches the pointer or the keyboard. */
  readonly interrupted: AbortSignal;
  /** Puts the pointer, the focus and the stacking order back. */
  giveBack(deadline: Deadline): Promise<void>;
}

export interface Input {
  /** Whether this system has a key of that lower-case name, beyond the ones that all have. */
  knowsKey(name: string): boolean;
  /** Absent where the system has no way to address input. */
  readonly addressed?: WindowInput;
  /** With the real pointer and keyboard. Throws, naming what works instead, when this desktop does not allow them. */
  plan(gestures: readonly Gesture[], deadline: Deadline): Promise<Plan>;
  /** Presses or lets go. What is down is registered with `Host.undoOnDeath` first. */
  planHold(what: Holdable, direction: "down" | "up", deadline: Deadline): Promise<Plan>;
  /** Waits until the person has been idle for `idleMs`. Absent where that cannot be known. */
  borrow?(idleMs: number, deadline: Deadline): Promise<Loan>;
}
