import type { Deadline } from "../deadline.ts";
import { DesktopError, elementGone, hasCode } from "../errors.ts";
import { flatten, type UiNode } from "../node.ts";
import type { Habits, ReadOptions, TreeProvider, TreeRead } from "../tree.ts";
import type { WindowInfo } from "../windows.ts";
import { planIntent } from "./actions.ts";
import { dialogTree, planForDialog } from "./dialog.ts";
import { isDialogOpen, whenGone } from "./failures.ts";
import { pageInput } from "./input.ts";
import type { Page } from "./page.ts";
import { Reading } from "./reading.ts";
import { type PageHandle, pageOf, type TabWindow, viewportFrame } from "./tab.ts";

const HABITS: Habits = {
  toolkit: "chromium-devtools",
  clickDelayMs: 0,
  honours: new Set(["move", "click", "wheel", "drag", "text", "keys"]),
  // Style changes, and changes inside shadow trees, send no signal.
  reportsChanges: false,
};

/** How long a read waits for a navigation, before it gives what has been parsed so far. */
const LOADING_PATIENCE_MS = 2000;

export const pageTree: TreeProvider = {
  name: "devtools",
  input: pageInput,
  habits: () => HABITS,

  async read(window, options, deadline) {
    const page = await pageOf(window, deadline);
    const { element, key } = (options.root ?? { key: window.id }) as Partial<PageHandle>;
    if (element) {
      const reading = new Reading(pageTree, options, await viewportOf(window, deadline), deadline);
      return { root: await reading.from(element.world, element.id), complete: reading.complete };
    }
    if (key === window.id) return await readTab(window, page, options, deadline);
    const parts = page.dialog ? flatten(dialogTree(pageTree, page.dialog, window.bounds)) : [];
    const part = parts.find(({ handle }) => handle.key === key);
    if (!part) throw elementGone("the dialog has closed");
    return { root: options.extent === "node" ? { ...part, children: [] } : part, complete: true };
  },

  // Every detail comes with the read: a second visit to the page would cost more than sending them all.
  fill: () => Promise.resolve(),

  async readText(_window, node, { offset, limit }, deadline) {
    const { element } = node.handle as PageHandle;
    if (element) return await element.world.call(deadline, "text", element.id, offset, Math.min(limit, 2 ** 31));
    return undefined;
  },

  async readTable(window, node, { row, column, rowCount, columnCount }, deadline) {
    if (!node.states.has("table")) return undefined;
    const { root } = await pageTree.read(window, { root: node.handle, extent: "all", maxNodes: 200_000 }, deadline);
    const rows = outermost(root, "row").map((found) => outermost(found, "cell"));
    const withText = (cell: UiNode): UiNode => ({ ...cell, value: cell.value ?? cell.name, children: [] });
    return {
      rows: rows.slice(row, row + rowCount).map((cells) => cells.slice(column, column + columnCount).map(withText)),
      totalRows: rows.length,
      totalColumns: rows.reduce((most, cells) => Math.max(most, cells.length), 0),
    };
  },

  async plan(window, node, intent, deadline) {
    const page = await pageOf(window, deadline);
    if (page.dialog) return planForDialog(page, node.handle.key, intent);
    if (node.handle.key !== window.id) return await planIntent(window, node, intent, deadline);
    if (intent.kind !== "scroll") return undefined;
    const document = (await readTab(window, page, { extent: "node", maxNodes: 1 }, deadline, true)).root.children[0]!;
    return await planIntent(window, document, intent, deadline);
  },

  watch: async (window, listener, deadline) => (await pageOf(window, deadline)).watch(listener),

  // The page holds its elements weakly, so there is nothing to give back.
  retain() {},
  release() {},
};

function outermost(node: UiNode, role: UiNode["role"]): UiNode[] {
  return node.children.flatMap((child) => child.role === role ? [child] : outermost(child, role));
}

function viewportOf(window: WindowInfo, deadline: Deadline): ReturnType<typeof viewportFrame> {
  return viewportFrame(window, deadline).catch(whenGone(undefined));
}

async function readTab(
  window: WindowInfo,
  page: Page,
  options: ReadOptions,
  deadline: Deadline,
  withContent: boolean = options.extent !== "node",
): Promise<TreeRead> {
  const root: UiNode = {
    handle: { provider: pageTree, key: window.id },
    role: "window",
    name: window.title,
    states: new Set(),
    children: [],
    actions: [],
    bounds: window.bounds,
  };
  if (!withContent) return { root, complete: true };
  await page.loaded(deadline.within(Math.min(LOADING_PATIENCE_MS, deadline.remainingMs / 2)));
  while (!page.dialog) {
    try {
      const reading = new Reading(pageTree, options, await viewportOf(window, deadline), deadline);
      const document = await reading.from(await page.world(deadline));
      return { root: { ...root, name: document.name || root.name, children: [document] }, complete: reading.complete };
    } catch (thrown) {
      if (hasCode(thrown, "TIMEOUT") && !deadline.signal?.aborted) throw unresponsive(window as TabWindow, page);
      if (isDialogOpen(thrown)) continue;
      // The document was replaced under the read. If the tab has closed instead, `pageOf` says so.
      whenGone(undefined)(thrown);
      await deadline.sleep(10);
      page = await pageOf(window, deadline);
    }
  }
  return { root: { ...root, children: [dialogTree(pageTree, page.dialog, window.bounds)] }, complete: true };
}

function unresponsive({ id }: TabWindow, { loading }: Page): DesktopError {
  const suggestion = `agent-desktop read --window-id ${id}`;
  return loading
    ? new DesktopError("TIMEOUT", "The page is still loading", { suggestion, details: { kind: "deadline" } })
    : new DesktopError("APP_UNRESPONSIVE", "The page did not answer in time", { suggestion });
}
