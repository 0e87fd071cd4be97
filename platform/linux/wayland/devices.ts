import type { Deadline } from "../../deadline.ts";
import type { Direction } from "../../input.ts";
import { XKB_KEY } from "../keyboard/bindings/xkbcommon.ts";
import type { Step } from "../keyboard/steps.ts";
import type { Layout } from "./bindings/keymap.ts";
import { WL_POINTER_AXIS } from "./bindings/protocols.ts";

export type DeviceStep = Exclude<Step, { kind: "wait" }>;

/** The pointer and keyboard, for as long as it is not disposed of. */
export interface Sender extends Disposable {
  /** Resolves when the compositor has taken the step. */
  send(step: DeviceStep, deadline: Deadline): Promise<void>;
}

/** One way that a compositor takes input for the whole seat. */
export interface Devices {
  readonly name: string;
  /** The compositor lets go of what is held when our process ends. */
  readonly releasesOnExit: boolean;
  /** Tells the keysyms that can be sent. Absent where all can. */
  typable?(deadline: Deadline): Promise<(keysym: number) => boolean>;
  /** Sends nothing. */
  open(steps: readonly Step[], deadline: Deadline): Promise<Sender>;
  close?(): void;
}

export function wheelAxis(direction: Direction): { axis: number; sign: number } {
  return {
    axis: direction === "up" || direction === "down" ? WL_POINTER_AXIS.vertical : WL_POINTER_AXIS.horizontal,
    sign: direction === "down" || direction === "right" ? 1 : -1,
  };
}

/** Turns keysyms into the presses and releases of keys, for routes that take only key codes. */
export class KeyStrokes {
  /** The keys that each keysym put down. */
  private readonly pressed = new Map<number, number[]>();

  of(keysym: number, down: boolean, layout: Layout): number[] {
    const put = this.pressed.get(keysym);
    this.pressed.delete(keysym);
    const held = [...this.pressed.values()].flat();
    if (!down && put) return put.filter((code) => !held.includes(code)).reverse();
    const { code, shift, level3 } = layout.get(keysym)!;
    const modifiers = [...shift ? [XKB_KEY.Shift_L] : [], ...level3 ? [XKB_KEY.ISO_Level3_Shift] : []];
    const codes = [...modifiers.map((modifier) => layout.get(modifier)!.code), code];
    if (down) this.pressed.set(keysym, codes);
    return codes.filter((each) => !held.includes(each));
  }
}
