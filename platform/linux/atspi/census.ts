import type { Deadline } from "../../deadline.ts";
import type { Properties } from "../dbus/mod.ts";
import { Accessible, implementsInterface, refused } from "./accessible.ts";
import type { App } from "./app.ts";
import { CACHE_PATH, type Reference, type StateBits } from "./bindings/constants.ts";
import { type Facts, matchRule, type Particulars, particularsOf, RULE } from "./facts.ts";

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

const TREE_PROPERTIES = ["Name", "Description", "AccessibleId", "ChildCount", "Parent", "Text.CharacterCount"];

/** Many elements, from one call. The app works the answer out afresh, and it serves one read only. */
export class Census {
  /** How many elements it has spared a call. */
  hits = 0;
  private readonly facts = new Map<string, Facts | Particulars>();
  /** Children's paths by their parent's, each at its index. */
  private readonly families = new Map<string | undefined, string[]>();

  private constructor(private readonly app: App, readonly hasStates: boolean) {}

  /** What is in the app's cache: all its windows, but only the elements that the toolkit has announced. */
  static async ofApp(app: App, deadline: Deadline): Promise<Census> {
    const items = await new Accessible(app, CACHE_PATH)
      .get<Item[]>("Cache.GetItems", "a((so)(so)(so)iiassusau)", deadline).catch(refused);
    app.census.size = items?.length ?? Infinity;
    const census = new Census(app, true);
    for (const item of items ?? []) {
      const [[, path], , [, parentPath], index, childCount, interfaces, name, role, description, states] = item;
      const characters = implementsInterface(interfaces, "Text") ? undefined : 0;
      census.facts.set(path, { role, states, name, description, childCount, interfaces, parentPath, characters });
      if (index < 0 || app.quirks.cache !== "structure") continue;
      const family = census.familyOf(parentPath);
      // Where two claim one place, neither is believed.
      family[index] = index in family ? "" : path;
    }
    return census;
  }

  /** An element and all under it, without roles and states. atk-bridge stays out of what manages its descendants. */
  static async ofBranch(root: Accessible, deadline: Deadline): Promise<Census> {
    const items = await root.get<[Reference, Properties][]>(
      "Collection.GetTree",
      "a((so)a{sv})",
      deadline,
      `${RULE}as`,
      matchRule([]),
      TREE_PROPERTIES,
    ).catch(refused);
    const census = new Census(root.app, false);
    for (const [[busName, path], properties] of items ?? []) {
      if (busName !== root.app.busName) continue;
      const particulars = particularsOf(properties);
      particulars.characters = properties.get("Text.CharacterCount")?.value as number | undefined ?? 0;
      census.facts.set(path, particulars);
      census.familyOf(particulars.parentPath).push(path);
    }
    return census;
  }

  factsOf(object: Accessible): Facts | Particulars | undefined {
    const facts = object.app === this.app ? this.facts.get(object.path) : undefined;
    if (facts) this.hits++;
    return facts;
  }

  /** Undefined unless every one of its children is accounted for, each in its own place. */
  childrenOf(object: Accessible, childCount: number): Accessible[] | undefined {
    const family = object.app === this.app ? this.families.get(object.path) : undefined;
    if (family?.length !== childCount || family.filter(Boolean).length !== childCount) return undefined;
    return family.map((path) => new Accessible(this.app, path));
  }

  private familyOf(parentPath: string | undefined): string[] {
    if (!this.families.has(parentPath)) this.families.set(parentPath, []);
    return this.families.get(parentPath)!;
  }
}
