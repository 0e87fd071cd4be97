import { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Gesture, Holdable, Input } from "../../input.ts";
import type { Plan } from "../../plan.ts";
import type { Host } from "../../platform.ts";
import { ClickSpacing } from "../click_spacing.ts";
import { keysymOfCharacter, knowsKey } from "../keyboard/keysyms.ts";
import { holdSteps, type Step, stepsOf } from "../keyboard/steps.ts";
import type { Devices, Sender } from "./devices.ts";
import type { Offers } from "./offers.ts";
import { refusal } from "./refusal.ts";

/** A compositor disconnects, and so kills, an app that falls a few hundred events behind. */
const STEP_MS = 3;
const RELEASE_MS = 2000;
/** The watchdog must first find out what the compositor offers, and has no second chance. */
const UNDO_MS = 30_000;
const XKB_KEY_Caps_Lock = 0xffe5;
const TAP_CAPS_LOCK = [true, false].map((down): Step => ({ kind: "key", keysym: XKB_KEY_Caps_Lock, down }));

type Press = Extract<Step, { down: boolean }>;

/** What the watchdog gets. */
interface Held {
  waylandRelease: Press[];
}

function nameOf(press: Press): string {
  return press.kind === "key" ? `key ${press.keysym}` : `button ${press.button}`;
}

function releasesOf(steps: readonly Step[]): Press[] {
  const presses = steps.filter((step): step is Press => "down" in step && step.down);
  return [...new Map(presses.map((press) => [nameOf(press), { ...press, down: false }])).values()].reverse();
}

/** The text, with each character that no key gives entered by its number: ctrl+shift+u, hexadecimal digits, space. */
function withUnicodeEntry(text: string, typable: (keysym: number) => boolean): Gesture[] {
  return [...text.replace(/\r\n?/g, "\n")].flatMap((character): Gesture[] =>
    character === "\n" || typable(keysymOfCharacter(character)) ? [{ kind: "text", text: character }] : [
      { kind: "keys", combo: { modifiers: ["ctrl", "shift"], key: "u" } },
      { kind: "text", text: `${character.codePointAt(0)!.toString(16)} ` },
    ]
  );
}

export class WaylandInput implements Input {
  readonly knowsKey = knowsKey;
  /** What `planHold` put down: how many holds need it, and the session and the watchdog's record that last as long. */
  private readonly held = new Map<string, { holders: number; resources: Disposable[] }>();
  private readonly clicks = new ClickSpacing();

  constructor(private readonly host: Host, private readonly offers: (deadline: Deadline) => Promise<Offers>) {}

  async plan(gestures: readonly Gesture[], deadline: Deadline): Promise<Plan> {
    const [offers, devices] = await this.devices(deadline);
    const keyed = gestures.some(({ kind }) => kind === "text" || kind === "keys");
    const typable = keyed ? await devices.typable?.(deadline) : undefined;
    const byNumber = typable && await offers.hasUnicodeEntry(deadline);
    const steps = gestures
      .flatMap((gesture) => byNumber && gesture.kind === "text" ? withUnicodeEntry(gesture.text, typable) : gesture)
      .flatMap(stepsOf);
    requireTypable(steps, typable);
    // A route without `typable` has a keyboard of its own, which the person's Caps Lock does not reach.
    const capsLocked = gestures.some(({ kind }) => kind === "text") && typable?.(XKB_KEY_Caps_Lock) &&
      await offers.capsLocked(deadline);
    return {
      label: devices.name,
      deliver: async (deadline) => {
        using sender = await open(devices, steps, deadline);
        // The keys of a text go in no record: they are up again at once, and may spell a secret.
        using _guard = await this.guard(devices, gestures.filter(({ kind }) => kind !== "text").flatMap(stepsOf));
        using _clicks = await this.clicks.before(steps, deadline);
        if (capsLocked) await play(sender, TAP_CAPS_LOCK, deadline);
        try {
          await play(sender, steps.filter((step) => !("down" in step && this.held.has(nameOf(step)))), deadline);
        } finally {
          if (capsLocked) await play(sender, TAP_CAPS_LOCK, Deadline.after(RELEASE_MS));
        }
      },
    };
  }

  async planHold(what: Holdable, direction: "down" | "up", deadline: Deadline): Promise<Plan> {
    const [, devices] = await this.devices(deadline);
    const steps = holdSteps(what, direction);
    requireTypable(steps, what.kind === "keys" ? await devices.typable?.(deadline) : undefined);
    return {
      label: devices.name,
      deliver: async (deadline) => {
        using sender = await open(devices, steps, deadline);
        for (const step of steps) {
          if (step.kind === "move") await sender.send(step, deadline);
          else if ("down" in step) await this.hold(devices, sender, step, deadline);
        }
      },
    };
  }

  async undo(records: readonly unknown[]): Promise<void> {
    const releases = records.flatMap((record) => (record as Partial<Held> | null)?.waylandRelease ?? []);
    if (releases.length === 0) return;
    const deadline = Deadline.after(UNDO_MS);
    const [, devices] = await this.devices(deadline);
    using sender = await devices.open(releases, deadline);
    await play(sender, releases, deadline);
  }

  private async hold(devices: Devices, sender: Sender, press: Press, deadline: Deadline): Promise<void> {
    const name = nameOf(press);
    const known = this.held.get(name);
    if (press.down) {
      if (known) return void known.holders++;
      const resources = [await devices.open([], deadline), await this.guard(devices, [press])];
      this.held.set(name, { holders: 1, resources });
      await sender.send(press, deadline);
    } else if (known) {
      if (known.holders > 1) return void known.holders--;
      await sender.send(press, deadline);
      this.held.delete(name);
      known.resources.forEach((resource) => resource[Symbol.dispose]());
    }
  }

  private async devices(deadline: Deadline): Promise<[Offers, Devices]> {
    const offers = await this.offers(deadline);
    const devices = await offers.devices(deadline);
    if (devices) return [offers, devices];
    throw refusal("This compositor lets no program use the pointer or the keyboard", "no_input_route");
  }

  private guard(devices: Devices, steps: readonly Step[]): Promise<Disposable> {
    const record: Held = { waylandRelease: releasesOf(steps) };
    const needed = !devices.releasesOnExit && record.waylandRelease.length > 0;
    return needed ? this.host.undoOnDeath(record) : Promise.resolve({ [Symbol.dispose](): void {} });
  }
}

function requireTypable(steps: readonly Step[], typable: ((keysym: number) => boolean) | undefined): void {
  if (!typable || steps.every((step) => step.kind !== "key" || typable(step.keysym))) return;
  throw refusal(
    "This compositor takes only the keys of the person's keyboard layout, and one of these is not in it",
    "key_not_in_layout",
    "Use set-value, or put the text on the clipboard and paste it: agent-desktop clipboard-set TEXT",
  );
}

function open(devices: Devices, steps: readonly Step[], deadline: Deadline): Promise<Sender> {
  return devices.open(steps, deadline).catch((error) => {
    throw DesktopError.from(error).with({ delivery: "not_delivered" });
  });
}

/** Sends the steps. If that fails part of the way, it lets go of what it pressed. */
async function play(sender: Sender, steps: readonly Step[], deadline: Deadline): Promise<void> {
  const down = new Map<string, Press>();
  try {
    for (const step of steps) {
      deadline.throwIfExpired("sending input");
      if ("down" in step && step.down) down.set(nameOf(step), step);
      if (step.kind !== "wait") await sender.send(step, deadline);
      if ("down" in step && !step.down) down.delete(nameOf(step));
      await deadline.sleep(step.kind === "wait" ? step.ms : STEP_MS);
    }
  } finally {
    const grace = Deadline.after(RELEASE_MS);
    for (const release of releasesOf([...down.values()])) await sender.send(release, grace).catch(() => {});
  }
}
