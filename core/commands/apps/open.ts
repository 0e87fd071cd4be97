import { fileURLToPath } from "node:url";
import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import type { WindowInfo } from "../../../platform/windows.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { timeoutArg } from "../../args.ts";
import type { Call } from "../../call.ts";
import { defineChange } from "../../command.ts";
import { until } from "../../conditions/until.ts";
import { visibleWindows } from "../../guards/visibility.ts";
import { attend, isListed, windowRecord } from "../../scope.ts";
import { Arrival } from "./arrival.ts";

/** Opening one of these runs it. */
const RUNNABLE = new RegExp(
  "\\.(desktop|sh|pyw?|appimage|jar|jnlp|app|command|tool|terminal|workflow|pkg|(file|inet)loc|" +
    "exe|com|bat|cmd|ps1|vb[se]?|jse?|ws[fh]|hta|ms[icp]|lnk|sc[rf]|reg|cpl|pif|url|chm|appref-ms)/?$",
  "i",
);
const PLAIN_SCHEMES = ["http:", "https:", "mailto:"];

async function checkedTarget(call: Call, given: string): Promise<string> {
  // One letter before the colon is a Windows drive.
  const url = /^[a-z][a-z0-9+.-]+:/i.test(given) && URL.canParse(given) ? new URL(given) : undefined;
  if (url && url.protocol !== "file:") {
    if (!PLAIN_SCHEMES.includes(url.protocol)) call.require("shell");
    return url.href;
  }
  const path = url ? fileURLToPath(url) : call.path(given);
  const stat = await Deno.stat(path).catch(() => undefined);
  if (!stat) throw invalidArgs(`${path} does not exist`);
  if (RUNNABLE.test(await Deno.realPath(path)) || (stat.isFile && (stat.mode ?? 0) & 0o111)) call.require("shell");
  return path;
}

export const open = defineChange({
  name: "open",
  summary: "Open a file or a URL with its default app",
  capability: "apps",
  args: { target: z.string().min(1).describe("A path or a URL"), ...timeoutArg(10_000) },
  positionals: ["target"],
  async run(call, args) {
    const target = await checkedTarget(call, args.target);
    const plan = await call.platform.apps.planOpen(target, call.origin.env, call.deadline);
    const before = await visibleWindows(call, undefined);
    // The person's own window is retitled by their typing, too.
    const isNews = (window: WindowInfo): boolean =>
      isListed(window) &&
      !before.some(({ id, title, focused }) =>
        id === window.id && (title === window.title || (focused && !call.engine.unattended))
      );
    using arrival = await Arrival.watch(call, isNews);
    let window: WindowInfo | undefined;
    const result = await applyChange(call, {
      route: "system",
      plan,
      unlocked: true,
      verifyMs: call.deadline.remainingMs,
      // A window that appears meanwhile is very likely the one, but that is not proof.
      async verify(limit) {
        const deadline = limit.within(limit.remainingMs * 0.8);
        window = await until(call, { deadline, pollMs: 200 }, async (watch) => {
          await watch();
          return (await visibleWindows(call, undefined, limit)).find((each) => isNews(each) && each.accessible);
        });
        if (window) attend(call, window);
        return { outcome: "unverified", reason: "insufficient_evidence" };
      },
    });
    await arrival?.putBack();
    if (arrival?.focusRestored) result.focus_restored = true;
    return { ...result, opened: target, window: window && windowRecord(window) };
  },
});
