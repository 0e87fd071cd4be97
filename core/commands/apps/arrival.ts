/** Leaving the person their focus, their keystrokes and their view while an app's windows appear. */
import { Deadline } from "../../../platform/deadline.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { FocusKeeper, FocusMoves, KeyGuard } from "../../actions/focus.ts";
import type { Call } from "../../call.ts";
import { isListed } from "../../scope.ts";

/** An app often follows its first window with a tip or a welcome, or raises it again once its file has loaded. */
const FOLLOWERS_MS = 10_000;
/** Later, the person may have turned to the app. Where that cannot be seen, each window loses the focus only once. */
const CERTAIN_MS = 2000;
const RAISE_LIMIT_MS = 1000;

/** Watches from its start until a few seconds after it is disposed of. */
export class Arrival implements Disposable {
  /** The app took the focus, and it was given back. */
  focusRestored = false;
  private readonly watches: (Disposable | undefined)[] = [];
  /** Windows that are not to be put behind the person's (again): an app that insists would be fought for ever. */
  private readonly placed = new Set<string>();
  private running: Promise<void> = Promise.resolve();
  private certain?: Deadline;
  private seesChoices = false;
  private readonly doubted = new Set<string>();
  private queued?: Promise<void>;

  private constructor(
    private readonly call: Call,
    private readonly keeper: FocusKeeper,
    private readonly isArriving: (window: WindowInfo) => boolean,
  ) {}

  /** Undefined where nobody has a focus to lose. */
  static async watch(call: Call, isArriving: (window: WindowInfo) => boolean): Promise<Arrival | undefined> {
    const keeper = await FocusKeeper.start(call);
    if (!keeper) return undefined;
    const { platform: { windows }, deadline } = call;
    const arrival = new Arrival(call, keeper, isArriving);
    const putBack = (): Promise<void> => arrival.putBack();
    for (const window of await windows.list({}, deadline)) arrival.placed.add(window.id);
    arrival.watches.push(await windows.watch(putBack, deadline).catch(() => undefined));
    const guard = call.engine.service(KeyGuard);
    arrival.watches.push(await guard.hold(call, putBack));
    arrival.seesChoices = await guard.seesChoices();
    return arrival;
  }

  /** Resolves once the person's window has the focus and lies in front, as far as the app had changed that. */
  putBack(): Promise<void> {
    return this.queued ??= this.running = this.running.then(async () => {
      this.queued = undefined;
      if (await this.keeper.restore((window) => this.isThief(window))) this.focusRestored = true;
      await this.uncover(Deadline.after(RAISE_LIMIT_MS)).catch(() => {});
    });
  }

  private isThief(window: WindowInfo): boolean {
    if (!this.isArriving(window) || this.doubted.has(window.id)) return false;
    if (!this.seesChoices && this.certain?.expired) this.doubted.add(window.id);
    return true;
  }

  /** An app that is denied the focus may still raise itself over the window that has it. */
  private async uncover(deadline: Deadline): Promise<void> {
    const { windows } = this.call.platform;
    const all = (await windows.list({}, deadline)).filter(isListed);
    const persons = all.find(({ focused }) => focused);
    if (!persons || this.isArriving(persons)) return;
    const covers = all.slice(0, all.indexOf(persons)).filter((each) =>
      !this.placed.has(each.id) && this.isArriving(each)
    );
    if (covers.length === 0 || this.call.engine.service(FocusMoves).loans > 0) return;
    for (const { id } of covers) this.placed.add(id);
    await (await windows.plan(persons, { kind: "focus" }, deadline)).deliver(deadline);
  }

  [Symbol.dispose](): void {
    this.certain = Deadline.after(CERTAIN_MS);
    Deadline.after(FOLLOWERS_MS).onExpiry(() => this.watches.forEach((watch) => watch?.[Symbol.dispose]()));
  }
}
