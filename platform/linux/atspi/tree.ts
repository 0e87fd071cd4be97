import type { Deadline } from "../../deadline.ts";
import { DesktopError, elementGone, hasCode, ignoring } from "../../errors.ts";
import { type Detail, flatten, type UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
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
} from "../../tree.ts";
import type { WindowInfo } from "../../windows.ts";
import { isDBusError, type Message } from "../dbus/mod.ts";
import { processState } from "../process.ts";
import { type Accessible, refused } from "./accessible.ts";
import { planIntent } from "./actions.ts";
import { emptyPage, emptyWindow } from "./advice.ts";
import type { App } from "./app.ts";
import { hasState, STATE } from "./bindings/constants.ts";
import { Census } from "./census.ts";
import { weaveText } from "./content.ts";
import { boundsMapper, contentExtents, provenBoundsMapper } from "./coordinates.ts";
import { type BoundsMapper, fillNode } from "./details.ts";
import { readDocument, readField } from "./documents.ts";
import { type Element, elementOf } from "./element.ts";
import { watchEvents } from "./events.ts";
import { askFacts } from "./facts.ts";
import { framesOf } from "./frames.ts";
import { noteShown } from "./orphans.ts";
import { mapPooled } from "./pool.ts";
import { UNKNOWN_TOOLKIT } from "./quirks.ts";
import { type AtspiWindow, type Roots, windowGone } from "./roots.ts";
import { readRow, visitCells } from "./rows.ts";
import { clampRange, headerOf, span, tableSize } from "./tables.ts";
import { hidesCharacters } from "./text.ts";
import { type View, viewAround } from "./visibility.ts";
import { emptyPageIn, isBlank, type Waking } from "./waking.ts";
import { Walk } from "./walk.ts";

/** An element costs about this many times more asked for alone than as part of the app's whole cache. */
const BULK_ADVANTAGE = { ownSocket: 2, bus: 4 };
const FILLS_AT_ONCE = 256;

export class AtspiTree implements TreeProvider {
  readonly name = "atspi";
  readonly durableKeys = true;

  constructor(private readonly roots: Roots, private readonly waking: Waking) {}

  read(window: WindowInfo, options: ReadOptions, deadline: Deadline): Promise<TreeRead> {
    const root = options.root as Element | undefined;
    return this.asking(
      window,
      root !== undefined,
      deadline,
      () =>
        root
          ? this.readElement(window as AtspiWindow, root, options, deadline)
          : this.readWindow(window as AtspiWindow, options, deadline),
    );
  }

  async fill(
    window: WindowInfo,
    nodes: readonly UiNode[],
    details: readonly Detail[],
    deadline: Deadline,
  ): Promise<void> {
    const [first] = nodes;
    if (!first) return;
    const [wanted, gone] = [new Set(details), ignoring("STALE_REF")];
    const toBounds = wanted.has("bounds")
      ? this.boundsMapper(window as AtspiWindow, elementOf(first), deadline)
      : undefined;
    await mapPooled(nodes, FILLS_AT_ONCE, (node) => fillNode(node, wanted, toBounds, deadline).catch(gone));
  }

  readText(
    window: WindowInfo,
    node: UiNode,
    page: Span,
    deadline: Deadline,
  ): Promise<TextPage | undefined> {
    return this.asking(window, true, deadline, async () => {
      const element = elementOf(node);
      if (node.states.has("secure") || element.part) return undefined;
      const object = await element.live(deadline);
      const mayHide = element.quirks.unmarkedSecrets && !node.states.has("multiline");
      if (mayHide && await hidesCharacters(object, deadline)) return undefined;
      const isDocument = node.states.has("text") && node.role !== "textfield";
      return await (isDocument ? readDocument : readField)(object, page, deadline);
    });
  }

  readTable(window: WindowInfo, node: UiNode, wanted: CellRange, deadline: Deadline): Promise<TablePage | undefined> {
    return this.asking(window, true, deadline, async () => {
      const table = elementOf(node);
      const size = table.part ? undefined : await tableSize(table.accessible, deadline);
      if (!size) return undefined;
      const range = clampRange(wanted, size);
      const walk = new Walk(this, { extent: "all", maxNodes: Infinity }, deadline);
      const [visits, headers] = await Promise.all([
        visitCells(walk, table, size, range, { visibility: "shown", scrolls: true, byBounds: false }),
        Promise.all(
          span(range.column, table.isSheet ? 0 : range.columnCount).map(async (column) =>
            await (await headerOf(table.accessible, column, deadline))?.name(deadline).catch(refused) ?? ""
          ),
        ),
      ]);
      deadline.throwIfExpired("reading the table");
      const rows = visits.map((cells) => cells.filter((cell) => typeof cell !== "string"));
      for (const cell of rows.flat()) {
        cell.value ??= cell.name || flatten(cell).map(({ name }) => name).filter(Boolean).join(" ");
      }
      return {
        rows,
        headers: headers.some(Boolean) ? headers : undefined,
        totalRows: size.rows,
        totalColumns: size.columns,
      };
    });
  }

  plan(window: WindowInfo, node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined> {
    const canAddress = this.roots.system.input.addressed !== undefined;
    return this.asking(window, true, deadline, () => planIntent(window, node, intent, canAddress, deadline));
  }

  habits(window: WindowInfo): Habits {
    const app = this.roots.known(window as AtspiWindow)?.app ?? (window as AtspiWindow).apps.at(-1);
    return app?.quirks ?? UNKNOWN_TOOLKIT;
  }

  async watch(window: WindowInfo, listener: () => void, deadline: Deadline): Promise<Disposable> {
    const { apps } = window as AtspiWindow;
    if (!apps[0]) return { [Symbol.dispose]: () => {} };
    const hear = (signal: Message): void => {
      for (const app of apps) if (app.busName === signal.sender) noteShown(app, signal);
      listener();
    };
    return await watchEvents(apps[0].bus, apps.map(({ busName }) => ({ sender: busName })), hear, deadline);
  }

  retain(): void {}

  release(): void {}

  /** Turns the ways in which an app can fail to answer into the contract's errors. */
  private async asking<T>(
    window: WindowInfo,
    aboutElement: boolean,
    deadline: Deadline,
    ask: () => Promise<T>,
  ): Promise<T> {
    const unresponsive = (why: string): DesktopError =>
      new DesktopError("APP_UNRESPONSIVE", `${window.appName} ${why}`, {
        suggestion:
          `Try again when it responds, or see what it shows: agent-desktop screenshot --window-id ${window.id}`,
        details: { kind: "app_unresponsive", pid: window.pid },
      });
    if (processState(window.pid, window.processInstance) === "stopped") throw unresponsive("is suspended");
    const allowedMs = deadline.remainingMs;
    try {
      return await ask();
    } catch (thrown) {
      if (isDBusError(thrown)) {
        throw aboutElement ? elementGone("the app no longer has it", thrown.errorName) : windowGone(window);
      }
      // Silence for a few milliseconds says nothing about the app.
      if (hasCode(thrown, "TIMEOUT") && !deadline.signal?.aborted && allowedMs > 200) {
        throw unresponsive("is not answering");
      }
      throw thrown;
    }
  }

  private async readWindow(window: AtspiWindow, options: ReadOptions, deadline: Deadline): Promise<TreeRead> {
    const remembered = this.roots.known(window);
    const frame = await this.roots.find(window, deadline);
    if (!frame) return await this.readOpenMenu(window, options, deadline);
    try {
      const showing = options.extent === "node" || await this.waking.showing(window, frame, deadline);
      const once = (): Promise<TreeRead> => this.readFrame(frame, showing, options, deadline);
      const wakes = frame.app.quirks.sleeps && options.extent !== "node";
      const read = await (wakes ? this.waking.untilBuilt(frame, once, deadline) : once());
      read.root.name ||= window.title;
      if (options.extent === "node" || !read.complete) return read;
      if (read.root.children.length === 0) return { ...read, advice: emptyWindow(window) };
      const page = wakes ? emptyPageIn(read.root) : undefined;
      return page && !await isBlank(page, read.root, deadline) ? { ...read, advice: emptyPage(window) } : read;
    } catch (thrown) {
      if (!isDBusError(thrown) || !remembered || window.frame) throw thrown;
      this.roots.forget(window);
      return await this.readWindow(window, options, deadline);
    }
  }

  private async readFrame(
    frame: Accessible,
    showing: boolean,
    options: ReadOptions,
    deadline: Deadline,
  ): Promise<TreeRead> {
    const { app } = frame;
    const [facts, census] = await Promise.all([
      askFacts(frame, deadline),
      worthCensus(app, options) ? Census.ofApp(app, deadline).catch(ignoring("TIMEOUT")) : undefined,
    ]);
    const view: View = { visibility: "shown", scrolls: false, byBounds: !showing };
    const walk = new Walk(this, options, deadline);
    const root = await walk.root(frame, facts, { parent: undefined, view, census });
    if (census && walk.complete && options.extent !== "node") app.census[options.extent] = census.hits;
    return { root, complete: walk.complete };
  }

  private async readElement(
    window: AtspiWindow,
    element: Element,
    options: ReadOptions,
    deadline: Deadline,
  ): Promise<TreeRead> {
    const { parent, cell, part } = element;
    const [object, showing] = await Promise.all([
      element.live(deadline),
      this.waking.showing(window, element.frame, deadline),
    ]);
    const [facts, view, attached] = await Promise.all([
      askFacts(object, deadline),
      viewAround(element, !showing, deadline),
      element.isInOpenPage(deadline),
    ]);
    if (!attached) throw elementGone("its page is no longer open");
    if (hasState(facts.states, STATE.DEFUNCT) || facts.role !== element.role) throw elementGone("the app destroyed it");
    if (part?.kind === "row") {
      const root = await readRow(
        new Walk(this, { extent: "all", maxNodes: Infinity }, deadline),
        element,
        object,
        view,
      );
      return { root: options.extent === "node" ? { ...root, children: [] } : root, complete: true };
    }
    const walk = new Walk(this, part ? { ...options, extent: "node" } : options, deadline);
    const root = await walk.root(object, facts, { parent, view, cell });
    if (options.extent === "node" && !walk.complete) throw deadline.error("reading the element");
    if (!part) return { root, complete: walk.complete, totalItems: walk.totalItems };
    await weaveText(root, facts, [], deadline);
    const run = root.children.find(({ handle }) => handle.key === element.key);
    if (!run) throw elementGone("its text is no longer there");
    return { root: run, complete: true };
  }

  /** A menu bar's menus, and GTK 4's popovers, lie in the tree of the window that opened them. */
  private async readOpenMenu(window: AtspiWindow, options: ReadOptions, deadline: Deadline): Promise<TreeRead> {
    const frames = (await Promise.all(window.apps.map((app) => framesOf(app, deadline)))).flat();
    const reads = await Promise.all(
      frames.map(({ object }) =>
        this.readFrame(object, object.app.quirks.tracksShowing, { extent: "visible", maxNodes: 5000 }, deadline)
      ),
    );
    const menus = reads.flatMap(({ root }) => flatten(root)).filter(({ role, states, children }) =>
      role !== "row" && !states.has("menubar") &&
      children.some((child) => child.role === "menuitem" || child.role === "option")
    );
    const menu = menus.findLast(({ role }) => role === "menu" || role === "menuitem") ?? menus.at(-1);
    if (!menu) throw windowGone(window);
    return await this.readElement(window, elementOf(menu), options, deadline);
  }

  private async boundsMapper(window: AtspiWindow, element: Element, deadline: Deadline): Promise<BoundsMapper> {
    const { frame } = element;
    const toplevel = await this.roots.toplevelOf(frame, window, deadline);
    if (this.roots.system.protocol === "wayland") return await provenBoundsMapper(frame, toplevel, deadline);
    return boundsMapper(await frame.extents(deadline) ?? await contentExtents(frame, deadline), toplevel);
  }
}

/** A browser's cache lacks the pages that it opened after its first client came, and has no bound on its size. */
function worthCensus({ quirks, census }: App, { extent }: ReadOptions): boolean {
  if (quirks.cache === "none" || quirks.web || extent === "node") return false;
  return (census.size ?? 0) <= BULK_ADVANTAGE[quirks.bridge ? "ownSocket" : "bus"] * (census[extent] ?? Infinity);
}
