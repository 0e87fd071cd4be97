import type { Deadline } from "../deadline.ts";
import { hasCode } from "../errors.ts";
import { type Frame, type Rect, toScreen } from "../geometry.ts";
import type { UiNode } from "../node.ts";
import type { ReadOptions, TreeProvider } from "../tree.ts";
import { whenGone } from "./failures.ts";
import type { Box, PackedNode } from "./injected/types.ts";
import type { PageHandle } from "./tab.ts";
import type { World } from "./world.ts";

/** Where a frame's viewport lies in the tab's, and what of it is in view, in its own pixels. */
interface FramePlace {
  x: number;
  y: number;
  clip?: Box;
}

/** Nodes of one kind share these, since a set for each would be much of what a tree takes. */
type Shared = Pick<UiNode, "role" | "states" | "actions">;

/** Each probe is two calls, and a page may have thousands of custom elements. Later reads go on with the rest. */
const MAX_PROBES = 64;

/** One read of a tab: a single call to each frame, whose answers are joined into one tree. */
export class Reading {
  complete = true;
  #room: number;

  constructor(
    private readonly provider: TreeProvider,
    private readonly options: ReadOptions,
    private readonly viewport: Frame<"window"> | undefined,
    private readonly deadline: Deadline,
  ) {
    this.#room = options.maxNodes;
  }

  /** The subtree of an element, or with no id the whole document. */
  async from(world: World, id?: number): Promise<UiNode> {
    return await this.#frame(world, id, await this.#placeOf(world));
  }

  async #placeOf({ owner }: World): Promise<FramePlace> {
    if (!owner) return { x: 0, y: 0 };
    const [outer, box, { width, height }] = await Promise.all([
      this.#placeOf(owner.world),
      owner.world.call(this.deadline, "frameBox", owner.id),
      owner.world.call(this.deadline, "viewport"),
    ]);
    return placeWithin({ clip: [0, 0, width, height], ...outer }, box);
  }

  async #frame(world: World, root: number | undefined, place: FramePlace): Promise<UiNode> {
    const { deadline, options: { extent } } = this;
    const budgetMs = Math.min(deadline.remainingMs * 0.6, 60_000);
    const read = await world.call(deadline, "read", { root, extent, maxNodes: this.#room, budgetMs, clip: place.clip });
    const probes = read.sealed.slice(0, MAX_PROBES).map((id) => world.unseal(id, deadline).catch(whenGone(false)));
    if ((await Promise.all(probes)).includes(true)) return this.#frame(world, root, place);
    this.#room -= read.count;
    this.complete &&= read.complete;

    const frames: Promise<void>[] = [];
    const [, , , left, top, width, height] = read.root;
    const seen: FramePlace = root === undefined ? { clip: [left, top, width, height], ...place } : place;
    const kinds = read.kinds.map((kind): Shared => ({ ...kind, states: new Set(kind.states) }));
    const convert = (source: PackedNode): UiNode => {
      const [id, kind, , , , , , children, extras] = source;
      const node = this.#node(world, source, kinds[kind]!, place, children.map(convert));
      if (extras?.frame && extent !== "node" && extras.frame[2] > 1 && extras.frame[3] > 1) {
        frames.push(this.#fillFrame(node, world, id, placeWithin(seen, extras.frame)));
      }
      return node;
    };
    const tree = convert(read.root);
    await Promise.all(frames);
    return tree;
  }

  /** A frame that is hung or in the middle of loading costs the read that frame alone. */
  async #fillFrame(node: UiNode, outer: World, id: number, place: FramePlace): Promise<void> {
    const deadline = this.deadline.within(this.deadline.remainingMs * 0.8);
    try {
      const inner = await outer.inner(id, deadline);
      if (inner) node.children = [await deadline.race(this.#frame(inner, undefined, place), "reading a frame")];
    } catch (thrown) {
      if (!hasCode(thrown, "TIMEOUT")) return whenGone(undefined)(thrown);
      node.cut = true;
      this.complete = false;
    }
  }

  #node(world: World, source: PackedNode, shared: Shared, { x, y }: FramePlace, children: UiNode[]): UiNode {
    const [id, , name, left, top, width, height, , extras] = source;
    const handle: PageHandle = { provider: this.provider, key: `${world.token}:${id}`, element: { world, id } };
    const bounds: Rect<"window"> = { space: "window", x: x + left, y: y + top, width, height };
    return {
      handle,
      role: shared.role,
      name,
      states: shared.states,
      children,
      actions: shared.actions,
      bounds: this.viewport ? toScreen(bounds, this.viewport) : bounds,
      value: extras?.value,
      description: extras?.description,
      hint: extras?.hint,
      url: extras?.url,
      nativeId: extras?.domId === undefined ? undefined : { kind: "ax_dom_identifier", value: extras.domId },
      omitted: extras?.omitted,
      cut: extras?.cut,
    };
  }
}

function placeWithin({ x, y, clip }: FramePlace, [left, top]: Box): FramePlace {
  const place = { x: x + left, y: y + top };
  return clip ? { ...place, clip: [clip[0] - left, clip[1] - top, clip[2], clip[3]] } : place;
}
