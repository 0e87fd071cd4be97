import { DesktopError } from "../../errors.ts";

export const PRIVATE_DESKTOP =
  "Run the app on a private desktop, where everything works: agent-desktop desktop start work, then add --desktop work";

/** This compositor gives no way to do something. Nothing was sent. */
export function refusal(message: string, kind: string, suggestion: string = PRIVATE_DESKTOP): DesktopError {
  return new DesktopError("ACTION_NOT_SUPPORTED", message, {
    suggestion,
    details: { kind, cause: "wayland_session" },
    delivery: "not_delivered",
  });
}

export function windowClosed(): DesktopError {
  return new DesktopError("WINDOW_NOT_FOUND", "The window has closed", { delivery: "not_delivered" });
}
