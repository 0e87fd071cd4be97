import { z } from "zod";
import type { OverlayScene, Sprite } from "../../../platform/display.ts";
import { centre, type Point } from "../../../platform/geometry.ts";
import type { Change } from "../../actions/change.ts";
import type { Call } from "../../call.ts";
import type { Engine, Service } from "../../engine.ts";
import { readSprite } from "../../pictures/sprite.ts";
import { RecentMap } from "../../recent_map.ts";
import { Sessions } from "../../sessions/sessions.ts";

/** How long each part stays after the agent's last change. */
const RIPPLE_MS = 400;
const HIGHLIGHT_MS = 2000;
const CURSOR_MS = 30_000;
const MAX_LABEL_LENGTH = 80;
const MAX_SPRITES = 16;

const colour = z.string().regex(/^#[0-9a-f]{6}$/i, "must be a colour such as #4299FF");

export const twoNumbers = z.string().regex(/^\d+(\.\d+)?,\d+(\.\d+)?$/, "must be two numbers, as in 4,12").optional();

/** What `cursor-overlay enable` saves in the session. */
export const overlaySettings = z.object({
  label: z.string().max(256).optional().describe("Shown beside the cursor; the agent's name by default"),
  max_words: z.int().min(1).max(12).default(6).describe("Of the label"),
  accent: colour.default("#4299FF").describe("Of the label, the ripple and the highlight"),
  fill: colour.optional().describe("Of the cursor (white)"),
  rim: colour.default("#111318").describe("Of the cursor's edge"),
  size: z.number().min(0.5).max(4).default(1).describe("Of the cursor"),
  image: z.string().optional().describe("A PNG file of up to 128 by 128 pixels, in place of the arrow"),
  hotspot: twoNumbers.describe("The pixel of that image that points, as x,y (0,0)"),
  pointer_image: z.string().optional().describe("A PNG file that is shown for clicks"),
  pointer_hotspot: twoNumbers.describe("The pixel of that image that points, as x,y (0,0)"),
  no_ripple: z.boolean().optional().describe("Show no ring on a click"),
  no_highlight: z.boolean().optional().describe("Show no frame round the window in use"),
});

type Settings = z.output<typeof overlaySettings>;
type Where = Pick<Change, "window" | "element" | "point" | "effect">;

interface Shown {
  session: string | undefined;
  cursor: Point | undefined;
  timers: ReturnType<typeof setTimeout>[];
}

/** Shows the person where each agent is at work: a frame round its window, and its cursor if that is enabled. */
export class Presence implements Service {
  private readonly shown = new Map<string, Shown>();
  private readonly sprites = new RecentMap<string, Sprite>(MAX_SPRITES);

  constructor(private readonly engine: Engine) {}

  async onChange(call: Call, where: Where): Promise<void> {
    if (!this.engine.platform.display.overlay) return;
    const saved = this.engine.service(Sessions).current(call)?.cursor_overlay;
    if (!saved && (this.engine.unattended || call.origin.env.AGENT_DESKTOP_HIGHLIGHT === "0")) return;
    const settings = overlaySettings.parse(saved ?? {});
    const { window, effect } = where;
    // Only input is framed: a window that is being moved or closed would leave its frame behind.
    const framed = effect && !settings.no_highlight && window?.visible !== false && !window?.minimized;
    const cursor = saved && (await pointOf(where) ?? this.shown.get(call.agentKey)?.cursor);
    const ripple = effect?.kind === "click" && !settings.no_ripple;
    const highlight = framed ? window?.bounds : undefined;
    const sprite = await this.spriteOf(settings, effect?.kind === "click");
    await this.show(call, settings, { highlight, cursor, sprite, ripple }, cursor ? CURSOR_MS : HIGHLIGHT_MS);
  }

  /** Reads the cursor's pictures afresh, and throws if one will not do. */
  async load({ image, hotspot, pointer_image: pointer, pointer_hotspot: tip }: Settings): Promise<void> {
    for (const [path, point] of [[image, hotspot], [pointer, tip]]) {
      if (path !== undefined) this.sprites.set(`${point} ${path}`, await readSprite(path, point));
    }
  }

  /** Shows for a moment the cursor of a session that has just enabled it. False where nothing can be drawn. */
  async introduce(call: Call, saved: Record<string, unknown>): Promise<boolean> {
    const [primary] = await call.platform.display.monitors(call.deadline).catch(() => []);
    const cursor = this.shown.get(call.agentKey)?.cursor ?? (primary && centre(primary.bounds));
    const settings = overlaySettings.parse(saved);
    const sprite = await this.spriteOf(settings, false);
    return cursor !== undefined && await this.show(call, settings, { cursor, sprite }, HIGHLIGHT_MS);
  }

  async onSessionEnd(session: string): Promise<void> {
    await Promise.all(
      [...this.shown].filter(([, each]) => each.session === session).map(([agent]) => this.hide(agent)),
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.shown.keys()].map((agent) => this.hide(agent)));
  }

  /** A file that has gone since the last daemon read it leaves the arrow. */
  private async spriteOf(settings: Settings, clicking: boolean): Promise<Sprite | undefined> {
    const { image, hotspot, pointer_image: pointer, pointer_hotspot: tip } = settings;
    const key = clicking && pointer ? `${tip} ${pointer}` : `${hotspot} ${image}`;
    if (!this.sprites.get(key)) await this.load(settings).catch(() => {});
    return this.sprites.get(key);
  }

  private async show(
    call: Call,
    settings: Settings,
    parts: Omit<OverlayScene, "style" | "label">,
    forMs: number,
  ): Promise<boolean> {
    const { agentKey: agent, globals: { session } } = call;
    const { accent, fill = "#FFFFFF", rim, size } = settings;
    const { cursor, highlight } = parts;
    if (!cursor && !highlight) return await this.hide(agent);
    const scene = { style: { accent, fill, rim, size }, label: labelOf(call, settings), ...parts };
    const after = (ms: number, next: OverlayScene): Shown["timers"][number] =>
      setTimeout(() => this.draw(agent, next), ms);
    this.shown.get(agent)?.timers.forEach(clearTimeout);
    const timers = [
      ...forMs > HIGHLIGHT_MS
        ? [
          after(RIPPLE_MS, { ...scene, ripple: false }),
          after(HIGHLIGHT_MS, { ...scene, ripple: false, highlight: undefined }),
        ]
        : [],
      setTimeout(() => this.hide(agent), forMs),
    ];
    this.shown.set(agent, { session, cursor, timers });
    return await this.draw(agent, scene);
  }

  private async hide(agent: string): Promise<false> {
    this.shown.get(agent)?.timers.forEach(clearTimeout);
    if (this.shown.delete(agent)) await this.draw(agent, undefined);
    return false;
  }

  private async draw(agent: string, scene: OverlayScene | undefined): Promise<boolean> {
    return await this.engine.platform.display.overlay?.show(agent, scene).catch(() => false) ?? false;
  }
}

function labelOf({ globals, origin }: Call, { label, max_words: maxWords }: Settings): string {
  const name = [globals.agent_id, label].filter(Boolean).join(": ") || origin.label || "agent-desktop";
  const words = name.split(/[\s\p{C}]+/u).filter(Boolean);
  return (words.slice(0, maxWords).join(" ") + (words.length > maxWords ? "..." : "")).slice(0, MAX_LABEL_LENGTH);
}

async function pointOf({ point, element }: Where): Promise<Point | undefined> {
  if (point || !element) return point;
  await element.view.fill([element.node], ["bounds"]);
  const { bounds } = element.node;
  return bounds?.space === "screen" ? centre(bounds) : undefined;
}
