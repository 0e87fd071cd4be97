import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Point } from "../../geometry.ts";
import type { Button, Direction } from "../../input.ts";
import type { Host } from "../../platform.ts";
import { ClickSpacing } from "../click_spacing.ts";
import { XKB_KEY } from "../keyboard/bindings/xkbcommon.ts";
import type { Step } from "../keyboard/steps.ts";
import { type Connection, perConnection } from "./connection.ts";
import { type Layout, lendKey } from "./layout.ts";
import { guard, undo } from "./undo.ts";

export const BUTTONS: Readonly<Record<Button, number>> = { left: 1, middle: 2, right: 3 };
const WHEEL_BUTTONS: Readonly<Record<Direction, number>> = { up: 4, down: 5, left: 6, right: 7 };

/** Steps go out in runs of this many, between which a cancelled call stops. */
const STEPS_PER_RUN = 16;
/** An app's handler may block, and that must not hold up the call. */
const CATCH_UP_MS = 1000;

/** Where events go: to the real devices, or to one window. */
export interface Sink {
  move(at: Point): void;
  button(number: number, down: boolean): void;
  key(keycode: number, down: boolean): void;
  /** Resolves once the server has taken all that came before. */
  flush(): Promise<void>;
  /** Whether the app that gets the events has read them in time. */
  caughtUp(deadline: Deadline): Promise<boolean>;
}

const LOOKUP_MS = 25;

const historyOf = perConnection(() => ({
  clicks: new ClickSpacing(),
  /** Deliveries to different apps may overlap, but there is one keymap to lend keycodes from. */
  keyboardFree: Promise.resolve(),
}));

/** Waits for earlier users of the keymap. */
export async function keyboardTurn(x: Connection): Promise<Disposable> {
  const history = historyOf(x);
  const earlier = history.keyboardFree;
  let done = (): void => {};
  history.keyboardFree = new Promise((resolve) => done = resolve);
  await earlier;
  return { [Symbol.dispose]: done };
}

export function keysymsIn(steps: readonly Step[]): number[] {
  return [...new Set(steps.flatMap((step) => step.kind === "key" ? [step.keysym] : []))];
}

/** Sends steps to a sink. However it ends, what it pressed is released and the keymap is as it was. */
export class Player {
  /** The chord of each keysym that is on a spare keycode now. */
  private readonly lent = new Map<number, readonly number[]>();
  /** How many of our chords hold each keycode down. */
  private readonly keysDown = new Map<number, number>();
  private readonly buttonsDown = new Set<number>();

  constructor(
    private readonly x: Connection,
    private readonly host: Host,
    private readonly layout: Layout,
    private readonly sink: Sink,
  ) {}

  async play(steps: readonly Step[], deadline: Deadline): Promise<void> {
    const lacking = this.lackingByKey(steps);
    if (lacking.length > 0 && this.layout.spare.length === 0) throw noSpareKey();
    const lentKeycodes = this.layout.spare.slice(0, lacking.length);
    using _guard = lentKeycodes.length > 0 ? await guard(this.host, { lentKeycodes }) : undefined;
    using _clicks = await historyOf(this.x).clicks.before(steps, deadline);
    try {
      for (const [index, step] of steps.entries()) {
        const changesDevice = (step.kind === "key") !== (steps[index - 1]?.kind === "key");
        if (index % STEPS_PER_RUN === 0 || step.kind === "wait" || changesDevice) await this.sink.flush();
        if (step.kind === "wait") await deadline.sleep(step.ms);
        deadline.throwIfExpired("sending input");
        if (step.kind === "key" && !this.chord(step.keysym)) await this.lend(steps.slice(index), deadline);
        this.perform(step);
      }
      await this.catchUp(deadline);
    } finally {
      for (const button of this.buttonsDown) this.sink.button(button, false);
      for (const keycode of [...this.keysDown.keys()].reverse()) this.sink.key(keycode, false);
      await Promise.all([this.sink.flush(), undo(this.x, { lentKeycodes })]);
    }
  }

  private perform(step: Step): void {
    if (step.kind === "move") this.sink.move(step.at);
    if (step.kind === "button") this.button(BUTTONS[step.button], step.down);
    if (step.kind === "notch") { for (const down of [true, false]) this.button(WHEEL_BUTTONS[step.direction], down); }
    if (step.kind !== "key") return;
    const chord = this.chord(step.keysym)!;
    for (const keycode of step.down ? chord : chord.toReversed()) {
      const holders = (this.keysDown.get(keycode) ?? 0) + (step.down ? 1 : -1);
      if (holders > 0) this.keysDown.set(keycode, holders);
      else this.keysDown.delete(keycode);
      if (holders === Number(step.down)) this.sink.key(keycode, step.down);
    }
  }

  private button(number: number, down: boolean): void {
    this.buttonsDown[down ? "add" : "delete"](number);
    this.sink.button(number, down);
  }

  private chord(keysym: number): readonly number[] | undefined {
    return this.lent.get(keysym) ?? this.layout.chord(keysym);
  }

  /**
   * The keysyms that the layout lacks, as they go on spare keys. Every app and the window manager reload the keymap for
   * each key that changes, so characters share one, the second with shift.
   */
  private lackingByKey(steps: readonly Step[]): [plain: number, shifted?: number][] {
    const lacking = keysymsIn(steps).filter((keysym) => !this.layout.chord(keysym));
    const inCombos = keysymsIn(steps.filter((step) => step.kind === "key" && !step.typed));
    const canShare = this.layout.chord(XKB_KEY.Shift_L) && !inCombos.some((keysym) => lacking.includes(keysym));
    if (!canShare) return lacking.map((keysym) => [keysym]);
    return lacking.flatMap((keysym, index) => index % 2 === 0 ? [[keysym, lacking[index + 1]]] : []);
  }

  /** Puts the next keysyms that the layout lacks on its spare keycodes. */
  private async lend(upcoming: readonly Step[], deadline: Deadline): Promise<void> {
    if (this.lent.size > 0) await this.catchUp(deadline);
    this.lent.clear();
    const { spare } = this.layout;
    await this.x.sendAll(
      this.lackingByKey(upcoming).slice(0, spare.length).map(([plain, shifted], index) => {
        const keycode = spare[index]!;
        this.lent.set(plain, [keycode]);
        if (shifted) this.lent.set(shifted, [...this.layout.chord(XKB_KEY.Shift_L)!, keycode]);
        return lendKey(keycode, plain, shifted);
      }),
    );
    await this.catchUp(deadline);
  }

  /** An app looks a key up when it reads the event, so a lent keycode must keep its meaning until then. */
  private async catchUp(deadline: Deadline): Promise<void> {
    await this.sink.flush();
    if (this.lent.size === 0) {
      await this.sink.caughtUp(deadline.within(Math.min(CATCH_UP_MS, deadline.remainingMs / 2)));
      return;
    }
    if (!await this.sink.caughtUp(deadline)) throw deadline.error("waiting for the app to read the keys");
    // Browsers answer a ping before they have looked up the keys ahead of it, or fetched a new keymap.
    await deadline.sleep(LOOKUP_MS);
    await this.sink.caughtUp(deadline);
  }
}

export function noSpareKey(): DesktopError {
  return new DesktopError(
    "ACTION_NOT_SUPPORTED",
    "The keyboard layout lacks a key that is needed, and has none spare",
    {
      suggestion: "agent-desktop set-value REF TEXT",
      delivery: "not_delivered",
    },
  );
}
