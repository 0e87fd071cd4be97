import type { Deadline } from "../../deadline.ts";
import { ignoring } from "../../errors.ts";
import { flatten, releaseTree, type UiNode } from "../../node.ts";
import type { LinuxWindow } from "../window_system.ts";

const MAX_NODES = 5000;

/** A notification as its server draws it. */
export interface Card {
  window: LinuxWindow;
  node: UiNode;
  title: string;
  body: string;
  buttons: UiNode[];
  closeButton?: UiNode;
  appName?: string;
  /** A second drawing of it, which is on screen while `node` is put away in a list. */
  banner?: UiNode;
}

/** Trees that are read for one purpose, and released together. */
export class Trees implements Disposable {
  readonly roots = new Map<LinuxWindow, UiNode>();

  static async read(windows: readonly LinuxWindow[], deadline: Deadline): Promise<Trees> {
    const trees = new Trees();
    await Promise.all(
      windows.filter(({ accessible }) => accessible).map(async (window) => {
        const read = await window.provider.read(window, { extent: "all", maxNodes: MAX_NODES }, deadline)
          .catch(ignoring("WINDOW_NOT_FOUND", "STALE_REF"));
        if (read) trees.roots.set(window, read.root);
      }),
    );
    return trees;
  }

  [Symbol.dispose](): void {
    this.roots.forEach(releaseTree);
  }
}

function textsOutsideButtons(node: UiNode): string[] {
  if (node.role === "button" || node.states.has("hidden")) return [];
  return node.role === "statictext" ? [node.name] : node.children.flatMap(textsOutsideButtons);
}

/** A server with one window for each notification: its first label is the title. */
export function windowCard(window: LinuxWindow, root: UiNode): Card | undefined {
  if (window.toplevel ? window.toplevel.kind !== "notification" : window.title !== "") return undefined;
  const [title, ...body] = textsOutsideButtons(root).filter(Boolean);
  const buttons = flatten(root).filter(({ role, name }) => role === "button" && name);
  return title === undefined ? undefined : { window, node: root, title, body: body.join("\n"), buttons };
}
