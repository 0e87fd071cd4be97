import type { Deadline } from "../../deadline.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import { cString } from "../bindings/library.ts";
import { XKB_KEY } from "../keyboard/bindings/xkbcommon.ts";
import type { Step } from "../keyboard/steps.ts";
import type { Proxy } from "./bindings/client.ts";
import { type Layout, layoutsOf, MOD_MASK } from "./bindings/keymap.ts";
import {
  BTN,
  WHEEL_NOTCH_DEGREES,
  WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1,
  WL_POINTER_AXIS_SOURCE_WHEEL,
  WL_SEAT_CAPABILITY_KEYBOARD,
  WL_SEAT_CAPABILITY_POINTER,
} from "./bindings/protocols.ts";
import { type Compositor, extentOf } from "./compositor.ts";
import { type Devices, type DeviceStep, KeyStrokes, type Sender, wheelAxis } from "./devices.ts";

/** Apps ask for a seat's first keyboard or pointer only once they hear of it, and miss what is sent before. */
const FIRST_DEVICE_MS = 250;
/** XWayland's apps fetch a keymap when they come to read a key, so the old one must outlast its keys. */
const KEYMAP_CHANGE_MS = 100;
const SUBPIXELS = 256;

/** Chromium drops keys that no real keyboard has, so other characters go on the third and fourth levels of these. */
const CARRIERS = Object.entries({ AE: 12, AD: 12, AC: 11, AB: 10 })
  .flatMap(([row, count]) => Array.from({ length: count }, (_, index) => row + String(index + 1).padStart(2, "0")));

const MODIFIER_MASKS = [
  [XKB_KEY.Shift_L, MOD_MASK.Shift],
  [XKB_KEY.Control_L, MOD_MASK.Control],
  [XKB_KEY.Alt_L, MOD_MASK.Mod1],
  [XKB_KEY.Super_L, MOD_MASK.Mod4],
  [XKB_KEY.ISO_Level3_Shift, MOD_MASK.Mod5],
] as const;

/** A US keyboard that also has these keysyms. */
function keymapWith(extras: readonly number[]): string {
  const hex = (index: number): string => extras[index] ? `0x${extras[index]!.toString(16)}` : "NoSymbol";
  const keys = CARRIERS.slice(0, Math.ceil(extras.length / 2)).map((key, index) =>
    `override key <${key}> { type = "FOUR_LEVEL", [ NoSymbol, NoSymbol, ${hex(index * 2)}, ${hex(index * 2 + 1)} ] };`
  );
  return `xkb_keymap {
    xkb_keycodes { include "evdev" };
    xkb_types { include "complete" };
    xkb_compat { include "complete" };
    xkb_symbols { include "pc+us+inet(evdev)" ${keys.join("\n")} };
  };`;
}

function now(): number {
  return Math.round(performance.now());
}

/** wlroots' virtual pointer and keyboard. The keyboard has its own keymap, so the person's plays no part. */
export class VirtualDevices implements Devices {
  static readonly GLOBALS = ["zwlr_virtual_pointer_manager_v1", "zwp_virtual_keyboard_manager_v1"];
  readonly name = "wlr-virtual-input";
  readonly releasesOnExit = false;
  private readonly strokes = new KeyStrokes();
  private pointer!: Proxy;
  private keyboard!: Proxy;
  private layout: Layout = new Map();
  private plainLayout: Layout = new Map();
  private modifiers = 0;
  private lastKeyAt = 0;

  constructor(private readonly compositor: Compositor) {}

  async open(steps: readonly Step[], deadline: Deadline): Promise<Sender> {
    if (!this.keyboard) await this.plugIn(deadline);
    const extent = extentOf(await this.compositor.outputs(deadline));
    const send = async (step: DeviceStep, deadline: Deadline): Promise<void> => {
      if (step.kind === "key") {
        if (!this.layout.has(step.keysym)) await this.makeRoom(step, steps, deadline);
        this.key(step.keysym, step.down);
      } else {
        if (step.kind === "move") {
          const place = [step.at.x - extent.x, step.at.y - extent.y, extent.width, extent.height];
          this.pointer.send("motion_absolute", now(), ...place.map((value) => value * SUBPIXELS));
        } else if (step.kind === "button") {
          this.pointer.send("button", now(), BTN[step.button], Number(step.down));
        } else {
          const { axis, sign } = wheelAxis(step.direction);
          this.pointer.send("axis_source", WL_POINTER_AXIS_SOURCE_WHEEL);
          this.pointer.send("axis_discrete", now(), axis, sign * WHEEL_NOTCH_DEGREES, sign);
        }
        this.pointer.send("frame");
      }
      await this.compositor.client.roundtrip(deadline);
    };
    return { send, [Symbol.dispose](): void {} };
  }

  private async plugIn(deadline: Deadline): Promise<void> {
    const { client, seat } = this.compositor;
    const known = await this.compositor.seatHas(WL_SEAT_CAPABILITY_POINTER | WL_SEAT_CAPABILITY_KEYBOARD, deadline);
    this.pointer = client.bind("zwlr_virtual_pointer_manager_v1").create("create_virtual_pointer", seat);
    this.keyboard = client.bind("zwp_virtual_keyboard_manager_v1").create("create_virtual_keyboard", seat);
    this.upload([]);
    this.plainLayout = this.layout;
    await client.roundtrip(deadline);
    if (!known) await deadline.sleep(FIRST_DEVICE_MS);
  }

  /** Changes to a keymap with this step's keysym and as many of the following ones as fit. */
  private async makeRoom(step: DeviceStep & { kind: "key" }, all: readonly Step[], deadline: Deadline): Promise<void> {
    const ahead = all.slice(all.indexOf(step)).flatMap((each) => each.kind === "key" ? [each.keysym] : []);
    const missing = new Set([step.keysym, ...ahead].filter((keysym) => !this.plainLayout.has(keysym)));
    await deadline.sleep(this.lastKeyAt + KEYMAP_CHANGE_MS - now());
    this.upload([...missing].slice(0, CARRIERS.length * 2));
  }

  private upload(extras: readonly number[]): void {
    const text = cString(keymapWith(extras));
    this.layout = layoutsOf(text)[0]!;
    using file = Descriptor.memory(text);
    this.keyboard.send("keymap", WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1, file.fd, text.length);
    this.keyboard.send("modifiers", this.modifiers, 0, 0, 0);
  }

  private key(keysym: number, down: boolean): void {
    for (const code of this.strokes.of(keysym, down, this.layout)) {
      this.keyboard.send("key", this.lastKeyAt = now(), code, Number(down));
      // The compositor does not work out a virtual keyboard's modifiers from its keys.
      const [, mask] = MODIFIER_MASKS.find(([modifier]) => this.layout.get(modifier)!.code === code) ?? [];
      if (!mask) continue;
      this.modifiers = down ? this.modifiers | mask : this.modifiers & ~mask;
      this.keyboard.send("modifiers", this.modifiers, 0, 0, 0);
    }
  }
}
