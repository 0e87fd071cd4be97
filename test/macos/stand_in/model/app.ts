import type { Json } from "../../../support/cli.ts";
import type { Mac } from "./mac.ts";
import { AXError, boxedError, KIND, point, Remote, size } from "./protocol.ts";

export type Frame = [x: number, y: number, width: number, height: number];

export interface ViewOptions {
  /** From the parent's corner. */
  frame?: Frame;
  /** A function is called at each read. */
  attributes?: Record<string, Json>;
  /** Only what is here is settable. One that is undefined at the moment is not. */
  setters?: Record<string, ((value: Json) => void) | undefined>;
  actions?: Record<string, () => unknown>;
  /** What its actions answer after they have been performed. */
  status?: number;
  /** A request that names this attribute fails as a whole. */
  throwsOn?: string;
  onMouse?(kind: string): void;
  onKey?(key: { code: number; text: string }): void;
}

export function within([x, y, width, height]: Frame, atX: number, atY: number): boolean {
  return atX >= x && atY >= y && atX < x + width && atY < y + height;
}

/** An accessibility element. */
export class View {
  readonly id: number;
  readonly attributes: Record<string, Json>;
  frame: Frame;
  parent?: View;
  children: View[] = [];
  /** Set for what the window server shows as a window. */
  window?: { number: number; layer: number };

  constructor(readonly app: App, readonly role: string, readonly options: ViewOptions = {}) {
    this.id = app.views.push(this) - 1;
    this.attributes = { AXRole: role, ...options.attributes };
    this.frame = options.frame ?? [0, 0, 0, 0];
  }

  get remote(): Remote {
    return new Remote(KIND.element, this.id, this.app.pid);
  }

  get screenFrame(): Frame {
    const [x, y] = this.parent?.screenFrame ?? [0, 0];
    return [x + this.frame[0], y + this.frame[1], this.frame[2], this.frame[3]];
  }

  add(role: string, options?: ViewOptions): View {
    const child = new View(this.app, role, options);
    child.parent = this;
    this.children.push(child);
    return child;
  }

  destroy(): void {
    for (const child of this.children) child.destroy();
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
    this.app.mac.hide(this);
    delete this.app.views[this.id];
  }

  get(name: string): Json {
    const [x, y, width, height] = this.screenFrame;
    const own = this.attributes[name];
    if (own !== undefined) return typeof own === "function" ? own() : own;
    const common: Json = { AXParent: this.parent, AXChildren: this.children, AXPosition: point(x, y) };
    return name === "AXSize" ? size(width, height) : common[name];
  }

  hit(x: number, y: number): View | undefined {
    if (!within(this.screenFrame, x, y)) return undefined;
    return this.children.map((child) => child.hit(x, y)).findLast(Boolean) ?? this;
  }
}

/** An app as its accessibility server presents it. It takes messages one at a time, in order. */
export class App {
  readonly views: View[] = [];
  readonly root: View;
  readonly observers = new Map<number, Set<string>>();
  /** Each message that it has answered, as its name and its first argument. */
  readonly messages: { view: View; name: string; argument: Json }[] = [];
  bundleId?: string;
  bundlePath?: string;
  policy = 0;
  focus?: View;
  openMenu?: View;
  /** While this is pending, its main thread is busy. */
  busy: Promise<unknown> = Promise.resolve();
  onChange = () => {};

  constructor(readonly mac: Mac, readonly pid: number, readonly name: string, readonly quit: () => void) {
    this.root = new View(this, "AXApplication", {
      attributes: {
        AXTitle: name,
        AXWindows: () =>
          this.root.children.filter(({ role }) => role === "AXWindow").map((view) => mac.locked ? this.root : view),
        AXFocusedWindow: () => mac.locked ? this.root : this.keyWindow,
        AXMenuBar: () => this.root.children.find(({ role }) => role === "AXMenuBar"),
      },
      setters: { AXFrontmost: () => mac.activate(this) },
    });
  }

  get keyWindow(): View | undefined {
    return this.mac.stack.find((view) => view.app === this && view.role === "AXWindow" && !view.get("AXMinimized"));
  }

  /** Stops answering until the result is disposed. */
  hang(): Disposable {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.busy = promise;
    return { [Symbol.dispose]: resolve };
  }

  changed(): void {
    this.onChange();
    for (const [observer, names] of this.observers) if (names.has("AXValueChanged")) this.mac.notify(observer);
  }

  /** The AXError, and the value on success. */
  async answer(name: string, id: number, first: Json, second: Json, third: Json): Promise<[number, Json?]> {
    await this.busy;
    const view = this.views[id];
    if (!view) return [AXError.invalidUIElement];
    this.messages.push({ view, name, argument: first });
    const list = () => [view.get(first)].find(Array.isArray);
    switch (name) {
      case "attributes":
        if (first.includes(view.options.throwsOn)) return [AXError.failure];
        return [0, first.map((attribute: string) => view.get(attribute) ?? boxedError(AXError.attributeUnsupported))];
      case "count":
        return list() ? [0, list()!.length] : [AXError.attributeUnsupported];
      case "slice":
        if (!list()) return [AXError.attributeUnsupported];
        return second < list()!.length ? [0, list()!.slice(second, second + third)] : [AXError.illegalArgument];
      case "settable":
        return [0, view.options.setters?.[first] !== undefined];
      case "actions":
        return [0, Object.keys(view.options.actions ?? {})];
      case "window":
        return view.window ? [0, view.window.number] : [AXError.failure];
      case "hit": {
        const hits = this.mac.visible.filter(({ app }) => app === this).map((window) => window.hit(first, second));
        return [0, hits.find(Boolean) ?? this.root];
      }
      case "subscribe":
        if (second === "AXLoadComplete") return [AXError.notificationUnsupported];
        this.observers.set(first, (this.observers.get(first) ?? new Set<string>()).add(second));
        return [0];
      case "set": {
        const setter = view.options.setters?.[first];
        if (!setter) return [AXError.attributeUnsupported];
        setter(second);
        this.changed();
        return [0];
      }
      case "perform": {
        const action = view.options.actions?.[first];
        if (!action) return [AXError.actionUnsupported];
        // A handler that runs a modal loop answers only when that ends, while other messages are served.
        const modal = action();
        this.changed();
        await modal;
        return [view.options.status ?? 0];
      }
      default:
        throw new Error(`No message ${name}`);
    }
  }
}
