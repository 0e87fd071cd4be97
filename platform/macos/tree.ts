import type { Deadline } from "../deadline.ts";
import { hasCode, ignoring } from "../errors.ts";
import type { Point } from "../geometry.ts";
import { type Detail, flatten, type Handle, releaseTree, type UiNode } from "../node.ts";
import type { Plan } from "../plan.ts";
import { HandleTable } from "../shared/handle_table.ts";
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
import { actionNames, planAction } from "./actions.ts";
import { type Session, unresponsive } from "./ax/session.ts";
import type { Element } from "./ax/values.ts";
import { cf } from "./bindings/core_foundation.ts";
import type { Ref } from "./bindings/library.ts";
import { processStatus } from "./bindings/libproc.ts";
import { type Desktop, type MacWindow, windowGone } from "./desktop.ts";
import { lineage, Reader, surroundingsOf } from "./reader.ts";
import { readTextPage } from "./text.ts";
import { habitsOf, isTerminal, toolkitOf, treeSwitchesOf } from "./toolkits.ts";

/** Electron waits two seconds after it is asked before it builds its tree. */
const TREE_BUILD_MS = 3000;

/** The accessibility API's trees. A handle keeps its AXUIElementRef, so identical twins stay distinct. */
export class AxTree implements TreeProvider {
  readonly name = "ax";
  readonly #handles = new HandleTable<Ref>(this, {
    hash: (ref) => String(cf().CFHash(ref)),
    same: (a, b) => cf().CFEqual(a, b) !== 0,
    free: (ref) => cf().CFRelease(ref),
  });
  /** When each process was asked to share its tree. */
  readonly #askedAt = new Map<string, number>();

  constructor(private readonly desktop: Desktop) {}

  read(window: MacWindow, options: ReadOptions, deadline: Deadline): Promise<TreeRead> {
    return this.desktop.ask(deadline, async (session) => {
      if (processStatus(window.pid)?.stopped) throw unresponsive(window.pid);
      if (options.root) return await this.#subtree(session, window, this.#element(session, options.root), options);
      try {
        return await this.#wholeWindow(session, window, options);
      } catch (thrown) {
        throw hasCode(thrown, "STALE_REF") ? windowGone(window.id) : thrown;
      }
    });
  }

  async #wholeWindow(session: Session, window: MacWindow, options: ReadOptions): Promise<TreeRead> {
    const root = await window.root(session);
    const around = { hidden: false, terminal: isTerminal(window.app.bundleId) };
    const grafts = options.extent === "node" ? [] : await window.grafts?.(session);
    const readyAt = window.kind === "window" && options.extent !== "node" ? await this.#askForTree(session, window) : 0;
    for (;;) {
      const read = await this.#reader(session, options).read(root, around, grafts);
      const hasPage = (): boolean => flatten(read.root).some(({ role }) => role === "webarea");
      if (readyAt === 0 || !read.complete || hasPage()) return read;
      if (performance.now() > readyAt || session.deadline.remainingMs < 500) return { ...read, advice: advice(window) };
      releaseTree(read.root);
      await session.deadline.sleep(100);
    }
  }

  /** When a browser engine's tree should be there at the latest, or 0 for an app that always has one. */
  async #askForTree(session: Session, { pid, processInstance, app }: MacWindow): Promise<number> {
    const switches = treeSwitchesOf(toolkitOf(app.bundlePath));
    if (switches.length === 0) return 0;
    const key = `${pid}-${processInstance}`;
    if (!this.#askedAt.has(key)) {
      for (const name of switches) {
        const set = session.set(session.application(pid), name, true).then(() => true);
        if (await set.catch(ignoring("ACTION_FAILED"))) break;
      }
      this.#askedAt.set(key, performance.now());
    }
    return this.#askedAt.get(key)! + TREE_BUILD_MS;
  }

  async #subtree(session: Session, window: MacWindow, element: Element, options: ReadOptions): Promise<TreeRead> {
    const around = await surroundingsOf(session, element, isTerminal(window.app.bundleId));
    return await this.#reader(session, options).read(element, around);
  }

  #reader(session: Session, options: ReadOptions): Reader {
    return new Reader(session, options, ({ ref }) => this.#handles.adopt(cf().CFRetain(ref)));
  }

  #element(session: Session, handle: Handle): Element {
    return session.hold(this.#handles.native(handle));
  }

  /** Every other detail comes with the node's one round trip. */
  async fill(_: MacWindow, nodes: readonly UiNode[], details: readonly Detail[], deadline: Deadline): Promise<void> {
    if (!details.includes("actions")) return;
    await this.desktop.ask(deadline, (session) =>
      Promise.all(
        nodes.filter((node) => !node.actions).map(async (node) => {
          const native = await session.actions(this.#element(session, node.handle)).catch(ignoring("STALE_REF"));
          if (native) node.actions = actionNames(node, native);
        }),
      ));
  }

  async readText(
    _: MacWindow,
    node: UiNode,
    page: Span,
    deadline: Deadline,
  ): Promise<TextPage | undefined> {
    if (node.states.has("secure")) return undefined;
    return await this.desktop.ask(
      deadline,
      (session) => readTextPage(session, this.#element(session, node.handle), page),
    );
  }

  async readTable(_: MacWindow, node: UiNode, range: CellRange, deadline: Deadline): Promise<TablePage | undefined> {
    if (!node.states.has("table")) return undefined;
    return await this.desktop.ask(deadline, async (session) => {
      const table = this.#element(session, node.handle);
      const totalRows = await session.count(table, "AXRows");
      if (totalRows === undefined) return undefined;
      const inRange = <T>(all: T[]): T[] => all.slice(range.column, range.column + range.columnCount);
      const rowElements = await session.slice(
        table,
        "AXRows",
        range.row,
        Math.min(range.rowCount, totalRows - range.row),
      );
      const cells = await Promise.all(rowElements.map((row) => session.follow(row, "AXChildren")));
      const [header] = await session.follow(table, "AXHeader");
      const titles = header ? await session.follow(header, "AXChildren") : [];
      const headers = await Promise.all(inRange(titles).map((title) => session.get(title, ["AXTitle"])));
      const totalColumns = await session.count(table, "AXColumns") ?? cells[0]?.length ?? 0;
      return {
        rows: await this.#cells(session, cells.map(inRange)),
        headers: headers.length > 0 ? headers.map((title) => title.string("AXTitle") ?? "") : undefined,
        totalRows,
        totalColumns,
      };
    });
  }

  /** A cell's text is usually in the views inside it. */
  async #cells(session: Session, rows: Element[][]): Promise<UiNode[][]> {
    const options = { extent: "all", maxNodes: 32 } as const;
    const reads = await Promise.allSettled(
      rows.flat().map((cell) => this.#reader(session, options).read(cell, { hidden: false, terminal: false })),
    );
    const cells = reads.flatMap((read) => read.status === "fulfilled" ? [read.value.root] : []);
    const failure = reads.find((read) => read.status === "rejected");
    if (failure || session.deadline.expired) {
      cells.forEach(releaseTree);
      throw failure?.reason ?? session.deadline.error("reading the table");
    }
    for (const cell of cells) {
      const texts = flatten(cell).map((part) => part.role === "statictext" ? part.name : part.value);
      if (!cell.states.has("secure")) cell.value ||= texts.filter(Boolean).join(" ") || cell.name;
      cell.children.splice(0).forEach(releaseTree);
    }
    return rows.map((row) => cells.splice(0, row.length));
  }

  elementAt(window: MacWindow, point: Point, deadline: Deadline): Promise<UiNode | undefined> {
    return this.desktop.ask(deadline, async (session) => {
      const [hit, root] = [await session.elementAt(window.pid, point), await window.root(session)];
      // The app answers for whichever of its windows is on top there.
      if (!hit || !(await lineage(session, hit)).some(({ element }) => element.equals(root))) return undefined;
      return (await this.#subtree(session, window, hit, { extent: "node", maxNodes: 1 })).root;
    });
  }

  plan(window: MacWindow, node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined> {
    const { desktop } = this;
    const find = (session: Session): Element => this.#element(session, node.handle);
    return desktop.ask(deadline, (session) =>
      planAction({
        session,
        window,
        node,
        element: find(session),
        plan: (label, deliver, takesFocus) => desktop.plan(label, (later) => deliver(later, find(later)), takesFocus),
      }, intent));
  }

  habits(window: MacWindow): Habits {
    return habitsOf(toolkitOf(window.app.bundlePath));
  }

  watch(window: MacWindow, listener: () => void, deadline: Deadline): Promise<Disposable> {
    return this.desktop.observers.watch(window.pid, listener, deadline);
  }

  retain(handle: Handle): void {
    this.#handles.retain(handle);
  }

  release(handle: Handle): void {
    this.#handles.release(handle);
  }

  close(): void {
    this.#handles.clear();
  }
}

function advice({ appName }: MacWindow): TreeRead["advice"] {
  return {
    message: `${appName} was asked to share its web content, and shows none in this window`,
    suggestion: "Read again in a moment. If it stays empty, quit the app and start it with `agent-desktop launch`, " +
      "adding --arg --force-renderer-accessibility",
  };
}
