import { DesktopError } from "../../../platform/errors.ts";
import type { Permissions } from "../../../platform/platform.ts";
import { flag } from "../../args.ts";
import { defineCommand } from "../../command.ts";

/** A prompt waits for the person. */
const PROMPT_MS = 120_000;
const CHECK_MS = 10_000;

export const permissions = defineCommand({
  name: "permissions",
  summary: "Show what the system lets this tool do",
  capability: "none",
  args: {
    request: flag("Prompt for what is missing; on Linux, turn the desktop's accessibility setting on"),
    guide: flag("Open the settings page for what is missing (macOS)"),
  },
  timeoutMs: ({ request }) => request ? PROMPT_MS : CHECK_MS,
  async run(call, { request = false, guide }): Promise<Permissions & { guide?: string }> {
    const { system } = call.platform;
    if (guide && !system.guide) {
      throw new DesktopError("PLATFORM_NOT_SUPPORTED", "Only macOS has a settings page to be guided to", {
        suggestion: "agent-desktop doctor",
      });
    }
    if (request || guide) call.require("apps");
    const states = await system.permissions(request, call.deadline);
    return { ...states, guide: guide ? await system.guide?.(call.deadline) : undefined };
  },
});
