/** UI Automation's elements, and reading the tree below one. */
import type { Deadline } from "../../deadline.ts";
import { elementGone } from "../../errors.ts";
import type { UiNode } from "../../node.ts";
import type { Plan } from "../../plan.ts";
import type { Intent } from "../../tree.ts";
import { allocate } from "../bindings/memory.ts";
import { Com, ComError } from "../bindings/com.ts";
import * as win from "../bindings/constants.ts";
import { IUIAutomationElement, IUIAutomationElementArray } from "../bindings/interfaces.ts";
import { user32 } from "../bindings/libraries.ts";
import { type Element, type Reading, type WholeText, withNewlines } from "../element.ts";
import { classOf, type Hwnd } from "../hwnd.ts";
import { quirksOf } from "../quirks.ts";
import { planButtonClick, planControl } from "../win32/actions.ts";
import { controlKind } from "../win32/control_kinds.ts";
import { readChildControls } from "../win32/controls.ts";
import { editText } from "../win32/edit.ts";
import { kindOf } from "../windows.ts";
import { planByPattern } from "./actions.ts";
import { cachedProperties, type Client, elementsOf, type NativeElement, type Properties } from "./client.ts";
import { isGone } from "./errors.ts";
import { factsOf, isSecure, type Setting } from "./facts.ts";
import { groupIntoRows } from "./rows.ts";
import { wholeText } from "./text.ts";

/** The share of a read's time that the single request gets, before a walk takes over and returns what it can. */
const SUBTREE_SHARE = 0.7;

/** Windows whose whole tree once took too long to fetch in one piece. */
const tooLarge = new Set<Hwnd>();
/** A runtime id can be used again. One whose element was seen to die gets a new key, so no old ref follows it. */
const deaths = new Map<string, number>();

function ownHwnd(get: Properties): Hwnd {
  return BigInt(Number(get("NativeWindowHandle") ?? 0) >>> 0);
}

export class UiaElement implements Element {
  readonly key: string;
  readonly #id: string;
  /** The window that it stands for, if it has one to itself. */
  readonly hwnd: Hwnd;

  constructor(readonly client: Client, readonly native: NativeElement, readonly window: Hwnd, get: Properties) {
    this.#id = (get("RuntimeId") as number[] | undefined)?.join(".") || crypto.randomUUID();
    this.key = `uia:${this.#id}:${deaths.get(this.#id) ?? 0}`;
    this.hwnd = ownHwnd(get);
  }

  read(reading: Reading): Promise<UiNode> {
    const fetch = (request: bigint): Promise<NativeElement | undefined> =>
      this.native.object(IUIAutomationElement, "BuildUpdatedCache", request);
    return new Traversal(this.client, reading).from(fetch).catch((thrown) => {
      if (isGone(thrown) && this.key.endsWith(`:${deaths.get(this.#id) ?? 0}`)) {
        deaths.set(this.#id, (deaths.get(this.#id) ?? 0) + 1);
      }
      throw thrown;
    });
  }

  async plan(node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined> {
    const hwnd = this.hwnd;
    const byMessage = hwnd !== 0n && controlKind(hwnd) && await planControl(hwnd, intent, deadline);
    if (byMessage) return byMessage;
    // WinForms' Invoke stays inside a dialog that the button opens, and UI Automation is deaf to the app meanwhile.
    if (
      intent.kind === "click" && node.role === "button" && !node.states.has("checkable") &&
      /^WindowsForms10\.BUTTON\./i.test(classOf(hwnd))
    ) {
      return planButtonClick(hwnd);
    }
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

/** One read of a tree: from the cache that a single request filled, or level by level where that was refused. */
export class Traversal {
  readonly #setting: Setting;
  readonly #keepsEverything: boolean;
  #cached = false;

  constructor(private readonly client: Client, private readonly reading: Reading) {
    const quirks = quirksOf(reading.hwnd);
    this.#setting = { console: quirks.toolkit === "console", minimized: user32().IsIconic(reading.hwnd) !== 0 };
    this.#keepsEverything = quirks.hidesControls === true;
  }

  /** `fetch` gets the root, with what this cache request asks for. */
  async from(fetch: (request: bigint) => Promise<NativeElement | undefined>): Promise<UiNode> {
    const whole = this.reading.extent === "node" ? undefined : await this.#subtree(fetch);
    this.#cached = whole !== undefined;
    using root = whole ?? await fetch(this.client.elementRequest.address);
    if (!root) throw elementGone("UI Automation no longer finds it");
    const get = cachedProperties(root);
    const node = this.nodeFor(root, get);
    if (this.reading.extent !== "node") await this.#descend(node, root, get);
    return node;
  }

  /** A childless node. The caller keeps its own reference to `native`. */
  nodeFor(native: NativeElement, get: Properties = cachedProperties(native)): UiNode {
    const facts = factsOf(get, this.#setting);
    return this.reading.node(new UiaElement(this.client, native.share(), this.reading.hwnd, get), facts);
  }

  async #subtree(fetch: (request: bigint) => Promise<NativeElement | undefined>): Promise<NativeElement | undefined> {
    const { hwnd, deadline } = this.reading;
    if (tooLarge.has(hwnd)) return undefined;
    const request = fetch(this.client.subtreeRequest.address);
    try {
      return await deadline.within(deadline.remainingMs * SUBTREE_SHARE).race(request, "reading the tree");
    } catch (thrown) {
      if (thrown instanceof ComError && thrown.hresult !== win.UIA_E_TIMEOUT) return undefined;
      tooLarge.add(hwnd);
      // One that comes back after all was only short of time.
      request.then((late) => (late?.[Symbol.dispose](), tooLarge.delete(hwnd)), () => {});
      return undefined;
    }
  }

  async #childrenOf(native: NativeElement): Promise<Iterable<NativeElement>> {
    const out = allocate(8);
    if (this.#cached && native.local("GetCachedChildren", out) >= 0) {
      return elementsOf(Com.take(IUIAutomationElementArray, out));
    }
    const { everything, elementRequest } = this.client;
    try {
      return elementsOf(
        await native.object(
          IUIAutomationElementArray,
          "FindAllBuildCache",
          win.TreeScope_Children,
          everything.address,
          elementRequest.address,
        ),
      );
    } catch (thrown) {
      if (isGone(thrown)) return [];
      throw thrown;
    }
  }

  async #descend(node: UiNode, native: NativeElement, get: Properties): Promise<void> {
    // What lies inside a password field is its text again.
    if (node.states.has("secure")) return;
    const rows = new Map<UiNode, number>();
    const count = await this.#addChildren(node, native, rows);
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
  async #addChildren(parent: UiNode, native: NativeElement, rows: Map<UiNode, number>): Promise<number> {
    let count = 0;
    if (!this.reading.hasRoom(parent)) return count;
    for (using child of await this.#childrenOf(native)) {
      count++;
      if (!this.reading.hasRoom(parent)) break;
      const get = cachedProperties(child);
      if (this.#isWindowOfItsOwn(ownHwnd(get))) continue;
      if (get("IsControlElement") === false && !this.#keepsEverything) {
        await this.#addChildren(parent, child, rows);
      } else if (this.reading.extent === "visible" && get("IsOffscreen") === true && !this.#setting.minimized) {
        if (factsOf(get, this.#setting).states.has("offscreen")) parent.omitted = (parent.omitted ?? 0) + 1;
      } else {
        const node = this.nodeFor(child, get);
        parent.children.push(node);
        if (node.role === "cell" && get("GridItemRow") !== undefined) rows.set(node, Number(get("GridItemRow")));
        await this.#descend(node, child, get);
      }
    }
    return count;
  }

  /** UI Automation puts a dialog inside its owner's tree; we list it as a window. */
  #isWindowOfItsOwn(hwnd: Hwnd): boolean {
    const kind = hwnd === 0n || hwnd === this.reading.hwnd ? undefined : kindOf(hwnd);
    return kind === "window" || kind === "dialog";
  }
}

export async function readWindow(client: Client, reading: Reading): Promise<UiNode> {
  using root = await client.automation.object(IUIAutomationElement, "ElementFromHandle", reading.hwnd);
  return await new Traversal(client, reading).from(async (request) =>
    await root?.object(IUIAutomationElement, "BuildUpdatedCache", request)
  );
}
