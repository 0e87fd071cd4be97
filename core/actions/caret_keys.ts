/** The keys that place the caret or select a range in a GTK 4 field. Offsets here count UTF-16 units. */
import type { Gesture, Modifier } from "../../platform/input.ts";
import { keys } from "./synthetic.ts";

export const MAX_CARET_KEYS = 2000;

/** The arrow keys move by what is drawn, which in these scripts is not the order of the text. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\u200f\u202b\u202e\u2067\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}]/u;

interface Line {
  start: number;
  end: number;
}

/** A key and how often to press it. */
type Run = [count: number, key: string, ...modifiers: Modifier[]];

function linesOf(text: string): Line[] {
  return [...text.matchAll(/(?<=^|\n|\r(?!\n)|\u2029)[^\r\n\u2029]*/g)]
    .map(({ index, 0: line }) => ({ start: index, end: index + line.length }));
}

function presses(runs: readonly Run[]): number {
  return runs.reduce((sum, [count]) => sum + count, 0);
}

/** Infinite where the arrow keys cannot be counted on to get there. */
function stepsBetween(text: string, lines: readonly Line[], from: number, to: number): number {
  if (from === to) return 0;
  const { start } = lines.findLast((line) => line.start <= from)!;
  const crossed = text.slice(start, lines.find((line) => line.end >= to)!.end);
  if (RIGHT_TO_LEFT.test(crossed)) return Infinity;
  let steps = 0;
  for (const { index } of new Intl.Segmenter().segment(crossed)) {
    if (start + index >= to || steps > MAX_CARET_KEYS) break;
    if (start + index >= from) steps++;
  }
  return steps;
}

/** Ctrl+Down goes to the end of the next line, and from a line's end it passes over an empty one. */
function forwards(text: string, lines: readonly Line[], from: number, to: number): Run[] {
  let [at, row, hops] = [from, lines.findLastIndex(({ start }) => start <= from), 0];
  for (;; hops++) {
    const next = lines[row + 1];
    row += at === lines[row]!.end && next?.start === next?.end ? 2 : 1;
    if ((lines[row]?.end ?? Infinity) > to) break;
    at = lines[row]!.end;
  }
  return [[hops, "down", "ctrl"], [stepsBetween(text, lines, at, to), "right"]];
}

/** From wherever the caret is. Ctrl+Up goes to the start of the line before. */
function placing(text: string, lines: readonly Line[], to: number): Run[] {
  if (to === text.length) return [[1, "end", "ctrl"]];
  const fromTop: Run[] = [[1, "home", "ctrl"], ...forwards(text, lines, 0, to)];
  const row = lines.findLastIndex(({ start }) => start <= to);
  const hops = lines.length - 1 - row;
  const fromEnd: Run[] = hops === 0
    ? [[1, "end", "ctrl"], [stepsBetween(text, lines, to, text.length), "left"]]
    : [[1, "end", "ctrl"], [hops, "up", "ctrl"], [stepsBetween(text, lines, lines[row]!.start, to), "right"]];
  return presses(fromEnd) < presses(fromTop) ? fromEnd : fromTop;
}

/** The range counts code points. Undefined when it takes too many keys, or lies in right-to-left text. */
export function keysToSelect(text: string, range: { start: number; end: number }): Gesture[] | undefined {
  const characters = [...text];
  const unitsBefore = (offset: number): number => characters.slice(0, offset).join("").length;
  const [start, end, lines] = [unitsBefore(range.start), unitsBefore(range.end), linesOf(text)];
  const stretching: Run[] = start < end && end === text.length
    ? [[1, "end", "ctrl"]]
    : forwards(text, lines, start, end);
  const runs = [...placing(text, lines, start), ...stretching.map((run): Run => [...run, "shift"])];
  if (presses(runs) > MAX_CARET_KEYS) return undefined;
  return runs.flatMap(([count, key, ...modifiers]) => Array<Gesture>(count).fill(keys(key, ...modifiers)));
}
