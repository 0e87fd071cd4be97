import type { Deadline } from "../../deadline.ts";
import { centre, contains, type Point, type Rect } from "../../geometry.ts";
import type { Gesture } from "../../input.ts";
import { flatten, type UiNode } from "../../node.ts";
import { sessionBus } from "../dbus/mod.ts";
import { pidOf } from "../dbus_names.ts";
import type { LinuxWindow } from "../window_system.ts";
import { type Card, Trees } from "./cards.ts";
import type { ShellParts } from "./parts.ts";

export const SHELL = { destination: "org.gnome.Shell", path: "/org/gnome/Shell", interface: "org.gnome.Shell" };
/** From this release a notification has a header with its app's name and its age. */
const HEADER_SINCE = 46;
/** The most that a menu's box lies from the bottom of the top bar. */
const MENU_GAP = 24;

/** The top bar's two menus: the clock's holds the notifications, and the last one the quick settings. */
export type BarMenu = "clock" | "system";

export function click(at: Point): Gesture {
  return { kind: "click", at, button: "left", count: 1, modifiers: [] };
}

export function isShown({ states }: UiNode): boolean {
  return !states.has("hidden") && !states.has("offscreen");
}

function labelsOf(node: UiNode): string[] {
  return node.role === "button" ? [] : node.role === "statictext" ? [node.name] : node.children.flatMap(labelsOf);
}

/**
 * All that GNOME Shell draws, at one moment. Its widgets have no actions and few names, and the names are translated,
 * so its parts are told by role and place and pressed with the real pointer.
 */
export class GnomeStage implements Disposable {
  private constructor(
    readonly window: LinuxWindow,
    private readonly root: UiNode,
    private readonly trees: Trees,
    private readonly release: number,
  ) {}

  /** Undefined on any other desktop. */
  static async read(parts: ShellParts, deadline: Deadline): Promise<GnomeStage | undefined> {
    const pid = await pidOf(SHELL.destination, deadline);
    if (pid === undefined) return undefined;
    const version = await (await sessionBus.get(deadline)).getProperty<string>(SHELL, "ShellVersion", deadline);
    const trees = await Trees.read((await parts.framesOf(pid, deadline)).slice(0, 1), deadline);
    const [[window, root] = []] = trees.roots;
    return window && new GnomeStage(window, root!, trees, parseInt(version));
  }

  /** Those in the clock's menu, open or not, and a banner that is not also there. */
  cards(): Card[] {
    const isAlert = ({ role }: UiNode): boolean => role === "alert";
    // A banner lies in a bin of its own layer, and the list much deeper.
    const bannerNode = this.layers().flatMap(({ children }) => children).flatMap(({ children }) => children).find(
      isAlert,
    );
    const cards = flatten(this.root).filter((node) => isAlert(node) && node !== bannerNode).map((node) =>
      this.cardOf(node)
    );
    if (!bannerNode || !isShown(bannerNode)) return cards;
    const { title, body, buttons, closeButton } = this.cardOf(bannerNode);
    const twin = cards.find((card) => card.title === title && card.body === body);
    if (!twin) return [this.cardOf(bannerNode), ...cards];
    Object.assign(twin, { banner: bannerNode, buttons, closeButton });
    return cards;
  }

  /** The middle of a node, if it is on screen and nothing around it has scrolled it away. */
  async aimAt(node: UiNode, deadline: Deadline): Promise<Point | undefined> {
    if (!isShown(node)) return undefined;
    const line = flatten(this.root).filter((each) => flatten(each).includes(node));
    const boxes = await this.boundsOf(line, deadline);
    const point = boxes.at(-1) && centre(boxes.at(-1)!);
    return point && boxes.every((box) => !box || box.width * box.height === 0 || contains(box, point))
      ? point
      : undefined;
  }

  /** Where to click to open the menu, and whether it is open. Undefined while the top bar is hidden. */
  async menu(which: BarMenu, deadline: Deadline): Promise<{ at: Point; open: boolean } | undefined> {
    const layers = this.layers().filter(isShown);
    const isMenu = (node: UiNode): boolean => node.role === "menu" && isShown(node);
    const bar = layers.find((layer) => flatten(layer).some(isMenu));
    if (!bar) return undefined;
    const [barBox, ...boxes] = await this.boundsOf([bar, ...flatten(bar).filter(isMenu)], deadline);
    if (!barBox) return undefined;
    const offCentre = (box: Rect): number => Math.abs(centre(box).x - centre(barBox).x);
    const menus = boxes.filter((box) => box !== undefined).filter(({ width }) => width > 0);
    const opener = which === "system" ? menus.at(-1) : menus.sort((a, b) => offCentre(a) - offCentre(b))[0];
    if (!opener) return undefined;
    const at = centre(opener);
    // The system menu hangs in a layer that has no size of its own.
    const sizes = await this.boundsOf(layers, deadline);
    const hung = layers.filter((_, index) => sizes[index]?.width === 0).flatMap(({ children }) =>
      children.filter(isShown)
    );
    const open = [...sizes, ...await this.boundsOf(hung, deadline)].some((box) =>
      box && box.width < barBox.width && Math.abs(box.y - opener.y - opener.height) <= MENU_GAP &&
      at.x >= box.x && at.x <= box.x + box.width
    );
    return { at, open };
  }

  [Symbol.dispose](): void {
    this.trees[Symbol.dispose]();
  }

  /** The top bar, each menu, the overview: the children of the one group that holds them all. */
  private layers(): UiNode[] {
    const [group] = [...this.root.children].sort((a, b) => b.children.length - a.children.length);
    return group?.children ?? [];
  }

  private async boundsOf(nodes: UiNode[], deadline: Deadline): Promise<(Rect | undefined)[]> {
    await this.window.provider.fill(this.window, nodes, ["bounds"], deadline);
    return nodes.map(({ bounds }) => bounds?.space === "screen" ? bounds : undefined);
  }

  private cardOf(node: UiNode): Card {
    const labels = labelsOf(node);
    const headed = this.release >= HEADER_SINCE;
    const buttons = flatten(node).filter(({ role }) => role === "button");
    const unnamed = buttons.filter(({ name }) => !name);
    return {
      window: this.window,
      node,
      appName: headed ? labels[0] : undefined,
      title: labels[headed ? 2 : 0] ?? "",
      body: labels.length > (headed ? 3 : 1) ? labels.at(-1)! : "",
      buttons: buttons.filter(({ name }) => name),
      // A header has the button that expands the card before the one that closes it.
      closeButton: unnamed[headed ? 1 : 0],
    };
  }
}
