import type { Deadline } from "../../deadline.ts";
import { isDBusError, sessionBus } from "../dbus/mod.ts";
import type { Step } from "../keyboard/steps.ts";
import type { Proxy } from "./bindings/client.ts";
import type { Layout } from "./bindings/keymap.ts";
import { BTN, WHEEL_NOTCH_DEGREES } from "./bindings/protocols.ts";
import type { Compositor } from "./compositor.ts";
import { type Devices, type DeviceStep, KeyStrokes, type Sender, wheelAxis } from "./devices.ts";

const GET_LAYOUT = {
  destination: "org.kde.keyboard",
  path: "/Layouts",
  interface: "org.kde.KeyboardLayouts",
  member: "getLayout",
  autoStart: false,
};

/** KWin's own input protocol, which it offers only to programs that the person has trusted with it. */
export class FakeInput implements Devices {
  static readonly GLOBAL = "org_kde_kwin_fake_input";
  readonly name = "kwin-fake-input";
  readonly releasesOnExit = false;
  private readonly strokes = new KeyStrokes();
  private device: Proxy | undefined;

  constructor(private readonly compositor: Compositor) {}

  async typable(deadline: Deadline): Promise<(keysym: number) => boolean> {
    const layout = await this.layout(deadline);
    return (keysym) => layout.has(keysym);
  }

  async open(steps: readonly Step[], deadline: Deadline): Promise<Sender> {
    const layout = steps.some(({ kind }) => kind === "key") ? await this.layout(deadline) : new Map();
    const device = this.authenticated();
    const send = (step: DeviceStep, deadline: Deadline): Promise<void> => {
      if (step.kind === "key") {
        for (const code of this.strokes.of(step.keysym, step.down, layout)) {
          device.send("keyboard_key", code, Number(step.down));
        }
      } else if (step.kind === "move") {
        device.send("pointer_motion_absolute", step.at.x, step.at.y);
      } else if (step.kind === "button") {
        device.send("button", BTN[step.button], Number(step.down));
      } else {
        const { axis, sign } = wheelAxis(step.direction);
        device.send("axis", axis, sign * WHEEL_NOTCH_DEGREES);
      }
      return this.compositor.client.roundtrip(deadline);
    };
    return { send, [Symbol.dispose](): void {} };
  }

  private authenticated(): Proxy {
    if (!this.device) {
      this.device = this.compositor.client.bind(FakeInput.GLOBAL);
      this.device.send("authenticate", "agent-desktop", "An agent was asked to use the pointer and keyboard");
    }
    return this.device;
  }

  private async layout(deadline: Deadline): Promise<Layout> {
    const layouts = await this.compositor.layouts(deadline);
    if (layouts.length < 2) return layouts[0] ?? new Map();
    const [active] = await (await sessionBus.get(deadline)).call<[number]>(GET_LAYOUT, deadline).catch((error) => {
      if (!isDBusError(error)) throw error;
      return [-1];
    });
    return layouts[active!] ?? new Map();
  }
}
