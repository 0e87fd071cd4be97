import { Deadline } from "../../../platform/deadline.ts";
import type { Point } from "../../../platform/geometry.ts";
import type { Holdable, Modifier } from "../../../platform/input.ts";
import { formatCombo } from "../../actions/combo.ts";
import type { Engine, Service } from "../../engine.ts";

const RELEASE_LIMIT_MS = 2000;

interface Hold {
  what: Holdable;
  session: string | undefined;
  timer: ReturnType<typeof setTimeout>;
  awake: Disposable;
}

function nameOf(what: Holdable): string {
  return what.kind === "keys" ? `keys ${formatCombo(what.combo)}` : `button ${what.button}`;
}

/** The keys and buttons that are down. None outlasts its time, its session, a pause or the daemon. */
export class Holds implements Service {
  private readonly held = new Map<string, Hold>();

  constructor(private readonly engine: Engine) {}

  /** The same key or button, as it was pressed. */
  find(what: Holdable): Holdable | undefined {
    return this.held.get(nameOf(what))?.what;
  }

  /** The modifiers that a key pressed now would be combined with. */
  get modifiers(): Modifier[] {
    const names = [...this.held.values()].flatMap(({ what }): readonly string[] =>
      what.kind === "keys" ? [...what.combo.modifiers, what.combo.key] : what.modifiers
    );
    const spellings = {
      meta: /^(meta|super_[lr]|[lr]cmd)$/,
      ctrl: /^(ctrl|control_[lr])$/,
      alt: /^(alt|(alt|meta)_[lr]|[lr]opt)$/,
      shift: /^shift(_[lr])?$/,
    };
    return (Object.keys(spellings) as Modifier[]).filter((modifier) =>
      names.some((name) => spellings[modifier].test(name))
    );
  }

  /** For one that is held already, this starts its time afresh. */
  add(what: Holdable, session: string | undefined, ms: number): void {
    const hold: Hold = {
      what: this.find(what) ?? what,
      session,
      timer: setTimeout(() => this.release((other) => other === hold), ms),
      awake: this.engine.lifetime.stayAwake(),
    };
    this.forget(what);
    this.held.set(nameOf(what), hold);
  }

  forget(what: Holdable): void {
    const hold = this.held.get(nameOf(what));
    clearTimeout(hold?.timer);
    hold?.awake[Symbol.dispose]();
    this.held.delete(nameOf(what));
  }

  /** A button that we let go of is let go where the pointer is. */
  pointerMoved(at: Point): void {
    for (const hold of this.held.values()) if (hold.what.kind === "button") hold.what = { ...hold.what, at };
  }

  onSessionEnd(session: string): Promise<void> {
    return this.release((hold) => hold.session === session);
  }

  onPause(): Promise<void> {
    return this.release(() => true);
  }

  close(): Promise<void> {
    return this.release(() => true);
  }

  private async release(matches: (hold: Hold) => boolean): Promise<void> {
    for (const { what } of [...this.held.values()].filter(matches).reverse()) {
      this.forget(what);
      const deadline = Deadline.after(RELEASE_LIMIT_MS);
      // No caller is left to tell of a failure, and the back end's record for the watchdog still stands then.
      await this.engine.platform.input.planHold(what, "up", deadline).then((plan) => plan.deliver(deadline)).catch(
        () => {},
      );
    }
  }
}
