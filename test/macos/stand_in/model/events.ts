import type { Json } from "../../../support/cli.ts";
import { type App, type View, within } from "./app.ts";
import type { Mac } from "./mac.ts";

/** The characters of the virtual keys from 0, plain and shifted. `_` is a key that gives none. */
export const LAYOUTS = {
  us: ["asdfhgzxcv_bqweryt123465=97-80]ou[ip_lj'k;\\,/nm._ `", 'ASDFHGZXCV_BQWERYT!@#$^%+(&_*)}OU{IP_LJ"K:|<?NM>_ ~'],
  fr: ["qsdfhgwxcv_bazeryt&é\"'§(-çè)!à$ou^ip_ljùkm`;=n,:_ <", "QSDFHGWXCV_BAZERYT123465_97°80*OU¨IP_LJ%KM£.+N?/_ >"],
};

const [SHIFT, CONTROL, COMMAND] = [0x20000, 0x40000, 0x100000];
const [KEY_DOWN, KEY_UP, MOVED, WHEEL] = [10, 11, 5, 22];
const [DOWN, UP, DRAGGED] = [[1, 3, 25], [2, 4, 26], [6, 7, 27]];

/** The pointer and the keyboard. */
export class Events {
  layout = LAYOUTS.us;
  pointer = [700, 700];
  flags = 0;
  lastInputAt = -1e6;
  readonly keysDown = new Set<number>();
  readonly buttonsDown = new Set<number>();
  /** What was posted to the session rather than to a process. */
  readonly posted: Json[] = [];
  #dragged = false;

  constructor(private readonly mac: Mac) {}

  get layoutData(): Uint8Array {
    const units = this.layout.flatMap((keys) =>
      [...keys.padEnd(64, "_")].map((key) => key === "_" ? 0 : key.charCodeAt(0))
    );
    return new Uint8Array(Uint16Array.from(units).buffer);
  }

  post(event: Json, pid?: number): void {
    const keyboard = event.type === KEY_DOWN || event.type === KEY_UP;
    if (pid !== undefined) {
      const app = this.mac.apps.get(pid);
      // With no window named, AppKit has nowhere to send a mouse event.
      const window = this.mac.visible.find((view) => view.app === app && view.window!.number === event[51]);
      if (keyboard) this.#key(app, event);
      else if (window) {
        this.#mouse(window.hit(window.screenFrame[0] + event.windowX, window.screenFrame[1] + event.windowY), event);
      }
      return;
    }
    this.posted.push(event);
    [this.lastInputAt, this.flags] = [performance.now(), event.flags];
    if (keyboard) {
      this.keysDown[event.type === KEY_DOWN ? "add" : "delete"](event.code);
      return this.#key(this.mac.frontmost, event);
    }
    this.pointer = [event.x, event.y];
    const window = this.mac.visible.find((view) =>
      view.window!.layer !== 20 && within(view.screenFrame, event.x, event.y)
    );
    if (DOWN.includes(event.type)) this.buttonsDown.add(event.button);
    if (UP.includes(event.type)) this.buttonsDown.delete(event.button);
    if (window?.role === "AXWindow" && DOWN.includes(event.type)) this.mac.show(window), this.mac.activate(window.app);
    this.#mouse(window?.hit(event.x, event.y), event);
  }

  #key(app: App | undefined, { type, code, flags, text }: Json): void {
    if (!app || type !== KEY_DOWN || (code >= 0x36 && code <= 0x3e) || flags & (CONTROL | COMMAND)) return;
    text ??= code === 0x24 ? "\n" : this.layout[flags & SHIFT ? 1 : 0]![code] ?? "";
    app.focus?.options.onKey?.({ code, text });
    app.changed();
  }

  #mouse(view: View | undefined, event: Json): void {
    let kind: string | undefined;
    if (event.type === MOVED) kind = "move";
    else if (event.type === WHEEL) kind = "wheel";
    else if (DOWN.includes(event.type) || DRAGGED.includes(event.type)) this.#dragged = DRAGGED.includes(event.type);
    else if (this.#dragged) kind = "drag";
    else kind = event.button === 1 ? "right-click" : ["click", "double-click", "triple-click"][event[1] - 1];
    if (!kind || !view) return;
    view.options.onMouse?.(kind);
    view.app.changed();
  }
}
