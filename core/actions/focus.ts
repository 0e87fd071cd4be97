/** Moving the focus on purpose, and giving it back when an app has taken it. */
import { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import type { Choice, GuardedKeys, WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import { windowById } from "../scope.ts";

/** A window manager can be seconds behind, as openbox is after the keymap has changed many times. */
const FOCUS_LIMIT_MS = 5000;
/** An app may take the focus again before it is seen to be back. */
const ASK_AGAIN_MS = 250;
/** A dialog can open well after the click that asked for it has settled. */
const LATE_WINDOW_MS = 3000;

/** Whether the window had the focus within `waitMs` of asking for it. */
async function askForFocus(call: Call, window: WindowInfo, deadline: Deadline, waitMs: number): Promise<boolean> {
  const { windows } = call.platform;
  await (await windows.plan(window, { kind: "focus" }, deadline)).deliver(deadline);
  return await until(call, { deadline: deadline.within(waitMs), pollMs: 20 }, async (watch) => {
    await watch();
    return await windows.focusedId(deadline) === window.id || undefined;
  }) ?? false;
}

/** Focuses the window, and waits until it has the focus. */
export async function focusWindow(call: Call, window: WindowInfo, deadline: Deadline): Promise<void> {
  if (await askForFocus(call, window, deadline, FOCUS_LIMIT_MS)) return;
  throw new DesktopError("TIMEOUT", `${JSON.stringify(window.title)} did not take the focus`, {
    delivery: "not_delivered",
    suggestion: "A dialog may be in the way: agent-desktop list-windows",
    details: { kind: "focus_verification" },
  });
}

/** Counts changes that were meant to move the focus, so that a keeper from an earlier call does not undo them. */
export class FocusMoves {
  count = 0;
  /** While the focus is on loan, the borrower gives it back. */
  loans = 0;
  /** How often the focus has been given back. */
  returns = 0;
}

/** The platform's guard on the person's keystrokes, shared by all the calls that expect a window to appear. */
export class KeyGuard {
  private guard?: Promise<GuardedKeys | undefined>;
  private readonly holders = new Set<() => Promise<unknown>>();

  /** Until disposed of, a key that would land in a new window waits for `giveBack`. */
  async hold({ engine, platform, deadline }: Call, giveBack: () => Promise<unknown>): Promise<Disposable> {
    const { holders } = this;
    const moves = engine.service(FocusMoves);
    const giveAllBack = async (): Promise<boolean> => {
      const before = moves.returns;
      await Promise.all([...holders].map((each) => each()));
      return moves.returns > before;
    };
    holders.add(giveBack);
    await (this.guard ??= platform.windows.guardKeys?.(giveAllBack, deadline).catch(() => undefined));
    return { [Symbol.dispose]: () => void (holders.delete(giveBack) && holders.size === 0 && this.lift()) };
  }

  /** Whether the person's own choice of window can be told from an app's. */
  async seesChoices(): Promise<boolean> {
    return await this.guard !== undefined;
  }

  async lastChoice(): Promise<Choice | undefined> {
    return (await this.guard)?.lastChoice().catch(() => undefined);
  }

  /** Our own real keys would be held back too, and could then follow the focus to the person's window. */
  async lift(): Promise<void> {
    const { guard } = this;
    this.guard = undefined;
    await (await guard)?.[Symbol.dispose]();
  }
}

/** Remembers where the person's focus is, to put it back. */
export class FocusKeeper {
  private readonly moves: number;
  private restored = false;

  private constructor(private readonly call: Call, private persons: Choice) {
    this.moves = call.engine.service(FocusMoves).count;
  }

  /** Undefined when there is no person, or they have no window in focus. */
  static async start(call: Call): Promise<FocusKeeper | undefined> {
    const id = call.engine.unattended
      ? undefined
      : await call.platform.windows.focusedId(call.deadline).catch(() => undefined);
    if (id === undefined) return undefined;
    const keeper = new FocusKeeper(call, { windowId: id, at: performance.now() });
    if (call.window) await keeper.guardAgainstDialogsOf(call.window);
    return keeper;
  }

  private async guardAgainstDialogsOf(acted: WindowInfo): Promise<void> {
    const { call } = this;
    const giveBack = (): Promise<boolean> =>
      this.restore(({ pid, ownerId }) => pid === acted.pid || ownerId === acted.id);
    const held = await call.engine.service(KeyGuard).hold(call, giveBack);
    call.own({ [Symbol.dispose]: () => void Deadline.after(LATE_WINDOW_MS).onExpiry(() => held[Symbol.dispose]()) });
  }

  /** Gives the focus back if one of the windows that `isThief` names has it. True once it has had to. */
  async restore(isThief: (window: WindowInfo) => boolean): Promise<boolean> {
    const { call } = this;
    const deadline = Deadline.after(FOCUS_LIMIT_MS);
    try {
      for (let persons; !deadline.expired && (persons = await this.robbed(isThief, deadline));) {
        const returned = await askForFocus(call, persons, deadline, ASK_AGAIN_MS);
        call.engine.service(FocusMoves).returns++;
        this.restored = true;
        if (returned) break;
      }
      return this.restored && !deadline.expired;
    } catch {
      return false;
    }
  }

  /** The person's window, if a thief has its focus. */
  private async robbed(isThief: (window: WindowInfo) => boolean, deadline: Deadline): Promise<WindowInfo | undefined> {
    const { call } = this;
    const id = await call.platform.windows.focusedId(deadline);
    if (id === undefined) return undefined;
    const choice = await call.engine.service(KeyGuard).lastChoice();
    if (choice && choice.at > this.persons.at) this.persons = choice;
    const { windowId } = this.persons;
    if (id === windowId || this.isOverruled()) return undefined;
    const [holder, persons] = await Promise.all([windowById(call, id, deadline), windowById(call, windowId, deadline)]);
    // A dialog of the person's own window is where their typing must go now.
    return holder && isThief(holder) && holder.ownerId !== windowId && !this.isOverruled() ? persons : undefined;
  }

  private isOverruled(): boolean {
    const { count, loans } = this.call.engine.service(FocusMoves);
    return count !== this.moves || loans > 0;
  }

  /** Goes on watching for a while after the call has returned. */
  linger(isThief: (window: WindowInfo) => boolean, forMs = LATE_WINDOW_MS): void {
    const { call } = this;
    until(call, { deadline: Deadline.after(forMs), pollMs: forMs }, async (watch) => {
      await watch();
      await this.restore(isThief);
    }).catch(() => {});
  }
}
