/** Checks that the contenders were timed on the same content. */
import type { PeerNode } from "./peers.ts";

const CONTROL = /button|check.?box|radio|link|menu.?item|page.tab$|^tab$|slider|combo.?box/;
const LABEL = /^(label|static|heading)$/;
const CLIPS = /frame|window|scroll.pane|viewport|document/;

type Box = NonNullable<PeerNode["box"]>;

function nodesOf(node: PeerNode): PeerNode[] {
  return [node, ...(node.children ?? []).flatMap(nodesOf)];
}

/** GTK 4 says some names twice, keeps their mnemonic marks, and gives its class name to a control that has none. */
function plainName({ name = "" }: PeerNode): string {
  const words = name.replaceAll("_", "").replace(/\s+/g, " ").trim().replace(/^(.+) \1$/, "$1");
  return /^(Gtk|Adw)[A-Z]\w+$/.test(words) ? "" : words;
}

function namesOf(nodes: PeerNode[]): string[] {
  return [...new Set(nodes.map(plainName))].filter(Boolean);
}

/** The distinct names of a tree's buttons, links, menu items and the like. */
export function controlNames(tree: PeerNode): string[] {
  // LibreOffice has an undrawn copy of its menu bar, which also holds the commands that it hides from people.
  const copies = nodesOf(tree).filter(({ role }) => /^menu.bar$/.test(role))
    .filter(({ box }, index) => box ? box[3] === 0 : index > 0);
  const undrawn = new Set(copies.flatMap(nodesOf));
  return namesOf(nodesOf(tree).filter((node) => CONTROL.test(node.role) && !undrawn.has(node)));
}

export function missingFromTree(names: string[], tree: PeerNode, view: string): string[] {
  // cua-driver labels an unnamed control with its description, its value, the text beside it or advice of its own.
  const described = nodesOf(tree).flatMap((node) => [node, { ...node, name: node.description }]);
  const present = new Set(namesOf(described));
  return names.filter((name) => !present.has(name) && !/^([\d.]+$|off-screen: )/.test(name))
    .filter((name) => !view.includes(`] incrementor ${JSON.stringify(name)}`));
}

function overlap([ax, ay, aw, ah]: Box, [bx, by, bw, bh]: Box): Box | undefined {
  const [x, y] = [Math.max(ax, bx), Math.max(ay, by)];
  const [width, height] = [Math.min(ax + aw, bx + bw) - x, Math.min(ay + ah, by + bh) - y];
  return width > 1 && height > 1 ? [x, y, width, height] : undefined;
}

/** The names of the controls and labels that the C walk finds on screen, by their states and bounds. */
export function visibleNames(app: PeerNode, trustShowing: boolean): string[] {
  const shown = (node: PeerNode, clip: Box): PeerNode[] => {
    if (!node.visible || (trustShowing && !node.showing)) return [];
    const area = node.box && overlap(node.box, clip);
    if (node.box && !area && !trustShowing) return [];
    const inside = area && CLIPS.test(node.role) ? area : clip;
    const below = (node.children ?? []).flatMap((child) => shown(child, inside));
    return area && (CONTROL.test(node.role) || LABEL.test(node.role)) ? [node, ...below] : below;
  };
  return namesOf((app.children ?? []).flatMap((window) => shown(window, [-1e6, -1e6, 2e6, 2e6])));
}

/** A view quotes app text as JSON does, may shorten a long name, and shows a slider's "50.0" as its value "50". */
export function missingFromView(names: string[], view: string): string[] {
  const text = view.replaceAll("_", "").replace(/(\s|\\[nt])+/g, " ");
  return names.filter((name) =>
    !text.includes(JSON.stringify(name.replace(/^(\d+)\.0$/, "$1").slice(0, 40)).slice(1, -1))
  );
}
