import { z } from "zod";
import { DesktopError } from "../../../platform/errors.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { flag, timeoutArg } from "../../args.ts";
import { defineChange } from "../../command.ts";
import { quote } from "../../render.ts";
import { requireApps } from "../../scope.ts";

export const closeApp = defineChange({
  name: "close-app",
  summary: "Ask an app to quit, and wait until it has",
  capability: "apps",
  args: {
    app: z.string().min(1).describe("Its name"),
    force: flag("Kill it; unsaved work is lost"),
    ...timeoutArg(10_000),
  },
  positionals: ["app"],
  async run(call, args) {
    const { apps, windows } = call.platform;
    const named = await requireApps(call, args.app);
    const foreground = named.filter(({ presentation }) => presentation === "foreground");
    const [app, ...others] = foreground.length > 0 ? foreground : named;
    const { name, pid, processInstance: instance, aliases, bundleId } = app!;
    if (others.length > 0) {
      throw new DesktopError("AMBIGUOUS_TARGET", `${others.length + 1} copies of ${JSON.stringify(name)} are running`, {
        suggestion: "Close one by its window: agent-desktop close-window --window-id ID",
        details: { candidates: [app!, ...others].map(({ name, pid }) => ({ name, pid })) },
      });
    }
    const result = await applyChange(call, {
      route: "system",
      plan: await apps.planClose(app!, args.force === true, call.deadline),
      app: { name, pid, aliases: [...aliases, bundleId ?? name] },
      unlocked: true,
      verifyMs: call.deadline.remainingMs,
      async verify(deadline) {
        if (apps.processState(pid, instance) === "exited") {
          return { outcome: "verified", details: { verification_scope: "process_exit" } };
        }
        const open = await windows.list({ pids: [pid] }, deadline).catch(() => []);
        const dialog = open.find(({ kind }) => kind === "dialog");
        const why = dialog
          ? `its dialog ${quote(call.censored(dialog).title)} is open`
          : open.length > 0
          ? "it may be busy, or asking to save"
          : "its windows have closed, and it stays in the background";
        return { outcome: "contradicted", message: `${JSON.stringify(name)} is still running; ${why}` };
      },
    });
    const target = { kind: "app", name, process: { pid, instance } };
    return { ...result, target, app: name, method: args.force ? "force" : "graceful" };
  },
});
