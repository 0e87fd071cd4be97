import { Deadline } from "../../deadline.ts";
import type { Point } from "../../geometry.ts";
import { EventType } from "./bindings/events.ts";
import { XTestFakeInput } from "./bindings/extensions.ts";
import { GetPointerMapping, ModMask, QueryPointer } from "./bindings/xproto.ts";
import { type Connection, perConnection } from "./connection.ts";
import { Layout } from "./layout.ts";
import { appCaughtUp } from "./ping.ts";
import type { Sink } from "./player.ts";
import { windowListOf } from "./window_list.ts";

/** No layout uses it, so releasing it disturbs nothing. */
const UNUSED_KEYCODE = 8;
const THAW_MS = 300;

/** The real pointer and keyboard, driven through XTEST. */
export class Devices implements Sink {
  /** Keycodes that a hold keeps down. A gesture that uses one neither presses nor releases it. */
  readonly heldKeys = new Set<number>();
  /** Our presses and moves that the server has yet to report as raw input. Any beyond them are the person's. */
  unreported = 0;
  lastUsed = -Infinity;
  /** Where we last put the pointer. */
  pointer: { x: number; y: number } | undefined;
  private justClicked = false;
  private buttonMap: number[] = [];
  private lastKind: "key" | "pointer" = "key";
  private sent: Promise<void>[] = [];

  constructor(private readonly x: Connection) {}

  /** Reads how keys and buttons are mapped now. */
  async prepare(usesKeys: boolean): Promise<Layout> {
    // The core keyboard takes on the keymap of whichever device was used last, and XTEST's may differ from the person's.
    if (usesKeys) this.fake(EventType.KeyRelease, UNUSED_KEYCODE);
    const [layout, buttonMap] = await Promise.all([
      Layout.read(this.x),
      this.x.send(GetPointerMapping()),
      this.flush(),
    ]);
    this.buttonMap = buttonMap;
    return layout;
  }

  /** The button to press for this logical one. A left-handed person has them swapped. */
  physical(button: number): number {
    return this.buttonMap.indexOf(button) + 1 || button;
  }

  move(at: Point): void {
    this.lastKind = "pointer";
    this.pointer = { x: Math.floor(at.x), y: Math.floor(at.y) };
    this.fake(EventType.MotionNotify, 0, this.pointer);
  }

  button(number: number, down: boolean): void {
    this.justClicked = !down;
    this.fake(down ? EventType.ButtonPress : EventType.ButtonRelease, this.physical(number));
  }

  key(keycode: number, down: boolean): void {
    this.lastKind = "key";
    if (!this.heldKeys.has(keycode)) this.fake(down ? EventType.KeyPress : EventType.KeyRelease, keycode);
  }

  async flush(): Promise<void> {
    await Promise.all(this.sent.splice(0));
    if (!this.justClicked) return;
    this.justClicked = false;
    // A window manager freezes the pointer on a click while it moves the focus, and keys would overtake the click.
    const thaw = Deadline.after(THAW_MS);
    while ((await this.x.send(QueryPointer(this.x.root))).state & ModMask.AnyButton && !thaw.expired) {
      await thaw.sleep(1);
    }
  }

  async caughtUp(deadline: Deadline): Promise<boolean> {
    const list = windowListOf(this.x);
    const receiver = this.lastKind === "pointer" && this.pointer
      ? await list.at(this.pointer)
      : (await list.read()).toplevels.find((each) => each.focused);
    return appCaughtUp(this.x, receiver?.window ?? this.x.root, deadline);
  }

  private fake(type: number, detail: number, at?: { x: number; y: number }): void {
    if (type !== EventType.KeyRelease && type !== EventType.ButtonRelease) this.unreported++;
    const sent = this.x.send(XTestFakeInput(type, detail, this.x.root, at?.x, at?.y));
    sent.then(() => this.lastUsed = performance.now(), () => {});
    this.sent.push(sent);
  }
}

export const devicesOf: (x: Connection) => Devices = perConnection((x) => new Devices(x));
