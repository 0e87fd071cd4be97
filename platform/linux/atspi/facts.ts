import type { Deadline } from "../../deadline.ts";
import { Accessible, refused } from "./accessible.ts";
import type { App } from "./app.ts";
import {
  CACHE_PATH,
  COLLECTION_MATCH_ALL as ALL,
  COLLECTION_SORT_ORDER_CANONICAL,
  type Reference,
  STATE,
  type StateBits,
} from "./bindings/constants.ts";

/** What an app says about one element. The optional ones are there when they came free. */
export interface Facts {
  role: number;
  states: StateBits;
  name: string;
  description?: string;
  id?: string;
  childCount?: number;
  interfaces?: readonly string[];
  parentPath?: string;
}

export async function askFacts(object: Accessible, deadline: Deadline): Promise<Facts> {
  if (!object.app.quirks.getAll) {
    const [role, states, name] = await Promise.all([
      object.role(deadline),
      object.states(deadline),
      object.name(deadline),
    ]);
    return { role, states, name };
  }
  const [role, states, properties] = await Promise.all([
    object.role(deadline),
    object.states(deadline),
    object.allProperties("Accessible", deadline),
  ]);
  const property = <T>(name: string): T | undefined => properties.get(name)?.value as T | undefined;
  return {
    role,
    states,
    name: property("Name") ?? "",
    description: property("Description"),
    id: property("AccessibleId") ?? "",
    childCount: property("ChildCount"),
    parentPath: property<Reference>("Parent")?.[1],
  };
}

/** A rule's states, attributes, roles and interfaces, each with how it must match, and whether to invert it. */
const SHOWING_RULE = [[1 << STATE.SHOWING, 0], ALL, {}, ALL, [], ALL, [], ALL, false];

/** Its own children only: a search through all descendants would never leave a spreadsheet. */
export async function showingChildren(object: Accessible, deadline: Deadline): Promise<Accessible[] | undefined> {
  const args = [SHOWING_RULE, COLLECTION_SORT_ORDER_CANONICAL, 0, false];
  const found = await object.get<Reference[]>(
    "Collection.GetMatches",
    "a(so)",
    deadline,
    "(aiia{ss}iaiiasib)uib",
    ...args,
  ).catch(refused);
  return found && object.resolveAll(found);
}

type Item = [
  self: Reference,
  application: Reference,
  parent: Reference,
  index: number,
  childCount: number,
  interfaces: string[],
  name: string,
  role: number,
  description: string,
  states: StateBits,
];

/** Most of an app's elements, from one call. The app works the answer out afresh, and it serves one read only. */
export class Census {
  private readonly facts = new Map<string, Facts>();
  private readonly families = new Map<string, Item[]>();

  private constructor(private readonly app: App, items: readonly Item[]) {
    for (const item of items) {
      const [[, path], , [, parentPath], , childCount, interfaces, name, role, description, states] = item;
      this.facts.set(path, { role, states, name, description, childCount, interfaces, parentPath });
      const family = this.families.get(parentPath);
      if (family) family.push(item);
      else this.families.set(parentPath, [item]);
    }
  }

  static async take(app: App, deadline: Deadline): Promise<Census> {
    const items = await new Accessible(app, CACHE_PATH)
      .get<Item[]>("Cache.GetItems", "a((so)(so)(so)iiassusau)", deadline).catch(refused);
    app.sizes.cached = items?.length ?? Infinity;
    return new Census(app, items ?? []);
  }

  factsOf(object: Accessible): Facts | undefined {
    return object.app === this.app ? this.facts.get(object.path) : undefined;
  }

  /** Undefined unless every one of its children is accounted for, each in its own place. */
  childrenOf(object: Accessible, childCount: number): Accessible[] | undefined {
    if (object.app !== this.app || this.app.quirks.cache !== "structure") return undefined;
    const family = this.families.get(object.path)?.filter((item) => item[3] >= 0).sort((a, b) => a[3] - b[3]);
    if (family?.length !== childCount || family.some((item, index) => item[3] !== index)) return undefined;
    return family.map(([[, path]]) => new Accessible(this.app, path));
  }
}
