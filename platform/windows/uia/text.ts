/** Text and selections, through the Text pattern. */
import { type WholeText, withNewlines } from "../../shared/nodes.ts";
import { ComError, type Instance } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";
import { IUIAutomationTextRange, IUIAutomationTextRangeArray } from "../bindings/interfaces.ts";
import type { NativeElement } from "./client.ts";
import { isGone } from "./errors.ts";
import { type Pattern, patternOf } from "./patterns.ts";

type Range = Instance<typeof IUIAutomationTextRange>;

const [START, END] = [win.TextPatternRangeEndpoint_Start, win.TextPatternRangeEndpoint_End];
const NO_LIMIT = -1;
/** How often an endpoint is moved again when a provider's "character" turns out not to be a code point. */
const CORRECTIONS = 8;

async function documentRange(pattern: Pattern<"Text">): Promise<Range> {
  const range = await pattern.object(IUIAutomationTextRange, "get_DocumentRange");
  if (!range) throw new ComError("get_DocumentRange", win.UIA_E_NOTSUPPORTED);
  return range;
}

async function lengthOf(range: Range): Promise<number> {
  return [...withNewlines(await range.text("GetText", NO_LIMIT))].length;
}

async function selectionOf(pattern: Pattern<"Text">): Promise<WholeText["selection"]> {
  using ranges = await pattern.object(IUIAutomationTextRangeArray, "GetSelection");
  if (!ranges || (await ranges.out("get_Length")).readInt32LE() === 0) return undefined;
  using selected = await ranges.object(IUIAutomationTextRange, "GetElement", 0);
  if (!selected) return undefined;
  using before = await documentRange(pattern);
  await before.call("MoveEndpointByRange", END, selected.address, START);
  const start = await lengthOf(before);
  return { start, end: start + await lengthOf(selected) };
}

/** Up to `limit` UTF-16 units from the start. */
export async function leadingText(native: NativeElement, limit: number): Promise<string | undefined> {
  using pattern = await patternOf(native, "Text");
  using range = pattern && await documentRange(pattern);
  return await range?.text("GetText", limit);
}

export async function wholeText(native: NativeElement): Promise<WholeText | undefined> {
  using pattern = await patternOf(native, "Text");
  if (!pattern) return undefined;
  using range = await documentRange(pattern);
  const text = withNewlines(await range.text("GetText", NO_LIMIT));
  // Text that cannot be selected fails here.
  const selection = await selectionOf(pattern).catch((thrown) => isGone(thrown) ? Promise.reject(thrown) : undefined);
  return { text, selection };
}

/** Moves the range's end until it holds `length` code points. Providers count in units, code points or graphemes. */
async function resize(range: Range, length: number): Promise<void> {
  for (let round = 0; round < CORRECTIONS; round++) {
    const missing = length - await lengthOf(range);
    if (missing === 0) break;
    await range.out("MoveEndpointByUnit", END, win.TextUnit_Character, missing);
  }
  // A provider that counts units can stop inside a surrogate pair.
  if (!(await range.text("GetText", NO_LIMIT)).isWellFormed()) {
    await range.out("MoveEndpointByUnit", END, win.TextUnit_Character, 1);
  }
}

export async function selectText(pattern: Pattern<"Text">, start: number, end: number): Promise<void> {
  using range = await documentRange(pattern);
  await range.call("MoveEndpointByRange", END, range.address, START);
  await resize(range, start);
  await range.call("MoveEndpointByRange", START, range.address, END);
  await resize(range, end - start);
  await range.call("Select");
}
