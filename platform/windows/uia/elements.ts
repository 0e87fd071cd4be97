/** UI Automation's elements, and reading the tree below one. */
import type { Deadline } from "../../deadline.ts";
import { hasCode } from "../../errors.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import { type WholeText, withNewlines } from "../../shared/nodes.ts";
import type { Intent } from "../../tree.ts";
import { Com, ComError } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";
import { IUIAutomationElementArray } from "../bindings/interfaces.ts";
import { user32 } from "../bindings/libraries.ts";
import { allocate } from "../bindings/memory.ts";
import type { Element, Reading } from "../element.ts";
import { classOf, type Hwnd } from "../hwnd.ts";
import { type Quirks, quirksOf } from "../quirks.ts";
import { planControl } from "../win32/actions.ts";
import { controlKind, isFormsButton } from "../win32/control_kinds.ts";
import { readChildControls } from "../win32/controls.ts";
import { editText } from "../win32/edit.ts";
import { CORE_WINDOW_CLASS, kindOf } from "../windows.ts";
import { planByPattern } from "./actions.ts";
import { cachedProperties, type Client, elementsOf, type NativeElement, type Properties } from "./client.ts";
import { isGone } from "./errors.ts";
import { factsOf, isPage, isSecure, ownHwnd, type Setting } from "./facts.ts";
import { groupIntoRows } from "./rows.ts";
import { wholeText } from "./text.ts";

/** The share of a read's time that the single request gets, before a walk takes over and returns what it can. */
const SUBTREE_SHARE = 0.7;

/** Windows whose whole tree once took too long to fetch in one piece. */
const tooLarge = new Set<Hwnd>();
/** A runtime id can be used again. One whose element was seen to die gets a new key, so no old ref follows it. */
const deaths = new Map<string, number>();

/** Content from another process, where a cached subtree can end although there is more. */
function isHosted(get: Properties): boolean {
  return isPage(get) || ownHwnd(get) !== 0n && classOf(ownHwnd(get)) === CORE_WINDOW_CLASS;
}

/** Undefined when the request that fetched the element did not ask for them. */
function cachedChildren(native: NativeElement): NativeElement[] | undefined {
  const out = allocate(8);
  return native.local("GetCachedChildren", out) < 0
    ? undefined
    : [...elementsOf(Com.take(IUIAutomationElementArray, out))];
}

function disposeAll(elements: Iterable<NativeElement>): void {
  for (const element of elements) element[Symbol.dispose]();
}

function holdsSomethingInView(native: NativeElement): boolean {
  const children = cachedChildren(native) ?? [];
  try {
    return children.some((child) => cachedProperties(child)("IsOffscreen") === false || holdsSomethingInView(child));
  } finally {
    disposeAll(children);
  }
}

export class UiaElement implements Element {
  readonly key: string;
  readonly #id: string;
  /** The window that it stands for, if it has one to itself. */
  readonly hwnd: Hwnd;

  /** Old MSAA servers give no runtime id. Such an element gets `madeUpId`. */
  constructor(
    readonly client: Client,
    readonly native: NativeElement,
    readonly window: Hwnd,
    get: Properties,
    madeUpId?: string,
  ) {
    this.#id = (get("RuntimeId") as number[] | undefined)?.join(".") || madeUpId || crypto.randomUUID();
    this.key = `uia:${this.#id}:${deaths.get(this.#id) ?? 0}`;
    this.hwnd = ownHwnd(get);
  }

  read(reading: Reading): Promise<UiNode> {
    const options = { id: this.#id, isWindow: this.hwnd !== 0n };
    return new Traversal(this.client, reading).from(this.native, options).catch((thrown) => {
      if (isGone(thrown) && this.key.endsWith(`:${deaths.get(this.#id) ?? 0}`)) {
        deaths.set(this.#id, (deaths.get(this.#id) ?? 0) + 1);
      }
      throw thrown;
    });
  }

  async plan(node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined> {
    const { hwnd } = this;
    const isStandard = hwnd !== 0n && (controlKind(hwnd) || isFormsButton(hwnd));
    const byMessage = isStandard && await planControl(hwnd, node, intent, deadline);
    if (byMessage) return byMessage;
    using fresh = await this.client.refresh(this.native);
    return await planByPattern(this, cachedProperties(fresh), node, intent);
  }

  async text(deadline: Deadline): Promise<WholeText | undefined> {
    if (this.hwnd !== 0n && controlKind(this.hwnd) === "edit") return await editText(this.hwnd, deadline);
    using fresh = await this.client.refresh(this.native);
    const get = cachedProperties(fresh);
    if (isSecure(get)) return undefined;
    const value = get("ValueValue");
    return await wholeText(this.native) ?? (typeof value === "string" ? { text: withNewlines(value) } : undefined);
  }

  free(): void {
    this.native[Symbol.dispose]();
  }
}

/** An element with its cached properties, and whether its children are cached too. */
interface Visit {
  native: NativeElement;
  get: Properties;
  cached: boolean;
}

/** One read of a tree: from the cache that a single request filled, or level by level where that was refused. */
export class Traversal {
  readonly #quirks: Quirks;
  readonly #setting: Setting;
  /** Nodes that say that they are on screen, or have one inside that does. Not every provider says either. */
  readonly #inView = new Set<UiNode>();

  constructor(private readonly client: Client, private readonly reading: Reading) {
    this.#quirks = quirksOf(reading.hwnd);
    this.#setting = { console: this.#quirks.toolkit === "console", minimized: user32().IsIconic(reading.hwnd) !== 0 };
  }

  async fromWindow(hwnd: Hwnd): Promise<UiNode> {
    using root = await this.client.fromWindow(hwnd);
    return await this.from(root, { isWindow: true });
  }

  async from(start: NativeElement, { id, isWindow }: { id?: string; isWindow: boolean }): Promise<UiNode> {
    const deep = this.reading.extent !== "node";
    const whole = deep && (isWindow || !this.#quirks.partialSubtrees) ? await this.#subtree(start) : undefined;
    using native = whole ?? await this.client.refresh(start);
    const get = cachedProperties(native);
    const node = this.nodeFor(native, get, id);
    if (deep) await this.#descend(node, { native, get, cached: whole !== undefined });
    return node;
  }

  /** A childless node. The caller keeps its own reference to `native`. */
  nodeFor(native: NativeElement, get: Properties = cachedProperties(native), id?: string): UiNode {
    const facts = factsOf(get, this.#setting);
    return this.reading.node(new UiaElement(this.client, native.share(), this.reading.hwnd, get, id), facts);
  }

  async #subtree(start: NativeElement): Promise<NativeElement | undefined> {
    const { hwnd, deadline } = this.reading;
    if (tooLarge.has(hwnd)) return undefined;
    const request = this.client.refresh(start, this.client.subtreeRequest);
    try {
      return await deadline.within(deadline.remainingMs * SUBTREE_SHARE).race(request, "reading the tree");
    } catch (thrown) {
      if (thrown instanceof ComError && thrown.hresult !== win.UIA_E_TIMEOUT) return undefined;
      tooLarge.add(hwnd);
      // One that comes back after all was only short of time.
      request.then((late) => (late[Symbol.dispose](), tooLarge.delete(hwnd)), () => {});
      return undefined;
    }
  }

  /** A part that fails, or has too many children to list in time, cuts `parent` and leaves the rest readable. */
  async #childrenOf(
    parent: UiNode,
    { native, get, cached }: Visit,
  ): Promise<{ children: NativeElement[]; cached: boolean }> {
    const known = cached ? cachedChildren(native) : undefined;
    if (known && (known.length > 0 || !isHosted(get))) return { children: known, cached };
    const request = this.client.below(native, win.TreeScope_Children);
    try {
      return { children: [...await this.reading.deadline.race(request, "reading the tree")], cached: false };
    } catch (thrown) {
      if (hasCode(thrown, "TIMEOUT")) request.then(disposeAll, () => {});
      if (!isGone(thrown)) parent.cut = true;
      return { children: [], cached: false };
    }
  }

  async #descend(node: UiNode, visit: Visit): Promise<void> {
    // What lies inside a password field is its text again.
    if (node.states.has("secure")) return;
    const { get } = visit;
    const rows = new Map<UiNode, number>();
    const count = await this.#addChildren(node, visit, rows);
    const hwnd = ownHwnd(get);
    if (count === 0 && hwnd !== 0n && !node.cut) await readChildControls(node, hwnd, this.reading);
    if (node.states.has("table")) groupIntoRows(node, rows, this.reading);
    // A virtual list has elements only for the rows in view.
    const unmade = Number(get("GridRowCount") ?? 0) - node.children.length - (node.omitted ?? 0);
    if (unmade > 0 && get("GridColumnCount") !== undefined && !node.cut && node.states.has("table")) {
      node.omitted = (node.omitted ?? 0) + unmade;
    }
  }

  /** Returns how many children the element has, kept or not. `rows` gets the row of each cell. */
  async #addChildren(parent: UiNode, visit: Visit, rows: Map<UiNode, number>): Promise<number> {
    if (!this.reading.hasRoom(parent)) return 0;
    const { children, cached } = await this.#childrenOf(parent, visit);
    try {
      for (const native of children) {
        if (!this.reading.hasRoom(parent)) break;
        await this.#addChild(parent, { native, get: cachedProperties(native), cached }, rows);
      }
    } finally {
      disposeAll(children);
    }
    return children.length;
  }

  async #addChild(parent: UiNode, visit: Visit, rows: Map<UiNode, number>): Promise<void> {
    const { native, get } = visit;
    if (this.#isWindowOfItsOwn(ownHwnd(get))) return;
    if (get("IsControlElement") === false && !this.#quirks.hidesControls) {
      return void await this.#addChildren(parent, visit, rows);
    }
    if (this.reading.extent === "visible" && this.#isOutOfView(visit)) {
      if (factsOf(get, this.#setting).states.has("offscreen")) parent.omitted = (parent.omitted ?? 0) + 1;
      return;
    }
    const node = this.nodeFor(native, get);
    parent.children.push(node);
    if (node.role === "cell" && get("GridItemRow") !== undefined) rows.set(node, Number(get("GridItemRow")));
    await this.#descend(node, visit);
    if (get("IsOffscreen") !== false && !node.children.some((child) => this.#inView.has(child))) return;
    this.#inView.add(node);
    if (get("IsOffscreen")) {
      node.states = new Set([...node.states].filter((it) => it !== "offscreen" && it !== "hidden"));
    }
  }

  /** A tree item that has scrolled away, or a page's container of no size, can still have children in view. */
  #isOutOfView({ native, get, cached }: Visit): boolean {
    if (get("IsOffscreen") !== true || this.#setting.minimized) return false;
    return cached
      ? !holdsSomethingInView(native)
      : get("ExpandCollapseExpandCollapseState") !== win.ExpandCollapseState_Expanded;
  }

  /** UI Automation puts a dialog inside its owner's tree; we list it as a window. */
  #isWindowOfItsOwn(hwnd: Hwnd): boolean {
    const kind = hwnd === 0n || hwnd === this.reading.hwnd ? undefined : kindOf(hwnd);
    return kind === "window" || kind === "dialog";
  }
}
