import { Deadline } from "../../deadline.ts";
import type { Overlay, OverlayScene } from "../../display.ts";
import {
  CreateGC,
  CreatePixmap,
  FreeGC,
  FreePixmap,
  ImageText16,
  OpenFont,
  PolyFillRectangle,
  QueryTextExtents,
} from "./bindings/drawing.ts";
import { boundsOf, type Patch, patchesOf } from "../../shared/overlay_shapes.ts";
import { Extension, ShapeKind, ShapeRectangles } from "./bindings/extensions.ts";
import type { Box } from "./bindings/wire.ts";
import {
  ChangeProperty,
  ConfigureWindow,
  CreateWindow,
  DestroyWindow,
  GetGeometry,
  MapWindow,
  StackMode,
  UnmapWindow,
} from "./bindings/xproto.ts";
import { type Connection, perConnection } from "./connection.ts";
import { Repaint } from "./repaint.ts";
import type { Server } from "./server.ts";

/** The best first. Every server has `fixed`. */
const FONTS = ["-misc-fixed-bold-r-normal--15-*-iso10646-1", "fixed"];
const MAX_LABEL_LENGTH = 120;
const DRAW_MS = 1000;
const UNCOVER_MS = 400;

interface Drawn {
  window: number;
  patch: Patch;
  /** Equal for patches that look the same. */
  key: string;
}

/** The overlay's windows, for every agent. */
class Decorations {
  private readonly drawn = new Map<string, Drawn[]>();
  private font: Promise<number> | undefined;
  private hiders = 0;

  constructor(private readonly x: Connection) {}

  async show(agent: string, scene: OverlayScene | undefined): Promise<boolean> {
    const { x } = this;
    if (x.screen.depth !== 24 || !x.extensions.has(Extension.shape)) return false;
    const label = scene?.label.slice(0, MAX_LABEL_LENGTH) ?? "";
    const font = await (this.font ??= this.openFont());
    const [text, screen] = await Promise.all([x.send(QueryTextExtents(font, label)), x.send(GetGeometry(x.root))]);
    const stale = new Map(this.drawn.get(agent)?.map((each) => [each.key, each]));
    const drawn = (scene ? patchesOf({ ...scene, label }, text, screen) : []).map((patch): Drawn => {
      const key = JSON.stringify(patch);
      const kept = stale.get(key);
      stale.delete(key);
      return kept ?? { window: this.create(patch, font), patch, key };
    });
    for (const { window } of stale.values()) x.post(DestroyWindow(window));
    if (scene) this.drawn.set(agent, drawn);
    else this.drawn.delete(agent);
    this.raise(drawn);
    await x.sync();
    return true;
  }

  /** Takes the overlay off the screen until disposed, and waits for what was beneath to be painted. */
  async hide(deadline: Deadline): Promise<Disposable> {
    const { x } = this;
    this.hiders++;
    if (this.drawn.size > 0) {
      using repaint = x.extensions.has(Extension.damage) ? await Repaint.watch(x, x.root) : undefined;
      x.post(...this.all().map(({ window }) => UnmapWindow(window)));
      await repaint?.finished(deadline.within(UNCOVER_MS));
    }
    return {
      [Symbol.dispose]: () => {
        this.hiders--;
        this.raise(this.all());
      },
    };
  }

  /** The screen area that one of the overlay's windows covers. */
  shapeOf(window: number): Box[] | undefined {
    return this.all().find((each) => each.window === window)?.patch.boxes;
  }

  private all(): Drawn[] {
    return [...this.drawn.values()].flat();
  }

  private raise(drawn: readonly Drawn[]): void {
    if (this.hiders > 0) return;
    for (const { window } of drawn) {
      this.x.post(ConfigureWindow(window, { stackMode: StackMode.Above }), MapWindow(window));
    }
  }

  private create({ colour, boxes, caption }: Patch, font: number): number {
    const { x } = this;
    const [window, bounds] = [x.newId(), boundsOf(boxes)];
    if (caption) {
      const [pixmap, plateGc, textGc] = [x.newId(), x.newId(), x.newId()];
      x.post(
        CreatePixmap(pixmap, x.root, x.screen.depth, bounds.width, bounds.height),
        CreateGC(plateGc, pixmap, { foreground: colour }),
        CreateGC(textGc, pixmap, { foreground: caption.colour, background: colour, font }),
        PolyFillRectangle(pixmap, plateGc, [{ ...bounds, x: 0, y: 0 }]),
        ImageText16(pixmap, textGc, caption.x, caption.baseline, caption.text),
        CreateWindow(window, x.root, bounds, { backPixmap: pixmap, overrideRedirect: 1 }),
        FreeGC(plateGc),
        FreeGC(textGc),
        FreePixmap(pixmap),
      );
    } else x.post(CreateWindow(window, x.root, bounds, { backPixel: colour, overrideRedirect: 1 }));
    const shape = boxes.map((box) => ({ ...box, x: box.x - bounds.x, y: box.y - bounds.y }));
    const wmClass = new TextEncoder().encode("agent-desktop-overlay\0agent-desktop-overlay\0");
    x.post(
      ShapeRectangles(window, ShapeKind.Bounding, shape),
      ShapeRectangles(window, ShapeKind.Input, []),
      ChangeProperty(window, x.atoms.WM_CLASS, x.atoms.STRING, wmClass),
      // Compositors give a dragged icon no shadow and no animation, and window lists leave it out.
      ChangeProperty(window, x.atoms._NET_WM_WINDOW_TYPE, x.atoms.ATOM, [x.atoms._NET_WM_WINDOW_TYPE_DND]),
    );
    return window;
  }

  private async openFont(): Promise<number> {
    const font = this.x.newId();
    for (const name of FONTS) {
      if (await this.x.send(OpenFont(font, name)).then(() => true, () => false)) break;
    }
    return font;
  }
}

export const decorationsOf: (x: Connection) => Decorations = perConnection((x) => new Decorations(x));

export function createOverlay(server: Server): Overlay {
  return {
    show: (agent, scene) =>
      server.use(Deadline.after(DRAW_MS), "drawing the overlay", (x) => decorationsOf(x).show(agent, scene))
        .catch(() => false),
  };
}
