import { DesktopError } from "../errors.ts";

export function secretOnClipboard(): DesktopError {
  return new DesktopError("POLICY_DENIED", "The clipboard holds something that its owner marked as a secret", {
    suggestion: "Ask the person to paste it themselves",
    details: { kind: "secret", retryable: false },
  });
}
