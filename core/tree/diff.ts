/** What differs between two listings of one window. Pure. */
import { formatLine, formatRows, type Line } from "./listing.ts";

const MAX_LINES_SHOWN = 80;
/** Removed lines can no longer be acted on, so a few say enough. */
const MAX_REMOVED_SHOWN = 12;
const CONTEXT_CHARS = 40;

export interface Diff {
  added: Line[];
  removed: Line[];
  altered: { before: Line; after: Line }[];
}

/** Losing the focus is not news: another line reports gaining it. */
function differs(before: Line, after: Line): boolean {
  const lostFocus = before.notes.replace(/^focused ?/, "") === after.notes;
  return before.role !== after.role || before.name !== after.name || before.value !== after.value ||
    before.number !== after.number || (before.notes !== after.notes && !lostFocus);
}

export function diffLines(before: readonly Line[], after: readonly Line[]): Diff {
  const remaining = new Map(before.map((line) => [line.key, line]));
  const diff: Diff = { added: [], removed: [], altered: [] };
  const unmatched = after.filter((line) => {
    const old = remaining.get(line.key);
    if (old && differs(old, line)) diff.altered.push({ before: old, after: line });
    return !remaining.delete(line.key);
  });
  // Toolkits rebuild labels freely. Text that has no ref and reads the same is the same.
  const rebuilt = new Map<string, Line[]>();
  for (const line of remaining.values()) {
    if (line.numbered) continue;
    const text = formatLine(line);
    if (!rebuilt.has(text)) rebuilt.set(text, []);
    rebuilt.get(text)!.push(line);
  }
  for (const line of unmatched) {
    const twin = line.numbered ? undefined : rebuilt.get(formatLine(line))?.pop();
    if (twin) remaining.delete(twin.key);
    else diff.added.push(line);
  }
  diff.removed = [...remaining.values()];
  return diff;
}

function firstDifference(before = "", after = ""): number {
  let index = 0;
  while (index < before.length && before[index] === after[index]) index++;
  return Math.max(0, index - CONTEXT_CHARS);
}

export function capped(lines: readonly string[], limit = MAX_LINES_SHOWN, more = "more; run read"): string[] {
  return lines.length <= limit ? [...lines] : [...lines.slice(0, limit), `… ${lines.length - limit} ${more}`];
}

export function formatDiff({ added, removed, altered }: Diff): string[] {
  const whereChanged = (line: Line, index: number): string =>
    formatLine(line, firstDifference(altered[index]!.before.value, line.value));
  return [
    ...capped(formatRows(removed).map((row) => `- ${row}`), MAX_REMOVED_SHOWN, "more removed"),
    ...capped([
      ...formatRows(altered.map(({ after }) => after), whereChanged).map((row) => `~ ${row}`),
      ...formatRows(added).map((row) => `+ ${row}`),
    ]),
  ];
}
