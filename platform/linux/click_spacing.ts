import type { Deadline } from "../deadline.ts";
import type { Step } from "./keyboard/steps.ts";

/** The longest double-click time and distance among the toolkits' defaults. */
const DOUBLE_CLICK = { ms: 510, pixels: 8 };
/** GTK 3 counts any three presses within this time as a triple click. */
const TRIPLE_CLICK_MS = 810;

/** Calls follow one another fast enough for an app to take two separate clicks for a double click. */
export class ClickSpacing {
  private last = { x: 0, time: -Infinity, presses: 0 };

  /** Waits until the clicks in these steps would not be counted with the last ones. Dispose of it once they are sent. */
  async before(steps: readonly Step[], deadline: Deadline): Promise<Disposable | undefined> {
    const at = steps.find((step) => step.kind === "move")?.at;
    const presses = steps.filter((step) => step.kind === "button" && step.down).length;
    if (!at || presses === 0) return undefined;
    const { x, time, presses: earlier } = this.last;
    const left = time + (earlier + presses > 2 ? TRIPLE_CLICK_MS : DOUBLE_CLICK.ms) - performance.now();
    // Some lists, such as Xarchiver's, count clicks on different rows together, so height tells nothing.
    if (left > 0 && Math.abs(at.x - x) <= DOUBLE_CLICK.pixels) await deadline.sleep(left);
    return { [Symbol.dispose]: () => void (this.last = { x: at.x, time: performance.now(), presses }) };
  }
}
