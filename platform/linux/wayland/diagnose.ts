import type { Deadline } from "../../deadline.ts";
import { failedCheck } from "../../findings.ts";
import type { Finding, Permission } from "../../platform.ts";
import type { Offers } from "./offers.ts";
import { PRIVATE_DESKTOP } from "./refusal.ts";

type Describe = (offers: Offers, deadline: Deadline) => Promise<string | undefined>;

const DESCRIPTIONS: Record<string, Describe> = {
  wayland_input: async (offers, deadline) => (await offers.devices(deadline))?.name.concat(", with --headed"),
  async wayland_capture(offers, deadline): Promise<string | undefined> {
    const camera = await offers.camera(deadline);
    return camera && `${camera.name}: displays and ${camera.windows}`;
  },
  wayland_clipboard: async (offers, deadline) => (await offers.selection(deadline))?.name,
  async wayland_windows(offers, deadline): Promise<string> {
    const source = await offers.windows(deadline);
    if (source) return `${source.name}: list, ${source.changes.join(", ")}`;
    return `accessibility: list${await offers.devices(deadline) ? "; with --headed, focus and close by keyboard" : ""}`;
  },
};

export async function diagnose(offers: Offers, deadline: Deadline): Promise<Finding[]> {
  const abilities = Object.entries(DESCRIPTIONS).map(([check, describe]) =>
    describe(offers, deadline).then(
      (detail): Finding =>
        detail ? { check, ok: true, detail } : {
          check,
          ok: false,
          detail: "This compositor offers none, and no portal does; accessibility actions still work",
          suggestion: PRIVATE_DESKTOP,
        },
      (error) => failedCheck(check, error),
    )
  );
  const detail = `Wayland at ${Deno.env.get("WAYLAND_DISPLAY")}`;
  return [{ check: "display", ok: true, detail }, ...await Promise.all(abilities)];
}

export async function capturePermission(offers: Offers, deadline: Deadline): Promise<Permission> {
  const camera = await offers.camera(deadline);
  if (!camera) return { state: "denied", suggestion: PRIVATE_DESKTOP };
  if (!camera.needsConsent) return { state: "not_required" };
  return { state: "unknown", suggestion: "The desktop asks the person at the first: agent-desktop screenshot" };
}
