import type { Deadline } from "../deadline.ts";
import type { Gesture, Holdable, Input, Loan, WindowInput } from "../input.ts";
import type { Plan } from "../plan.ts";
import type { Host } from "../platform.ts";
import { Lender } from "../shared/loan.ts";
import { cg } from "./bindings/core_graphics.ts";
import { KEY_CODES } from "./bindings/keyboard_layout.ts";
import type { Desktop, MacWindow } from "./desktop.ts";
import { Poster, pressing, type Step, stepsOf } from "./events.ts";
import { keysOf, modifierKeys } from "./keys.ts";
import { seat } from "./loan.ts";
import { isKeyWindow } from "./target.ts";
import { requireGrant } from "./trust.ts";
import type { MacWindows } from "./windows.ts";

/** Events that are posted back to back can be dropped or reordered. */
const EVENT_GAP_MS = 3;

interface UndoRecord {
  version: 1;
  releases: Step[];
}

/** Posts the steps. Should time run out, it lets go of what these steps pressed. */
async function play(poster: Poster, steps: readonly Step[], deadline: Deadline): Promise<void> {
  const heldBefore = new Set(poster.releases.map((step) => JSON.stringify(step)));
  for (const [index, step] of steps.entries()) {
    if (deadline.expired) {
      for (const release of poster.releases) if (!heldBefore.has(JSON.stringify(release))) poster.post(release);
      throw deadline.error("sending input").with({ delivery: index === 0 ? "not_delivered" : "delivery_uncertain" });
    }
    poster.post(step);
    await deadline.sleep(step.kind === "pause" ? step.ms : EVENT_GAP_MS);
  }
}

/** What lets go of the buttons and the keys that these steps press, other than characters of a text. */
function releasesOf(steps: readonly Step[]): Step[] {
  const releases = steps.toReversed().flatMap((step): Step[] => {
    if (step.kind === "button" && step.down) return [{ kind: "button", button: step.button, down: false, count: 1 }];
    return step.kind === "key" && step.down && !step.text ? [{ ...step, down: false }] : [];
  });
  return [...new Map(releases.map((step) => [JSON.stringify(step), step])).values()];
}

function holdSteps(what: Holdable, down: boolean): Step[] {
  if (what.kind === "keys") return pressing(keysOf(what.combo), down);
  const { at, button } = what;
  const modifiers = pressing(modifierKeys(what.modifiers), down);
  const press: Step = { kind: "button", button, down, at, count: 1 };
  return [{ kind: "move", at }, ...(down ? [...modifiers, press] : [press, ...modifiers])];
}

export class MacInput implements Input {
  readonly #poster = new Poster();
  /** Keeps the daemon awake and the watchdog armed while something is held. */
  #guards: Disposable[] = [];
  readonly #lender: Lender;

  constructor(private readonly host: Host, private readonly desktop: Desktop, windows: MacWindows) {
    this.#lender = new Lender(seat(this.#poster, desktop, windows));
  }

  knowsKey(name: string): boolean {
    return KEY_CODES.has(name);
  }

  readonly addressed: WindowInput = {
    plan: async (window: MacWindow, gestures, deadline): Promise<Plan | undefined> => {
      const { pid, number, bounds } = window;
      if (number === undefined || !bounds) return undefined;
      const keyboard = gestures.filter(({ kind }) => kind === "text" || kind === "keys");
      if (keyboard.length < gestures.length && !cg().CGEventSetWindowLocation) return undefined;
      const isKey = await this.desktop.ask(deadline, (session) => isKeyWindow(session, window));
      if (keyboard.length > 0 && !isKey) return undefined;
      const steps = gestures.flatMap(stepsOf);
      return {
        label: "cg.CGEventPostToPid",
        takesFocus: gestures.some((gesture) => gesture.kind === "click" && gesture.button === "right"),
        deliver: (deadline) => play(new Poster({ pid, number, bounds }), steps, deadline),
      };
    },
  };

  plan(gestures: readonly Gesture[]): Promise<Plan> {
    return Promise.try(() => this.#planSteps(gestures.flatMap(stepsOf)));
  }

  planHold(what: Holdable, direction: "down" | "up"): Promise<Plan> {
    return Promise.try(() => this.#planSteps(holdSteps(what, direction === "down")));
  }

  #planSteps(steps: readonly Step[]): Plan {
    requireGrant("accessibility");
    return {
      label: "cg.CGEventPost",
      deliver: async (deadline) => {
        const record: UndoRecord = { version: 1, releases: releasesOf(steps) };
        if (record.releases.length > 0) this.#guards.push(await this.host.undoOnDeath(record), this.host.stayAwake());
        try {
          await play(this.#poster, steps, deadline);
        } finally {
          if (this.#poster.releases.length === 0) this.#dropGuards();
        }
      },
    };
  }

  #dropGuards(): void {
    for (const guard of this.#guards.splice(0)) guard[Symbol.dispose]();
  }

  async borrow(idleMs: number, deadline: Deadline): Promise<Loan> {
    requireGrant("accessibility");
    return await this.#lender.borrow(idleMs, deadline);
  }

  undo(records: readonly unknown[]): void {
    for (const record of records as UndoRecord[]) {
      if (record.version === 1) record.releases.forEach((step) => this.#poster.post(step));
    }
  }

  close(): void {
    for (const step of this.#poster.releases) this.#poster.post(step);
    this.#dropGuards();
  }
}
