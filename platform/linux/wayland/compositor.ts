import { Deadline } from "../../deadline.ts";
import type { Monitor } from "../../display.ts";
import { type Rect, screenRect } from "../../geometry.ts";
import { Descriptor } from "../bindings/descriptors.ts";
import { cString } from "../bindings/library.ts";
import { Client, type Global, type Proxy } from "./bindings/client.ts";
import { type Layout, layoutsOf } from "./bindings/keymap.ts";
import {
  WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1,
  WL_OUTPUT_MODE_CURRENT,
  WL_OUTPUT_TRANSFORM_90,
  WL_SEAT_CAPABILITY_KEYBOARD,
} from "./bindings/protocols.ts";

const CONNECT_MS = 10_000;

/** `id` is the connector's name. */
export interface Output extends Monitor {
  proxy: Proxy;
  transform: number;
}

function trackOutput(client: Client, global: Global): () => Output {
  const proxy = client.bind(global);
  const now = { id: String(global.name), x: 0, y: 0, width: 0, height: 0, transform: 0, mode: [0, 0] };
  proxy.on({
    geometry: (...args: number[]) => now.transform = args[7]!,
    mode: (flags: number, ...size: number[]) => flags & WL_OUTPUT_MODE_CURRENT && (now.mode = size),
  });
  client.bind("zxdg_output_manager_v1").create("get_xdg_output", proxy).on({
    logical_position: (x: number, y: number) => Object.assign(now, { x, y }),
    logical_size: (width: number, height: number) => Object.assign(now, { width, height }),
    name: (id: string) => now.id = id,
  });
  return () => {
    const { id, x, y, width, height, transform, mode } = now;
    // wl_output's own scale is rounded up to a whole number. Fractional scales are multiples of 1/120.
    const scale = Math.round(mode[transform & WL_OUTPUT_TRANSFORM_90]! / width * 120) / 120;
    return { id, bounds: screenRect(x, y, width, height), primary: false, scale, proxy, transform };
  };
}

/** The smallest rectangle around them all. */
export function extentOf(monitors: readonly Monitor[]): Rect {
  const [x, y] = (["x", "y"] as const).map((axis) => Math.min(...monitors.map(({ bounds }) => bounds[axis])));
  const right = Math.max(...monitors.map(({ bounds }) => bounds.x + bounds.width));
  const bottom = Math.max(...monitors.map(({ bounds }) => bounds.y + bounds.height));
  return screenRect(x!, y!, right - x!, bottom - y!);
}

/** One connection's view of what every compositor has: outputs and a seat. */
export class Compositor {
  private readonly tracked = new Map<number, () => Output>();
  private boundSeat: Proxy | undefined;
  private capabilities = 0;

  private constructor(readonly client: Client) {}

  static async connect(): Promise<Compositor> {
    return new Compositor(await Client.connect(Deno.env.get("WAYLAND_DISPLAY") ?? "", Deadline.after(CONNECT_MS)));
  }

  get seat(): Proxy {
    return this.boundSeat ??= this.client.bind("wl_seat").on({
      capabilities: (capabilities: number) => this.capabilities = capabilities,
    });
  }

  async seatHas(capabilities: number, deadline: Deadline): Promise<boolean> {
    if (this.seat) await this.client.roundtrip(deadline);
    return (this.capabilities & capabilities) === capabilities;
  }

  /** Wayland has no primary output, so the one nearest the origin stands for it. */
  async outputs(deadline: Deadline): Promise<Output[]> {
    const globals = this.client.offered("wl_output");
    for (const global of globals) {
      if (!this.tracked.has(global.name)) this.tracked.set(global.name, trackOutput(this.client, global));
    }
    await this.client.roundtrip(deadline);
    return globals.map(({ name }) => this.tracked.get(name)!())
      .filter(({ bounds }) => bounds.width > 0)
      .sort((a, b) => Math.hypot(a.bounds.x, a.bounds.y) - Math.hypot(b.bounds.x, b.bounds.y))
      .map((output, index) => ({ ...output, primary: index === 0 }));
  }

  /** The person's keyboard layouts. None when the seat has no keyboard. */
  async layouts(deadline: Deadline): Promise<Layout[]> {
    if (!await this.seatHas(WL_SEAT_CAPABILITY_KEYBOARD, deadline)) return [];
    let text: string | undefined;
    using _keyboard = this.seat.create("get_keyboard").on({
      keymap(format: number, fd: number, size: number): void {
        using file = new Descriptor(fd);
        if (format === WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1) text = new TextDecoder().decode(file.contents(size));
      },
    });
    await this.client.roundtrip(deadline);
    return text ? layoutsOf(cString(text)) : [];
  }
}
