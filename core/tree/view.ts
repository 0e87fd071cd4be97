import type { Deadline } from "../../platform/deadline.ts";
import { DesktopError, hasCode } from "../../platform/errors.ts";
import { type Detail, type Handle, releaseTree, type UiNode } from "../../platform/node.ts";
import type { Role } from "../../platform/roles.ts";
import type { ReadOptions, Span, TreeRead } from "../../platform/tree.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import type { Call } from "../call.ts";
import { shortHash } from "../daemon/address.ts";
import { Guards } from "../guards/guards.ts";
import { assignLabels, isLabelText, labelSearches } from "./labels.ts";
import { stateBits } from "./query.ts";
import { Secrets } from "./secrets.ts";
import { Tree } from "./tree.ts";

export const MAX_NODES = 50_000;
/** The share of the time left that a partial read may spend on structure. The rest is for details. */
const STRUCTURE_SHARE = 0.7;
/** Past these, a read of the whole window, which back ends can do in bulk, is cheaper than reads of its scrolled parts. */
const MAX_GRAFTS = 8;
const MAX_GRAFTED_CHILDREN = 200;

// deno-fmt-ignore
const VALUE_ROLES: ReadonlySet<Role> = new Set([
  "textfield", "combobox", "slider", "incrementor", "progressbar", "levelindicator", "datefield", "timefield",
  "colorwell", "cell",
]);

export interface ViewOptions {
  extent: ReadOptions["extent"];
  root?: Handle;
  /** Only these of the root's children. */
  items?: Span;
  /** The call's own, unless given. */
  deadline?: Deadline;
}

/** One fresh read of a window, or of part of one. Secret fields are marked and have no value. */
export class View extends Tree {
  /** False when time or the node budget ran out, for structure or for details. */
  complete: boolean;
  readonly advice: TreeRead["advice"];
  /** How many children the root has, where `items` picked some. */
  readonly totalItems: number | undefined;
  private readonly filled = new Map<Detail, Set<UiNode>>();
  private released = false;

  constructor(
    readonly window: WindowInfo,
    readonly options: Required<Pick<ViewOptions, "deadline">> & ViewOptions,
    read: TreeRead,
  ) {
    super(read.root);
    this.complete = read.complete;
    this.advice = read.advice;
    this.totalItems = read.totalItems;
  }

  /** Fetches these details for these nodes, each at most once. */
  async fill(nodes: readonly UiNode[], details: readonly Detail[]): Promise<void> {
    const { deadline } = this.options;
    await Promise.all(details.map(async (detail) => {
      const done = this.filled.get(detail) ?? new Set();
      this.filled.set(detail, done);
      const wanted = nodes.filter((node) => !done.has(node) && !(detail === "value" && node.states.has("secure")));
      if (wanted.length === 0) return;
      for (const node of wanted) done.add(node);
      await this.window.provider.fill(this.window, wanted, [detail], deadline)
        .catch((error) => {
          if (!hasCode(error, "TIMEOUT", "APP_UNRESPONSIVE")) throw error;
          this.complete = false;
        });
    }));
    if (deadline.expired) this.complete = false;
    for (const node of nodes) if (node.states.has("secure")) delete node.value;
  }

  /** The values of controls that hold one. */
  fillValues(nodes: readonly UiNode[] = this.nodes): Promise<void> {
    return this.fill(nodes.filter(holdsValue), ["value"]);
  }

  /** All text that can be searched: values and descriptions beside names. */
  async fillText(): Promise<void> {
    await this.fill(this.nodes, ["value", "description"]);
  }

  /** For a result that must never be partial. */
  requireComplete(): void {
    if (this.complete) return;
    const cause = this.nodes.length >= MAX_NODES ? "traversal_limit" : "deadline";
    throw new DesktopError("TIMEOUT", "The window could not be read in full", {
      suggestion: "Allow more time with --timeout-ms, or search part of the window with --root REF",
      details: { kind: "locator_incomplete", cause },
    });
  }

  /** Equal for two views only if they show the same. Needs `fillValues` first. */
  fingerprint(): string {
    const shown = (node: UiNode): string => {
      const value = holdsValue(node) ? node.value ?? "" : "";
      return `${node.role}\0${node.name}\0${stateBits(node, "focused")}\0${value}\0${node.children.length}`;
    };
    return shortHash(this.nodes.map(shown).join("\n"));
  }

  [Symbol.dispose](): void {
    if (!this.released) releaseTree(this.root);
    this.released = true;
  }
}

function holdsValue(node: UiNode): boolean {
  return VALUE_ROLES.has(node.role) || node.states.has("editable");
}

function requireRunning(call: Call, { pid, processInstance, appName }: WindowInfo): void {
  if (call.platform.apps.processState(pid, processInstance) !== "stopped") return;
  throw new DesktopError("APP_UNRESPONSIVE", `${JSON.stringify(appName)} is stopped`, {
    suggestion: `Resume it, for instance with: kill -CONT ${pid}`,
    details: { process_state: "stopped" },
  });
}

/** Does what the provider has not done itself. */
function pickItems(read: TreeRead, { offset, limit }: Span): TreeRead {
  if (read.totalItems !== undefined) return read;
  const { root } = read;
  const others = root.children;
  const totalItems = others.length;
  root.children = others.splice(offset, limit);
  others.forEach(releaseTree);
  return { ...read, totalItems };
}

function readTree(call: Call, window: WindowInfo, options: View["options"], maxNodes = MAX_NODES): Promise<TreeRead> {
  const { extent, root, items, deadline } = options;
  call.require("read", window);
  requireRunning(call, window);
  const forStructure = deadline.within(deadline.remainingMs * STRUCTURE_SHARE);
  return window.provider.read(window, { root, extent, items, maxNodes }, forStructure);
}

/** Reads a window. The caller disposes of the view, with `using` or `call.own`. */
export async function observe(call: Call, window: WindowInfo, options: ViewOptions): Promise<View> {
  const { extent, root, items, deadline = call.deadline } = options;
  const read = await readTree(call, window, { extent, root, items, deadline });
  return await interpreted(
    call,
    new View(window, { extent, root, items, deadline }, items ? pickItems(read, items) : read),
  );
}

/** Finds the view's labels and secrets. */
async function interpreted(call: Call, view: View): Promise<View> {
  try {
    const searches = labelSearches(view);
    const placed = searches.flatMap(({ field, neighbours }) =>
      neighbours.length > 0 ? [field, ...neighbours.filter(isLabelText)] : []
    );
    const unnamedFields = searches.map(({ field }) => field).filter(({ role }) => role === "textfield");
    await Promise.all([view.fill([...new Set(placed)], ["bounds"]), view.fill(unnamedFields, ["hint"])]);
    assignLabels(view, searches);
    call.engine.service(Secrets).mark(view.window, view);
    call.engine.service(Guards).notice(view);
    return view;
  } catch (error) {
    view[Symbol.dispose]();
    throw error;
  }
}

/**
 * All that is displayed, scrolled into view or not. What is scrolled away costs far more to read, and is left unread
 * where what is in view `suffices`.
 */
export async function observeDisplayed(
  call: Call,
  window: WindowInfo,
  deadline: Deadline = call.deadline,
  suffices?: (inView: View) => boolean | Promise<boolean>,
): Promise<View> {
  const visible = await observe(call, window, { extent: "visible", deadline });
  let kept = false;
  try {
    const scrolled = visible.nodes.filter(({ omitted }) => omitted);
    if (scrolled.length === 0 || await suffices?.(visible)) {
      kept = true;
      return visible;
    }
    const outermost = scrolled.filter((node) => !visible.ancestorsOf(node).some(({ omitted }) => omitted));
    const isLittle = visible.complete && outermost.length <= MAX_GRAFTS && !visible.root.omitted &&
      scrolled.reduce((sum, { omitted }) => sum + omitted!, 0) <= MAX_GRAFTED_CHILDREN;
    const room = Math.floor((MAX_NODES - visible.nodes.length) / outermost.length);
    const grafts = isLittle ? await Promise.all(outermost.map((node) => graft(call, visible, node, room))) : [false];
    if (grafts.includes(false)) return await observe(call, window, { extent: "all", deadline });
    kept = true;
    const { root, options, advice } = visible;
    return await interpreted(call, new View(window, options, { root, complete: true, advice }));
  } finally {
    if (!kept) visible[Symbol.dispose]();
  }
}

/** Gives the node all its children. False if they could not all be read, for which a whole read has the right answer. */
async function graft(
  call: Call,
  { window, options: { deadline } }: View,
  node: UiNode,
  room: number,
): Promise<boolean> {
  try {
    const options = { root: node.handle, extent: "all", deadline } as const;
    const { root, complete } = await readTree(call, window, options, room);
    [node.children, root.children] = [root.children, node.children];
    node.omitted = root.omitted;
    releaseTree(root);
    return complete;
  } catch {
    return false;
  }
}
