import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import { flag, optionalText, scopeArgs, surfaceArg, timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineCommand } from "../../command.ts";
import { resolveElement } from "../../element.ts";
import { newSnapshot, type Snapshot } from "../../refs/snapshots.ts";
import { quote } from "../../render.ts";
import { observeSurface } from "../../surfaces.ts";
import { cutAtDepth, outlineText, printedBranches, printOutline, type SnapshotNode } from "../../tree/outline.ts";
import { isInteractive } from "../../tree/query.ts";
import { observe, type View } from "../../tree/view.ts";

const SKELETON_DEPTH = 3;

export interface TreeArgs {
  interactive_only?: boolean;
  compact?: boolean;
  skeleton?: boolean;
  include_bounds?: boolean;
  max_depth: number;
  force_electron_a11y?: boolean;
}

export const DEFAULT_TREE: TreeArgs = { max_depth: 10 };

export interface SnapshotData {
  app: string;
  window?: { id: string; title: string };
  snapshot_id: string;
  ref_count: number;
  complete: boolean;
  truncated?: true;
  nodes_observed?: number;
  /** Why the tree is emptier than the window. */
  hint?: string;
  suggestion?: string;
  tree: SnapshotNode;
}

/** Prints a view as a tree. Its refs go into a new snapshot, or are added to `existing`. */
export async function snapshotData(call: Call, view: View, args: TreeArgs, existing?: Snapshot): Promise<SnapshotData> {
  const skeleton = args.skeleton === true && !existing;
  const interactiveOnly = args.interactive_only === true;
  const maxDepth = skeleton ? Math.min(args.max_depth, SKELETON_DEPTH) : args.max_depth;
  const containers = view.nodes.filter((node) => !isInteractive(node));
  await Promise.all([
    view.fill(containers, ["actions"]),
    view.fillValues(),
    skeleton && view.fill(containers.filter(({ name, children }) => !name && children.length > 0), ["bounds"]),
  ]);
  const root = cutAtDepth(view.root, { maxDepth, interactiveOnly, skeleton });
  const printed = printedBranches(root, interactiveOnly);
  const details = ["actions", "description", "nativeId", ...args.include_bounds ? ["bounds" as const] : []] as const;
  const nodes = printed.map(({ node }) => node);
  await Promise.all([view.fill(nodes, details), view.fill(nodes.filter(({ role }) => role === "textfield"), ["hint"])]);
  if (existing) view.requireComplete();
  // The root keeps its ref, though a drill ref has no action to earn it one.
  root.hasRef ||= existing !== undefined;

  const { window, complete } = view;
  const snapshot = existing ?? newSnapshot(call, window);
  const referred = printed.filter(({ hasRef }) => hasRef).map(({ node }) => node);
  const numbers = existing ? snapshot.replaceBelow(view, referred) : snapshot.add(view, referred);
  if (!existing) snapshot.imprint(view);
  const advice = args.force_electron_a11y ? undefined : view.advice;
  return {
    app: window.appName,
    window: window.kind === "menubar" ? undefined : { id: window.id, title: window.title },
    snapshot_id: snapshot.id,
    ref_count: snapshot.entries.size,
    complete,
    ...!complete && { truncated: true, nodes_observed: view.nodes.length },
    hint: advice?.message,
    suggestion: advice?.suggestion,
    tree: printOutline(root, {
      printed: new Set(printed),
      compact: args.compact === true,
      includeBounds: args.include_bounds === true,
      refOf: (node) => snapshot.ref(numbers.get(node)!),
    }),
  };
}

export const snapshot = defineCommand({
  name: "snapshot",
  summary: "Read a window's whole tree, with refs",
  capability: "read",
  waits: true,
  args: {
    ...scopeArgs,
    interactive_only: flag("Only elements with refs, and their ancestors"),
    compact: flag("Leave out empty wrappers"),
    skeleton: flag("Three levels, with refs to drill into"),
    include_bounds: flag("Add each element's bounds"),
    max_depth: z.int().min(0).max(50).default(10).describe("Levels to read; bare wrappers cost none"),
    root: optionalText("Read only what is under this ref"),
    surface: surfaceArg.default("window").describe("The layer to read"),
    force_electron_a11y: flag("Give no advice on an empty tree"),
    ...timeoutArg(3000),
  },
  shortFlags: { interactive_only: "i" },
  text: ({ app, window, snapshot_id: id, complete, hint, suggestion, tree }: SnapshotData) =>
    [
      `${quote(window?.title ?? "")} (${quote(app).slice(1, -1)}) · refs are @${id}:e<N>${
        complete ? "" : " · partial"
      }`,
      hint && `${hint} Try: ${suggestion}`,
      outlineText(tree),
    ].filter(Boolean).join("\n"),
  async run(call, args): Promise<SnapshotData> {
    if (args.root === undefined) {
      return await snapshotData(call, call.own(await observeSurface(call, args, call.deadline)), args);
    }
    if (args.surface !== "window") throw invalidArgs("--root cannot be used with --surface");
    const { window, node, snapshot } = await resolveElement(call, args.root, args);
    const view = call.own(await observe(call, window, { root: node.handle, extent: "all" }));
    return await snapshotData(call, view, args, snapshot ?? newSnapshot(call, window));
  },
});
