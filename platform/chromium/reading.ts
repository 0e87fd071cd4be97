import type { Deadline } from "../deadline.ts";
import { hasCode } from "../errors.ts";
import { type Frame, type Rect, toScreen } from "../geometry.ts";
import type { UiNode } from "../node.ts";
import type { ReadOptions, TreeProvider } from "../tree.ts";
import { whenGone } from "./failures.ts";
import type { Box, PageNode } from "./injected/types.ts";
import type { PageHandle } from "./tab.ts";
import type { World } from "./world.ts";

/** Where a frame's viewport lies in the tab's, and what of it is in view, in its own pixels. */
interface FramePlace {
  x: number;
  y: number;
  clip?: Box;
}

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
    const seen: FramePlace = root === undefined ? { clip: read.root.box, ...place } : place;
    const convert = (source: PageNode): UiNode => {
      const node = this.#node(world, source, place);
      if (source.children) node.children = source.children.map(convert);
      if (source.frame && extent !== "node" && source.frame[2] > 1 && source.frame[3] > 1) {
        frames.push(this.#fillFrame(node, world, source.id, placeWithin(seen, source.frame)));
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

  #node(world: World, source: PageNode, { x, y }: FramePlace): UiNode {
    const { id, role, name, box: [left, top, width, height] } = source;
    const handle: PageHandle = { provider: this.provider, key: `${world.token}:${id}`, element: { world, id } };
    const bounds: Rect<"window"> = { space: "window", x: x + left, y: y + top, width, height };
    return {
      handle,
      role,
      name,
      states: new Set(source.states),
      children: [],
      actions: source.actions ?? [],
      bounds: this.viewport ? toScreen(bounds, this.viewport) : bounds,
      value: source.value,
      description: source.description,
      hint: source.hint,
      url: source.url,
      nativeId: source.domId === undefined ? undefined : { kind: "ax_dom_identifier", value: source.domId },
      omitted: source.omitted,
      cut: source.cut,
    };
  }
}

function placeWithin({ x, y, clip }: FramePlace, [left, top]: Box): FramePlace {
  const place = { x: x + left, y: y + top };
  return clip ? { ...place, clip: [clip[0] - left, clip[1] - top, clip[2], clip[3]] } : place;
}
