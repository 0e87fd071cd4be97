import type { Host } from "../../platform.ts";
import type { Step } from "../keyboard/steps.ts";
import { type Connection, perConnection } from "./connection.ts";
import { devicesOf } from "./devices.ts";
import { type Layout, lendKey } from "./layout.ts";
import { BUTTONS, keyboardTurn, keysymsIn, noSpareKey } from "./player.ts";
import { guard, type Leftovers, undo } from "./undo.ts";

interface Hold {
  leftovers: Leftovers;
  guard: Disposable;
  /** How many holds need it, as ctrl+a and ctrl+b both need ctrl. */
  holders: number;
}

type Press = Extract<Step, { kind: "key" | "button" }>;

/** Keys and buttons that stay down between calls. */
class Holds {
  private readonly held = new Map<number | string, Hold>();

  constructor(private readonly x: Connection) {}

  async apply(host: Host, steps: readonly Step[]): Promise<void> {
    using _turn = await keyboardTurn(this.x);
    const devices = devicesOf(this.x);
    const layout = await devices.prepare(keysymsIn(steps).length > 0);
    for (const step of steps) {
      if (step.kind === "move") devices.move(step.at);
      if (step.kind === "key" || step.kind === "button") {
        await (step.down ? this.press(host, step, layout) : this.release(step, layout));
      }
    }
    await devices.flush();
  }

  private async press(host: Host, step: Press, layout: Layout): Promise<void> {
    const known = this.held.get(nameOf(step));
    if (known) return void known.holders++;
    const devices = devicesOf(this.x);
    const leftovers = this.leftoversOf(step, layout);
    if (step.kind === "key" && !leftovers.keys) {
      const spare = layout.spare.shift();
      if (!spare) throw noSpareKey();
      leftovers.keys = leftovers.lentKeycodes = [spare];
    }
    this.held.set(nameOf(step), { leftovers, guard: await guard(host, leftovers), holders: 1 });
    if (step.kind === "button") return devices.button(BUTTONS[step.button], true);
    await this.x.sendAll(
      (leftovers.lentKeycodes ?? []).map((each) => lendKey(each, step.keysym)),
    );
    for (const keycode of leftovers.keys!) {
      devices.key(keycode, true);
      devices.heldKeys.add(keycode);
    }
  }

  private async release(step: Press, layout: Layout): Promise<void> {
    const known = this.held.get(nameOf(step));
    if (!known) await undo(this.x, this.leftoversOf(step, layout));
    else if (--known.holders === 0) await this.drop(nameOf(step));
  }

  private async drop(name: number | string): Promise<void> {
    const { leftovers, guard } = this.held.get(name)!;
    this.held.delete(name);
    const stillNeeded = [...this.held.values()].flatMap((other) => other.leftovers.keys ?? []);
    const keys = (leftovers.keys ?? []).filter((keycode) => !stillNeeded.includes(keycode)).reverse();
    for (const keycode of keys) devicesOf(this.x).heldKeys.delete(keycode);
    await undo(this.x, { ...leftovers, keys });
    guard[Symbol.dispose]();
  }

  private leftoversOf(step: Press, layout: Layout): Leftovers {
    if (step.kind === "key") return { keys: layout.chord(step.keysym) };
    return { buttons: [devicesOf(this.x).physical(BUTTONS[step.button])] };
  }
}

function nameOf(step: Press): number | string {
  return step.kind === "key" ? step.keysym : step.button;
}

export const holdsOf: (x: Connection) => Holds = perConnection((x) => new Holds(x));
