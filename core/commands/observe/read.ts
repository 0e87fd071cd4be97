import { z } from "zod";
import { DesktopError, ignoring, invalidArgs } from "../../../platform/errors.ts";
import { releaseTree, type UiNode } from "../../../platform/node.ts";
import type { CellRange } from "../../../platform/tree.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { flag, optionalText, scopeArgs, targetText, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand } from "../../command.ts";
import { type Element, resolveElement } from "../../element.ts";
import { namespaceOf, newSnapshot } from "../../refs/snapshots.ts";
import { quote } from "../../render.ts";
import { attend, layersOf, memoryOf, resolvePlace } from "../../scope.ts";
import { diffLines, formatDiff } from "../../tree/diff.ts";
import { listView, numberLines, withoutRepeats } from "../../tree/listed_view.ts";
import { formatLines } from "../../tree/listing.ts";
import { isItem } from "../../tree/query.ts";
import { observe, type ViewOptions } from "../../tree/view.ts";

const PAGE_CHARS = 4000;
const PAGE_ROWS = 50;
const PAGE_COLUMNS = 26;
const PAGE_LINES = 500;
const MAX_PAGE_CHARS = 1_000_000;
const MAX_PAGE_ITEMS = 2000;
const MAX_PAGE_CELLS = 20_000;

export interface ReadData {
  text: string;
  snapshot_id?: string;
  window: { id: string; title: string };
  complete: boolean;
  /** A page of a document or terminal, exactly as it is. */
  content?: string;
  rows?: string[][];
  headers?: string[];
  offset?: number;
  /** Characters, rows, items or lines. A long document's is known only at its last page. */
  total?: number;
  next_offset?: number;
}

interface Paging {
  offset?: number;
  limit?: number;
  range?: string;
}

function heading({ title, appName }: WindowInfo): string {
  return `${quote(title)} (${quote(appName).slice(1, -1)})`;
}

/** `total` is left out where the end has not been seen. */
function paged(
  unit: string,
  offset: number,
  count: number,
  total: number | undefined,
): { note: string } & Pick<ReadData, "offset" | "total" | "next_offset"> {
  const end = total ?? Infinity;
  const next = offset + count < end ? offset + count : undefined;
  const span = `${unit} ${Math.min(offset, end)} to ${Math.min(offset + count, end)}`;
  const note = `${span}${total === undefined ? "" : ` of ${total}`}${next ? `; more: --offset ${next}` : ""}`;
  return { note, offset, total, next_offset: next };
}

async function readText(
  { window, node }: Element,
  { offset, limit = PAGE_CHARS }: Paging,
  call: Call,
): Promise<Partial<ReadData> | undefined> {
  const read = (from: number, length: number): ReturnType<typeof window.provider.readText> =>
    window.provider.readText(window, node, { offset: from, limit: length }, call.deadline);
  // What matters in a terminal is its end.
  const start = offset ?? (node.states.has("terminal") ? Math.max(0, ((await read(0, 0))?.total ?? 0) - limit) : 0);
  const page = await read(start, limit);
  if (!page) return undefined;
  const { note, ...paging } = paged("characters", start, limit, page.continues ? undefined : page.total);
  const lines = page.text.trimEnd().split("\n").map(quote);
  const caveat = page.excerpt ? " · the app may expose only the text near its view; scroll for the rest" : "";
  const text = [`${heading(window)} · ${note}${caveat}`, ...lines].join("\n");
  return { text, content: page.text, complete: !page.excerpt, ...paging };
}

function parseRange(text: string): CellRange {
  const cell = (address: string): { row: number; column: number } => {
    const [, letters, digits] = /^([A-Z]{1,3})([1-9]\d{0,8})$/.exec(address.trim().toUpperCase()) ?? [];
    if (!letters) throw invalidArgs(`${JSON.stringify(text.slice(0, 40))} is not a range; write it like A1:D20`);
    return {
      row: Number(digits) - 1,
      column: [...letters].reduce((sum, char) => sum * 26 + char.charCodeAt(0) - 64, 0) - 1,
    };
  };
  const colon = text.indexOf(":");
  const [a, b] = colon < 0 ? [cell(text), cell(text)] : [cell(text.slice(0, colon)), cell(text.slice(colon + 1))];
  return {
    row: Math.min(a.row, b.row),
    column: Math.min(a.column, b.column),
    rowCount: Math.abs(a.row - b.row) + 1,
    columnCount: Math.abs(a.column - b.column) + 1,
  };
}

async function readTable(
  { window, node }: Pick<Element, "window" | "node">,
  paging: Paging,
  call: Call,
): Promise<Partial<ReadData> | undefined> {
  const range = paging.range === undefined
    ? { row: paging.offset ?? 0, column: 0, rowCount: paging.limit ?? PAGE_ROWS, columnCount: PAGE_COLUMNS }
    : parseRange(paging.range);
  if (range.rowCount * range.columnCount > MAX_PAGE_CELLS) {
    throw invalidArgs(`A page holds at most ${MAX_PAGE_CELLS} cells`);
  }
  const page = await window.provider.readTable(window, node, range, call.deadline);
  if (!page) return undefined;
  const textOf = (cell: UiNode): string => cell.states.has("secure") ? "" : cell.value ?? cell.name;
  const rows = page.rows.map((cells) => cells.map(textOf));
  page.rows.flat().forEach(releaseTree);
  const { note, ...position } = paged("rows", range.row, range.rowCount, page.totalRows);
  const printed = (cells: string[]): string => cells.slice(0, cells.findLastIndex(Boolean) + 1).map(quote).join(" | ");
  const lines = rows.flatMap((cells, index) =>
    cells.some(Boolean) ? [`${range.row + index + 1}: ${printed(cells)}`] : []
  );
  const head = page.headers?.some(Boolean) ? [`columns: ${printed(page.headers)}`] : [];
  const narrowed = paging.range === undefined && page.totalColumns > PAGE_COLUMNS;
  const width = narrowed ? ` · columns A to Z of ${page.totalColumns}; others: --range` : "";
  return {
    text: [`${heading(window)} · ${note}${width}`, ...head, ...lines].join("\n"),
    rows,
    headers: page.headers,
    ...position,
  };
}

async function readList(
  call: Call,
  windows: readonly WindowInfo[],
  options: ViewOptions,
  { offset = 0, limit, changes }: Paging & { changes?: boolean },
): Promise<Partial<ReadData>> {
  const window = windows[0]!;
  // A popup may close at any moment, or have no tree apart from its opener's.
  const reads = await Promise.all(
    windows.map((each) =>
      listView(call, each, options).catch(each === window ? undefined : ignoring("WINDOW_NOT_FOUND"))
    ),
  );
  const listed = withoutRepeats(reads.filter((each) => each !== undefined));
  const snapshot = newSnapshot(call, window);
  const text: string[] = [];
  let position: Partial<ReadData> = {};
  for (const each of listed) {
    const { view, lines } = each;
    const numbering = namespaceOf(call).numberingOf(view.window, snapshot.numbering);
    const own = numbering === snapshot.numbering ? snapshot : newSnapshot(call, view.window);
    numberLines(own, each);
    const { views } = memoryOf(call);
    const earlier = changes ? views.get(view.window.id) : undefined;
    if (!options.root) views.set(view.window.id, lines);
    const title = view.window === window ? heading(window) : `${view.window.kind} ${quote(view.window.title)}`;
    text.push(`${title} · refs are @${own.id}:e<N>${view.complete ? "" : " · partial: time ran out"}`);
    if (view.advice) text.push(`${view.advice.message} Try: ${view.advice.suggestion}`);
    const count = limit ?? (options.extent === "all" || options.root ? Infinity : PAGE_LINES);
    if (earlier) text.push(formatDiff(diffLines(earlier, lines)).join("\n") || "No changes");
    else if (options.items) {
      const { note, ...rest } = paged("items", offset, options.items.limit, view.totalItems);
      text.push(formatLines(lines), `· ${note}`);
      position = rest;
    } else if (view.window !== window || (offset === 0 && lines.length <= count)) text.push(formatLines(lines));
    else {
      const { note, ...rest } = paged("lines", offset, count, lines.length);
      text.push(formatLines(lines.slice(offset, offset + count)), `· ${note}`);
      position = rest;
    }
  }
  const complete = listed.every(({ view }) => view.complete);
  return { text: text.filter(Boolean).join("\n"), snapshot_id: snapshot.id, complete, ...position };
}

/** What holds the entries: a scroll area and the boxes inside it only lead to that. */
async function listWithin(call: Call, { window, node }: Element): Promise<UiNode> {
  const isWrapper = ({ role }: UiNode): boolean => role === "scrollarea" || role === "group";
  if (!isWrapper(node)) return node;
  let list = call.own(await observe(call, window, { root: node.handle, extent: "visible" })).root;
  for (;;) {
    const [only, ...others] = list.children.filter(({ role }) => role !== "scrollbar");
    if (!isWrapper(list) || list.omitted || !only?.children.length || others.length > 0) return list;
    list = only;
  }
}

async function readElement(call: Call, element: Element, args: Paging & { all?: boolean }): Promise<Partial<ReadData>> {
  const { window, node, node: { states } } = element;
  const { all, offset, limit, range } = args;
  const table = states.has("table") && !all ? await readTable(element, args, call) : undefined;
  if (table) return table;
  if (range !== undefined) throw invalidArgs(`--range needs a table, not a ${node.role}`);
  const hasText = !states.has("secure") && (node.role === "textfield" || (states.has("text") && !all));
  const page = hasText ? await readText(element, args, call) : undefined;
  if (page) return page;
  if (!all && (offset !== undefined || limit !== undefined)) {
    if (limit !== undefined && limit > MAX_PAGE_ITEMS) {
      throw invalidArgs(`A page holds at most ${MAX_PAGE_ITEMS} items`);
    }
    const items = { offset: offset ?? 0, limit: limit ?? PAGE_ROWS };
    return await readList(
      call,
      [window],
      { root: (await listWithin(call, element)).handle, extent: "all", items },
      args,
    );
  }
  const whole = all || isItem(node) || states.has("offscreen");
  return await readList(call, [window], { root: node.handle, extent: whole ? "all" : "visible" }, args);
}

/** For `--range` with no target: the window's one table. */
async function onlyTable(call: Call, window: WindowInfo): Promise<Pick<Element, "window" | "node">> {
  const view = call.own(await observe(call, window, { extent: "visible" }));
  const [node, ...others] = view.nodes.filter(({ states }) => states.has("table"));
  if (node && others.length === 0) return { window, node };
  throw new DesktopError(
    node ? "AMBIGUOUS_TARGET" : "ELEMENT_NOT_FOUND",
    `The window has ${node ? "several tables" : "no table"}`,
    {
      suggestion: "Name one by its ref: agent-desktop read",
    },
  );
}

export const read = defineCommand({
  name: "read",
  summary: "Read what is on screen as a numbered list; or page through a document, terminal, table or list",
  capability: "read",
  args: {
    ref_id: targetText.optional(),
    ...scopeArgs,
    all: flag("Include what is scrolled out of view"),
    changes: flag("Only what differs from your last view"),
    offset: z.int().min(0).max(2 ** 30).optional().describe("First character, row, item or line"),
    limit: z.int().min(1).max(MAX_PAGE_CHARS).optional().describe("How many"),
    range: optionalText("Cells, such as A1:D20"),
    ...timeoutArg(5000),
  },
  positionals: ["ref_id"],
  conflicts: [["range", "offset"], ["range", "limit"], ["range", "all"], ["changes", "ref_id"]],
  text: (data: ReadData) => data.text,
  async run(call, args): Promise<ReadData> {
    const done = ({ id, title }: WindowInfo, data: Partial<ReadData>): ReadData =>
      ({ window: { id, title }, complete: true, ...data }) as ReadData;
    if (args.ref_id === undefined) {
      const { window, siblings } = await resolvePlace(call, args, "last-or-focused");
      call.require("read", window);
      attend(call, window);
      const table = args.range === undefined ? undefined : await readTable(await onlyTable(call, window), args, call);
      const windows = [window, ...layersOf(window, siblings).filter(({ accessible }) => accessible)];
      return done(window, table ?? await readList(call, windows, { extent: args.all ? "all" : "visible" }, args));
    }
    const element = await resolveElement(call, args.ref_id, args);
    return done(element.window, await readElement(call, element, args));
  },
});
