/** A field's caret and selection, and keeping them through the click that gives it the keyboard. */
import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError } from "../../platform/errors.ts";
import type { Gesture } from "../../platform/input.ts";
import type { Plan } from "../../platform/plan.ts";
import type { TextPage } from "../../platform/tree.ts";
import type { Call } from "../call.ts";
import { until } from "../conditions/until.ts";
import type { Element } from "../element.ts";
import { keysToSelect, MAX_CARET_KEYS } from "./caret_keys.ts";
import { keys, type Synthetic } from "./synthetic.ts";

export const MAX_SEARCHED_CHARS = 1_000_000;
const POLL_MS = 25;

type Range = NonNullable<TextPage["selection"]>;

/** What `select-text` selected, until the next change. Next to an emoji, Chromium may report no selection at all. */
export class LastSelection {
  made?: { key: string; range: Range };

  onChange(): void {
    this.made = undefined;
  }
}

/** The selection, or else the caret as an empty one. Chromium shifts the selection that it reports after an emoji. */
export function selectionOf({ selection, caret }: TextPage): Range | undefined {
  if (!selection) return caret === undefined ? undefined : { start: caret, end: caret };
  const { start, end } = selection;
  return caret !== undefined && caret > end ? { start: start + caret - end, end: caret } : selection;
}

/** Selects each range in turn, and waits until the field shows it: a browser takes input and requests in no fixed order. */
function selecting(call: Call, { window, node }: Element, ranges: readonly Range[]): Plan {
  const { provider } = window;
  const reached = async (range: Range, deadline: Deadline): Promise<true | undefined> => {
    const page = await provider.readText(window, node, { offset: 0, limit: 0 }, deadline);
    if (page && selectionOf(page)?.end === range.end) return true;
    await (await provider.plan(window, node, { kind: "select-text", ...range }, deadline))?.deliver(deadline);
    return undefined;
  };
  return {
    label: "",
    async deliver(deadline) {
      const patience = { deadline: deadline.within(deadline.remainingMs / 2), pollMs: POLL_MS };
      for (const range of ranges) {
        if (await until(call, patience, () => reached(range, deadline))) continue;
        throw new DesktopError("ACTION_FAILED", "The field's caret could not be put back, so no key was sent", {
          delivery: "not_delivered",
          suggestion: "Use set-value",
        });
      }
    },
  };
}

/** The keys that select the range, in a field whose caret nothing else moves. Undefined for any other. */
export async function selectingKeys(
  call: Call,
  { window, node }: Element,
  range: Range,
): Promise<Gesture[] | undefined> {
  const { provider } = window;
  if (!provider.habits(window).caretByKeys) return undefined;
  if (await provider.plan(window, node, { kind: "select-text", ...range }, call.deadline)) return undefined;
  const page = await provider.readText(window, node, { offset: 0, limit: MAX_SEARCHED_CHARS }, call.deadline);
  const gestures = page && page.total <= MAX_SEARCHED_CHARS ? keysToSelect(page.text, range) : undefined;
  if (gestures) return gestures;
  throw new DesktopError(
    "ACTION_NOT_SUPPORTED",
    `Only keys move this field's caret, and that place is over ${MAX_CARET_KEYS} keys away or in right-to-left text`,
    { delivery: "not_delivered", suggestion: "Use the app's own search, or set-value" },
  );
}

/** A click moves a field's caret to the pointer. This puts it back, or at the end if it had no place. */
export async function keepingCaret(call: Call, element: Element, input: Synthetic): Promise<Synthetic> {
  const { window, node } = element;
  const page = await window.provider.readText(window, node, { offset: 0, limit: 2 }, call.deadline);
  // An empty rich editor holds a line break.
  if (page?.total === 0 || page?.text === "\n") return input;
  const reported = page && selectionOf(page);
  const { made } = call.engine.service(LastSelection);
  const range = made?.key === node.handle.key && made.range.end === reported?.end ? made.range : reported;
  const oneLine = !node.states.has("multiline");
  if (!page || !range || (oneLine && range.start === page.total)) {
    const toEnd = call.platform.os === "macos" ? keys("down", "meta") : oneLine ? keys("end") : keys("end", "ctrl");
    return { ...input, gestures: [toEnd, ...input.gestures] };
  }
  const placing = await selectingKeys(call, element, range);
  if (placing) return { ...input, placing, first: selecting(call, element, [range]) };
  // Until the click has been reported, the old place still seems to hold, so another is visited first.
  const elsewhere = range.end === 0 ? 1 : 0;
  return { ...input, first: selecting(call, element, [{ start: elsewhere, end: elsewhere }, range]) };
}
