import type { Deadline } from "../deadline.ts";
import type { Step } from "./keyboard/steps.ts";

/** The longest double-click time and distance among the toolkits' defaults. */
const DOUBLE_CLICK = { ms: 510, pixels: 8 };
/** GTK 3 counts any three presses within this time as a triple click. */
const TRIPLE_CLICK_MS = 810;

/** Calls follow one another fast enough for an app to take two separate clicks for a double click. */
export class ClickSpacing {
  private last = { x: 0, y: 0, time: -Infinity, presses: 0 };

  /** Waits until the clicks in these steps would not be counted with the last ones. Dispose of it once they are sent. */
  async before(steps: readonly Step[], deadline: Deadline): Promise<Disposable | undefined> {
    const { at, inField } = steps.find((step) => step.kind === "move") ?? {};
    const presses = steps.filter((step) => step.kind === "button" && step.down).length;
    if (!at || presses === 0) return undefined;
    const { x, y, time, presses: earlier } = this.last;
    const left = time + (earlier + presses > 2 ? TRIPLE_CLICK_MS : DOUBLE_CLICK.ms) - performance.now();
    // Some lists, such as Xarchiver's, count clicks on different rows together, so there height tells nothing.
    const distance = Math.max(Math.abs(at.x - x), inField ? Math.abs(at.y - y) : 0);
    if (left > 0 && distance <= DOUBLE_CLICK.pixels) await deadline.sleep(left);
    return { [Symbol.dispose]: () => void (this.last = { x: at.x, y: at.y, time: performance.now(), presses }) };
  }
}
