import type { Deadline } from "./deadline.ts";
import type { Point } from "./geometry.ts";
import type { Combo, Direction, GestureKind, WindowInput } from "./input.ts";
import type { Detail, Handle, UiNode } from "./node.ts";
import type { Plan } from "./plan.ts";
import type { WindowInfo } from "./windows.ts";

/** Counted from 0. */
export interface Span {
  offset: number;
  limit: number;
}

export interface ReadOptions {
  /** Where to start; the window's own root when left out. */
  root?: Handle;
  /**
   * - `node`: the root alone, fresh, with no children.
   * - `visible`: what is displayed and scrolled into view, whether or not another window covers it.
   * - `all`: also what is `hidden` or `offscreen`, marked so.
   */
  extent: "node" | "visible" | "all";
  maxNodes: number;
  /** With `root`: only these of its children are wanted. A provider that reads no others sets `totalItems`. */
  items?: Span;
}

export interface TreeRead {
  root: UiNode;
  /** False when `maxNodes` or the deadline ran out; the nodes that lack children because of it are `cut`. */
  complete: boolean;
  /** How many children the root has, where `items` was honoured. */
  totalItems?: number;
  /** Why the tree is emptier than the window, and the command that mends it. */
  advice?: { message: string; suggestion: string };
}

/** A change to one element by accessibility means. Text offsets count code points. */
export type Intent =
  | { kind: "click" | "double-click" | "triple-click" | "right-click" }
  | { kind: "focus" | "toggle" | "expand" | "collapse" | "scroll-to" }
  /** Inserts at the caret, in place of any selection, and leaves the caret after the text. Never submits. */
  | { kind: "type"; text: string }
  | { kind: "set-value"; value: string }
  /** Picks the option with this visible text, without opening a popup if it can. None is ELEMENT_NOT_FOUND. */
  | { kind: "select"; option: string }
  | { kind: "select-text"; start: number; end: number }
  /** `amount` counts wheel notches. */
  | { kind: "scroll"; direction: Direction; amount: number }
  /** What the keys would do, such as a shortcut's menu item. The element is the focused one, else the window's root. */
  | { kind: "press"; combo: Combo };

/** What a window's toolkit is known to do. An unknown toolkit gets the cautious answer. */
export interface Habits {
  toolkit: string;
  /** How long after a click is taken its effect can begin: a button's press animation. */
  clickDelayMs: number;
  /** The gestures that it acts on when they are addressed to its unfocused window. */
  honours: ReadonlySet<GestureKind>;
  /** Addressed clicks in a row beyond this many are miscounted. */
  mostClicks?: number;
  /** Events report changes of text and structure, so a wait for text needs to poll only rarely. */
  reportsChanges: boolean;
  /** Its menus and drop-down lists grab the keyboard while they are open, however they were opened. */
  popupsGrab?: boolean;
  /** An entry of a list or a tree does not say that it has a checkbox until that is ticked. Space ticks it. */
  hidesItemBoxes?: boolean;
  /** In some of its fields, only keys move the caret. There it gives no plan for `select-text`. */
  caretByKeys?: boolean;
}

/** Offsets and lengths count code points. */
export interface TextPage {
  text: string;
  total: number;
  /** The text goes on after this page, and `total` is only as much as was read. Never so for a field. */
  continues?: boolean;
  /** The app exposes only the part near its view, which is all that offsets and `total` count. */
  excerpt?: boolean;
  caret?: number;
  selection?: { start: number; end: number };
}

/** Counted from 0. */
export interface CellRange {
  row: number;
  column: number;
  rowCount: number;
  columnCount: number;
}

export interface TablePage {
  /** The cells of the range that exist, row by row, with `value` filled. */
  rows: UiNode[][];
  headers?: string[];
  totalRows: number;
  totalColumns: number;
}

/**
 * Reads and operates one kind of accessibility tree. Nothing here blocks the event loop. A vanished element is
 * `elementGone()`, a vanished window WINDOW_NOT_FOUND, and an app that answers nothing in time APP_UNRESPONSIVE.
 */
export interface TreeProvider {
  readonly name: string;
  /** A handle's key comes from the OS, and so is the same after the daemon restarts. */
  readonly durableKeys?: boolean;

  /**
   * Structure, roles, names and states, always fresh. Details may come too where they are free. The cells of a table
   * that has no row elements are grouped under `row` nodes that the provider makes up.
   */
  read(window: WindowInfo, options: ReadOptions, deadline: Deadline): Promise<TreeRead>;
  /** Sets these details on the nodes, in bulk. A node that has vanished keeps them unset. */
  fill(window: WindowInfo, nodes: readonly UiNode[], details: readonly Detail[], deadline: Deadline): Promise<void>;
  /** A page of the element's text, at a cost that follows `limit`. Undefined when it has no text. */
  readText(
    window: WindowInfo,
    node: UiNode,
    page: Span,
    deadline: Deadline,
  ): Promise<TextPage | undefined>;
  /** Undefined when the element is not a table that can be addressed by row and column. */
  readTable(window: WindowInfo, node: UiNode, range: CellRange, deadline: Deadline): Promise<TablePage | undefined>;
  /** The OS's own hit test, as a childless node. Without one, or on undefined, the engine compares bounds. */
  elementAt?(window: WindowInfo, point: Point, deadline: Deadline): Promise<UiNode | undefined>;

  /** How to do this by accessibility means. Undefined when the toolkit is not known to honour any. */
  plan(window: WindowInfo, node: UiNode, intent: Intent, deadline: Deadline): Promise<Plan | undefined>;
  habits(window: WindowInfo): Habits;
  /** Addressed input of the provider's own, used for its windows in place of the platform's. */
  readonly input?: WindowInput;

  /** Calls `listener` whenever something in the window's app may have changed. A hint to read again, never a mirror. */
  watch(window: WindowInfo, listener: () => void, deadline: Deadline): Promise<Disposable>;

  retain(handle: Handle): void;
  release(handle: Handle): void;
}
