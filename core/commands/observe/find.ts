import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import type { UiNode } from "../../../platform/node.ts";
import { type Role, type State, STATES } from "../../../platform/roles.ts";
import { flag, optionalText, scopeArgs, surfaceArg, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { type ArgsOf, defineCommand } from "../../command.ts";
import { resolveElement } from "../../element.ts";
import { newSnapshot } from "../../refs/snapshots.ts";
import { quote, renderFields } from "../../render.ts";
import { observeSurface } from "../../surfaces.ts";
import { type Bounds, boundsOf } from "../../tree/outline.ts";
import { deservesRef, isInteractive, normalize, parseRole, statesOf } from "../../tree/query.ts";
import { observe, type View } from "../../tree/view.ts";

const DEFAULT_LIMIT = 50;

const findArgs = {
  ...scopeArgs,
  role: optionalText("Such as button or textfield"),
  name: optionalText("Part of the name"),
  value: optionalText("Part of the value"),
  text: optionalText("Text in it or in anything under it"),
  description: optionalText("Part of the description"),
  native_id: optionalText("The app's own id for it"),
  exact: flag("Match whole texts"),
  states: z.array(z.string()).optional().describe("STATE or STATE=false"),
  root: optionalText("Search only under this ref"),
  surface: surfaceArg.optional().describe("The layer to search"),
  count: flag("Only count"),
  first: flag("Only the first match"),
  last: flag("Only the last match"),
  nth: z.int().min(0).optional().describe("Only this match, from 0"),
  limit: z.int().min(0).optional().describe("At most this many (50; 0 is all)"),
  ...timeoutArg(5000),
};

type FindArgs = ArgsOf<typeof findArgs>;

export interface FoundElement {
  ref_id: string | null;
  role: Role;
  name?: string;
  value: string | null;
  states: State[];
  interactive: boolean;
  path: string[];
  bounds?: Bounds;
}

export interface FindData {
  matches?: FoundElement[];
  total_matches?: number;
  truncated?: boolean;
  match?: FoundElement | null;
  count?: number;
  snapshot_id?: string;
  roles_present?: Role[];
  /** Where it looked, when it found nothing. */
  window?: { id: string; title: string };
}

function parseState(text: string): (node: UiNode) => boolean {
  const [, word, truth = "true"] = /^([a-z]+)(?:=(true|false|1|0))?$/.exec(text.trim().toLowerCase()) ?? [];
  const state = STATES.find((name) => name === word);
  if (!state) {
    throw invalidArgs(`Unknown state ${JSON.stringify(text)}`, { suggestion: `Use one of: ${STATES.join(", ")}` });
  }
  return ({ states }) => states.has(state) === (truth === "true" || truth === "1");
}

/** Filters from cheapest to dearest, so that details are fetched for as few nodes as can be. */
async function matching(view: View, args: FindArgs, cheap: ((node: UiNode) => boolean)[]): Promise<UiNode[]> {
  const has = (wanted: string): (text: string | undefined) => boolean => {
    const needle = normalize(wanted);
    return (text) => text !== undefined && (args.exact ? normalize(text) === needle : normalize(text).includes(needle));
  };
  let nodes = view.nodes.filter((node) => cheap.every((test) => test(node)));
  if (args.name !== undefined) {
    const test = has(args.name);
    nodes = nodes.filter((node) => test(view.nameOf(node)));
  }
  for (const detail of ["value", "description"] as const) {
    if (args[detail] === undefined) continue;
    const test = has(args[detail]);
    await view.fill(nodes, [detail]);
    nodes = nodes.filter((node) => test(node[detail]));
  }
  if (args.native_id !== undefined) {
    await view.fill(nodes, ["nativeId"]);
    nodes = nodes.filter(({ nativeId }) => nativeId?.value === args.native_id);
  }
  if (args.text === undefined) return nodes;
  const test = has(args.text);
  await view.fillText();
  const holders = new Set<UiNode>();
  for (const node of view.nodes.filter(({ name, value, description }) => [name, value, description].some(test))) {
    for (let up: UiNode | undefined = node; up && !holders.has(up); up = view.parentOf(up)) holders.add(up);
  }
  return nodes.filter((node) => holders.has(node));
}

export async function describeMatches(
  call: Call,
  view: View,
  nodes: UiNode[],
): Promise<{ found: FoundElement[]; id?: string }> {
  await Promise.all([view.fill(nodes.filter((node) => !isInteractive(node)), ["actions"]), view.fillValues()]);
  const referred = nodes.filter(deservesRef);
  await view.fill(nodes.filter((node) => !deservesRef(node)), ["bounds"]);
  const snapshot = referred.length > 0 ? newSnapshot(call, view.window) : undefined;
  const numbers = snapshot?.add(view, referred);
  snapshot?.imprint(view);
  const found = nodes.map((node): FoundElement => ({
    ref_id: numbers?.has(node) ? snapshot!.ref(numbers.get(node)!) : null,
    role: node.role,
    name: view.nameOf(node) || undefined,
    value: node.value || null,
    states: statesOf(node),
    interactive: deservesRef(node),
    path: view.ancestorsOf(node).reverse().map(({ role, name }) => name ? `${role}:${name}` : role),
    bounds: deservesRef(node) ? undefined : boundsOf(node.bounds),
  }));
  return { found, id: snapshot?.id };
}

async function viewFor(call: Call, args: FindArgs): Promise<View> {
  if (args.root === undefined) {
    return await observeSurface(call, { ...args, surface: args.surface ?? "window" }, call.deadline);
  }
  const { window, node } = await resolveElement(call, args.root, args);
  return await observe(call, window, { root: node.handle, extent: "all" });
}

function foundLine({ ref_id: ref, role, name, value, states }: FoundElement): string {
  return [ref, role, name && quote(name), value && `= ${quote(value.slice(0, 300))}`, ...states].filter(Boolean).join(
    " ",
  );
}

export const find = defineCommand({
  name: "find",
  summary: "Search a window, off-screen parts included",
  capability: "read",
  args: findArgs,
  flags: { states: "state" },
  conflicts: [["count", "first", "last", "nth", "limit"], ["root", "surface"]],
  text({ matches, match, snapshot_id: _, ...rest }: FindData) {
    const lines = (matches ?? (match ? [match] : [])).map(foundLine);
    return [...lines, match === null && "No match", renderFields(rest)].filter(Boolean).join("\n");
  },
  async run(call, args): Promise<FindData> {
    const role = args.role === undefined ? undefined : parseRole(args.role);
    const cheap = [(node: UiNode) => !role || node.role === role, ...(args.states ?? []).map(parseState)];
    const view = call.own(await viewFor(call, args));
    const nodes = await matching(view, args, cheap);
    view.requireComplete();
    const roles = role && nodes.length === 0 ? [...new Set(view.nodes.map((node) => node.role))].sort() : undefined;
    const window = nodes.length === 0 ? { id: view.window.id, title: view.window.title } : undefined;
    if (args.count) return { count: nodes.length, roles_present: roles, window };

    const index = args.first ? 0 : args.last ? Math.max(0, nodes.length - 1) : args.nth;
    const limit = (args.limit ?? DEFAULT_LIMIT) || Infinity;
    const { found, id } = await describeMatches(
      call,
      view,
      index === undefined ? nodes.slice(0, limit) : nodes.slice(index, index + 1),
    );
    view.requireComplete();
    const result = index === undefined
      ? { matches: found, total_matches: nodes.length, truncated: nodes.length > found.length }
      : { match: found[0] ?? null };
    return { ...result, snapshot_id: id, roles_present: roles, window };
  },
});
