import type { Deadline } from "../../deadline.ts";
import type { Properties } from "../dbus/mod.ts";
import { type Accessible, refused } from "./accessible.ts";
import {
  COLLECTION_MATCH,
  COLLECTION_SORT_ORDER_CANONICAL,
  type Reference,
  STATE,
  type StateBits,
} from "./bindings/constants.ts";

/** An element's properties. The optional ones are there when they came free. */
export interface Particulars {
  name: string;
  description?: string;
  id?: string;
  childCount?: number;
  interfaces?: readonly string[];
  parentPath?: string;
  /** The length of its own text, in which each child counts as one. 0 where it has no `Text`. */
  characters?: number;
}

/** What an app says about one element. */
export interface Facts extends Particulars {
  role: number;
  states: StateBits;
}

export function particularsOf(properties: Properties): Particulars {
  const property = <T>(name: string): T | undefined => properties.get(name)?.value as T | undefined;
  return {
    name: property("Name") ?? "",
    description: property("Description"),
    id: property("AccessibleId") ?? "",
    childCount: property("ChildCount"),
    parentPath: property<Reference>("Parent")?.[1],
    characters: undefined,
  };
}

function askParticulars(object: Accessible, deadline: Deadline): Promise<Particulars> {
  return object.app.quirks.getAll
    ? object.allProperties("Accessible", deadline).then(particularsOf)
    : object.name(deadline).then((name) => ({ name }));
}

export async function askFacts(object: Accessible, deadline: Deadline, known?: Particulars): Promise<Facts> {
  const [role, states, particulars] = await Promise.all([
    object.role(deadline),
    object.states(deadline),
    known ?? askParticulars(object, deadline),
  ]);
  return { role, states, ...particulars };
}

/** A rule's states, attributes, roles and interfaces, each with how it must match, and whether to invert it. */
export const RULE = "(aiia{ss}iaiiasib)";

export function matchRule(states: StateBits, how: number = COLLECTION_MATCH.ALL): unknown[] {
  const { ALL } = COLLECTION_MATCH;
  return [states, how, {}, ALL, [], ALL, [], ALL, false];
}

/** Its own children only: a search through all descendants would never leave a spreadsheet. */
async function childrenMatching(
  object: Accessible,
  rule: unknown[],
  deadline: Deadline,
): Promise<Accessible[] | undefined> {
  const args = [rule, COLLECTION_SORT_ORDER_CANONICAL, 0, false];
  const found = await object.get<Reference[]>("Collection.GetMatches", "a(so)", deadline, `${RULE}uib`, ...args)
    .catch(refused);
  return found && object.resolveAll(found);
}

export function showingChildren(object: Accessible, deadline: Deadline): Promise<Accessible[] | undefined> {
  return childrenMatching(object, matchRule([1 << STATE.SHOWING, 0]), deadline);
}

/** Those that are put away, and not merely scrolled out of view. */
export function hiddenChildren(object: Accessible, deadline: Deadline): Promise<Accessible[] | undefined> {
  return childrenMatching(
    object,
    matchRule([1 << STATE.VISIBLE | 1 << STATE.TRANSIENT, 0], COLLECTION_MATCH.NONE),
    deadline,
  );
}
