import type { Deadline } from "../../deadline.ts";
import { DesktopError } from "../../errors.ts";
import type { Finding } from "../../platform.ts";
import type { Offers } from "./offers.ts";
import { PRIVATE_DESKTOP } from "./refusal.ts";

type Describe = (offers: Offers, deadline: Deadline) => Promise<string | undefined>;

const ABILITIES: Record<string, { describe: Describe; without: string }> = {
  wayland_input: {
    describe: async (offers, deadline) => (await offers.devices(deadline))?.name.concat(", with --headed"),
    without: "No pointer or keyboard; accessibility actions still work",
  },
  wayland_capture: {
    async describe(offers, deadline): Promise<string | undefined> {
      const camera = await offers.camera(deadline);
      return camera && `${camera.name}: displays and ${camera.windows}`;
    },
    without: "No screenshots",
  },
  wayland_clipboard: {
    describe: async (offers, deadline) => (await offers.selection(deadline))?.name,
    without: "No clipboard",
  },
  wayland_windows: {
    async describe(offers, deadline): Promise<string> {
      const source = await offers.windows(deadline);
      return source
        ? `${source.name}: list, ${source.changes.join(", ")}`
        : "accessibility: list; with --headed, focus and close by keyboard; nothing else";
    },
    without: "No windows",
  },
};

export async function diagnose(
  connect: (deadline: Deadline) => Promise<Offers>,
  deadline: Deadline,
): Promise<Finding[]> {
  const failure = (check: string, thrown: unknown): Finding => {
    const { message, options } = DesktopError.from(thrown);
    return { check, ok: false, detail: message, suggestion: options.suggestion };
  };
  try {
    const offers = await connect(deadline);
    const abilities = Object.entries(ABILITIES).map(([check, { describe, without }]) =>
      describe(offers, deadline).then(
        (detail): Finding =>
          detail ? { check, ok: true, detail } : { check, ok: false, detail: without, suggestion: PRIVATE_DESKTOP },
        (error) => failure(check, error),
      )
    );
    const detail = `Wayland at ${Deno.env.get("WAYLAND_DISPLAY")}`;
    return [{ check: "display", ok: true, detail }, ...await Promise.all(abilities)];
  } catch (error) {
    return [failure("display", error)];
  }
}
