/** The tree provider: UI Automation, with Win32's own facts for classic menus and wherever it has none. */
import type { Deadline } from "../deadline.ts";
import { hasCode, ignoring } from "../errors.ts";
import type { Point } from "../geometry.ts";
import type { Combo } from "../input.ts";
import { type Detail, flatten, type Handle, MAX_VALUE_CHARS, type UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import { HandleTable } from "../shared/handle_table.ts";
import { asValue, pageOf, withNewlines } from "../shared/nodes.ts";
import { comboText } from "../shared/shortcuts.ts";
import type {
  CellRange,
  Habits,
  Intent,
  ReadOptions,
  Span,
  TablePage,
  TextPage,
  TreeProvider,
  TreeRead,
} from "../tree.ts";
import type { WindowInfo } from "../windows.ts";
import { released } from "./bindings/com.ts";
import * as win from "./bindings/constants.ts";
import { IUIAutomationElement } from "./bindings/interfaces.ts";
import { pointValue } from "./bindings/memory.ts";
import { type Element, Reading } from "./element.ts";
import { type Hwnd, rootOf } from "./hwnd.ts";
import { watchEvents } from "./message_loop.ts";
import { requireAnswer, unresponsive } from "./messages.ts";
import { pagesIn, wake } from "./pages.ts";
import { quirksOf } from "./quirks.ts";
import { Client } from "./uia/client.ts";
import { Traversal, UiaElement } from "./uia/elements.ts";
import { isUnsupported, translate } from "./uia/errors.ts";
import { readGrid } from "./uia/tables.ts";
import { leadingText } from "./uia/text.ts";
import { MenuBar } from "./win32/menus.ts";
import { readRoot } from "./window_tree.ts";
import { hwndOf, liveHwnd, reachableHwnd, windowAt } from "./windows.ts";

/** Calls that an app may leave unanswered before it gets no more: each holds one of the runtime's few threads. */
const MOST_ABANDONED = 2;
/** Time kept back from a read, for the call in flight to return and the partial tree to be handed over. */
const WRAP_UP_SHARE = 0.1;
const WAKE_MS = 2000;
const WAKE_POLL_MS = 100;
const ONE_NODE = { extent: "node", maxNodes: Infinity } as const;

export class WindowsTree implements TreeProvider {
  readonly name = "uia";
  readonly durableKeys = true;
  readonly #table = new HandleTable<Element>(this, { hash: ({ key }) => key, free: (element) => element.free?.() });
  readonly #abandoned = new Map<number, number>();
  #client: Promise<Client> | undefined;

  connect(): Promise<Client> {
    return this.#client ??= Client.connect().catch((thrown) => {
      this.#client = undefined;
      throw thrown;
    });
  }

  async read(window: WindowInfo, options: ReadOptions, deadline: Deadline): Promise<TreeRead> {
    const { toolkit, whenEmpty } = quirksOf(hwndOf(window));
    const whole = !options.root && options.extent !== "node";
    const pages = whole ? pagesIn(hwndOf(window)) : [];
    const woken = pages.length > 0 && await this.#ask(window, deadline, "waking the app", () => wake(pages, deadline));
    const patience = deadline.within(woken ? Math.min(WAKE_MS, deadline.remainingMs / 2) : 0);
    const isContent = ({ role, children }: UiNode): boolean =>
      toolkit === "java" ? role === "textfield" : role === "webarea" && children.length > 0;
    while (true) {
      const limit = deadline.within(deadline.remainingMs * (1 - WRAP_UP_SHARE));
      using reading = new Reading(this.#table, hwndOf(window), options, limit);
      const start = options.root && this.#table.native(options.root);
      const root = await this.#ask(
        window,
        deadline,
        "reading the tree",
        async () => readRoot({ client: await this.connect(), window, reading, pages }, start),
      );
      const nodes = flatten(root);
      const complete = !nodes.some((node) => node.cut);
      const empty = whole && complete && !nodes.some(isContent);
      if (!empty || patience.expired) {
        return {
          root: reading.keep(root),
          complete,
          advice: empty && window.kind === "window" ? whenEmpty : undefined,
        };
      }
      await patience.sleep(WAKE_POLL_MS);
    }
  }

  /** Every detail comes with the read, apart from the text of an element that has no Value pattern. */
  async fill(
    window: WindowInfo,
    nodes: readonly UiNode[],
    details: readonly Detail[],
    deadline: Deadline,
  ): Promise<void> {
    if (!details.includes("value")) return;
    const lacksText = ({ value, role, states }: UiNode): boolean =>
      value === undefined && !states.has("secure") && (role === "textfield" || states.has("text"));
    for (const node of nodes.filter(lacksText)) {
      const element = this.#table.native(node.handle);
      if (!(element instanceof UiaElement)) continue;
      const text = await this.#ask(
        window,
        deadline,
        "reading text",
        () => leadingText(element.native, MAX_VALUE_CHARS * 2),
      )
        .catch(ignoring("STALE_REF", "ACTION_NOT_SUPPORTED", "ACTION_FAILED"));
      if (text !== undefined) node.value = asValue(withNewlines(text));
    }
    // A combo box without a Value pattern shows its choice only as a selected item.
    for (const node of nodes.filter(({ role, value }) => role === "combobox" && value === undefined)) {
      using reading = new Reading(this.#table, hwndOf(window), { extent: "all", maxNodes: Infinity }, deadline);
      const box = await this.#ask(
        window,
        deadline,
        "reading a choice",
        () => this.#table.native(node.handle).read(reading),
      ).catch(ignoring("STALE_REF"));
      node.value = box && flatten(box).find(({ states }) => states.has("selected"))?.name;
    }
  }

  async readText(
    window: WindowInfo,
    node: UiNode,
    page: Span,
    deadline: Deadline,
  ): Promise<TextPage | undefined> {
    if (node.states.has("secure")) return undefined;
    const whole = await this.#ask(
      window,
      deadline,
      "reading text",
      async () => await this.#table.native(node.handle).text?.(deadline),
    );
    return whole && pageOf(whole, page);
  }

  async readTable(
    window: WindowInfo,
    node: UiNode,
    range: CellRange,
    deadline: Deadline,
  ): Promise<TablePage | undefined> {
    const element = this.#table.native(node.handle);
    if (!(element instanceof UiaElement)) return undefined;
    using reading = new Reading(this.#table, hwndOf(window), ONE_NODE, deadline);
    const page = await this.#ask(window, deadline, "reading the table", () => readGrid(element, range, reading));
    for (const cell of page?.rows.flat() ?? []) reading.keep(cell);
    return page;
  }

  /** UI Automation hit-tests the screen, so it can answer only where nothing covers the window. */
  async elementAt(window: WindowInfo, point: Point, deadline: Deadline): Promise<UiNode | undefined> {
    if (await windowAt(point, deadline) !== rootOf(hwndOf(window))) return undefined;
    using reading = new Reading(this.#table, hwndOf(window), ONE_NODE, deadline);
    const node = await this.#ask(window, deadline, "finding the element at a point", async () => {
      const client = await this.connect();
      const query = [pointValue(point), client.elementRequest.address];
      using hit = await client.automation.object(IUIAutomationElement, "ElementFromPointBuildCache", ...query)
        .catch((thrown) => isUnsupported(thrown) ? undefined : Promise.reject(thrown));
      return hit && new Traversal(client, reading).nodeFor(hit);
    });
    return node && reading.keep(node);
  }

  async plan(window: WindowInfo, node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined> {
    const plan = await this.#ask(
      window,
      deadline,
      "planning the action",
      (hwnd) =>
        intent.kind === "press"
          ? this.#planShortcut(hwnd, intent.combo, deadline)
          : this.#table.native(node.handle).plan(node, intent, deadline),
    );
    return plan &&
      {
        ...plan,
        deliver: (deadline) =>
          this.#bounded(window, deadline, "waiting for the app to take the action", plan.deliver(deadline)),
      };
  }

  habits(window: WindowInfo): Habits {
    return quirksOf(hwndOf(window));
  }

  watch(window: WindowInfo, listener: () => void): Promise<Disposable> {
    const ranges = [[win.EVENT_SYSTEM_ALERT, win.EVENT_SYSTEM_MENUPOPUPEND], [
      win.EVENT_OBJECT_CREATE,
      win.EVENT_OBJECT_LIVEREGIONCHANGED,
    ]] as const;
    const isPointer = (objectId: number): boolean => objectId === win.OBJID_CURSOR || objectId === win.OBJID_CARET;
    return Promise.resolve(watchEvents(ranges, window.pid, (_hwnd, objectId) => isPointer(objectId) || listener()));
  }

  retain(handle: Handle): void {
    this.#table.retain(handle);
  }

  release(handle: Handle): void {
    this.#table.release(handle);
  }

  async close(deadline: Deadline): Promise<void> {
    this.#table.clear();
    const client = await this.#client?.catch(() => undefined);
    this.#client = undefined;
    await deadline.race(released(), "releasing elements").catch(ignoring("TIMEOUT"));
    client?.[Symbol.dispose]();
  }

  async #planShortcut(hwnd: Hwnd, combo: Combo, deadline: Deadline): Promise<Plan | undefined> {
    // A plain key, such as Del, means one thing to a menu and another to the focused field.
    if (combo.modifiers.every((modifier) => modifier === "shift")) return undefined;
    using reading = new Reading(this.#table, hwnd, { extent: "all", maxNodes: Infinity }, deadline);
    const bar = await MenuBar.of(hwnd)?.read(reading);
    const item = bar &&
      flatten(bar).find(({ shortcut, states }) => shortcut === comboText(combo) && !states.has("disabled"));
    return await (item && this.#table.native(item.handle).plan(item, { kind: "click" }, deadline));
  }

  /** Runs `work` once the app is known to be answering, so that a hung one never gets a call that would wait on it. */
  async #ask<T>(window: WindowInfo, deadline: Deadline, doing: string, work: (hwnd: Hwnd) => Promise<T>): Promise<T> {
    const hwnd = reachableHwnd(window);
    try {
      await requireAnswer(hwnd, deadline);
      if ((this.#abandoned.get(window.pid) ?? 0) >= MOST_ABANDONED) throw unresponsive(hwnd);
      return await this.#bounded(window, deadline, doing, work(hwnd));
    } catch (thrown) {
      if (hasCode(thrown, "STALE_REF", "ACTION_FAILED")) liveHwnd(window);
      throw thrown;
    }
  }

  async #bounded<T>({ pid }: WindowInfo, deadline: Deadline, doing: string, work: Promise<T>): Promise<T> {
    const count = (change: number): void => void this.#abandoned.set(pid, (this.#abandoned.get(pid) ?? 0) + change);
    try {
      return await deadline.race(work.catch(translate), doing);
    } catch (thrown) {
      if (hasCode(thrown, "TIMEOUT")) {
        count(1);
        void work.catch(() => {}).then(() => count(-1));
      }
      throw thrown;
    }
  }
}
