/// <reference lib="dom" />
/**
 * This folder runs inside pages, in an isolated world that the page's scripts cannot see or alter. Its functions get
 * there as source text (see `source.ts`), so each may use its arguments and the DOM, and import nothing but types.
 */
import type { ActionName, Role, State, Trait } from "../../roles.ts";

/** Left, top, width and height, in CSS pixels from the corner of the frame's viewport. */
export type Box = [number, number, number, number];

/** What a read needs of an element's computed style. */
export interface Look {
  style: CSSStyleDeclaration;
  display: string;
  overflow: string;
  visible: boolean;
  /** It makes a box of the kind that `overflow` and `content-visibility` apply to. */
  contains: boolean;
}

/** What only some nodes have. */
export interface Extras {
  value?: string;
  description?: string;
  domId?: string;
  hint?: string;
  url?: string;
  /** A frame's element, whose document is read separately. This is where that document lies. */
  frame?: Box;
  omitted?: number;
  cut?: boolean;
}

export interface PageNode extends Extras {
  id: number;
  role: Role;
  name: string;
  box: Box;
  states?: (State | Trait)[];
  actions?: ActionName[];
  children?: PageNode[];
}

/** What many nodes of a page have in common. */
export type Kind = Required<Pick<PageNode, "role" | "states" | "actions">>;

/** `kind` is a position in the tree's `kinds`. */
export type PackedNode = [id: number, kind: number, name: string, ...box: Box, children: PackedNode[], extras?: Extras];

export interface PackedTree {
  root: PackedNode;
  kinds: Kind[];
}

export interface PageReadRequest {
  root?: number;
  extent: "node" | "visible" | "all";
  maxNodes: number;
  budgetMs: number;
  /** The part of the viewport that the enclosing frames leave in view. */
  clip?: Box;
}

export interface PageRead extends PackedTree {
  count: number;
  complete: boolean;
  /** Elements that may hide a closed shadow root, which only the protocol can open. */
  sealed: number[];
}

export interface Viewport {
  width: number;
  height: number;
  pixelRatio: number;
}

/** Where a click reaches an element, or why none does. */
export type Aim =
  | { kind: "point"; x: number; y: number }
  | { kind: "covered"; role: string; name: string }
  | { kind: "unpainted" };

/** What became of a guarded click. */
export interface Guarded {
  /** It would have landed on something else, and was swallowed. */
  missed?: boolean;
  /** It would have opened this address in a new tab. `referrer` is given within one origin alone. */
  link?: { url: string; referrer?: string };
}

/** What decides how an element is operated. */
export type Control = "line" | "lines" | "formatted" | "select" | "file" | "other";
