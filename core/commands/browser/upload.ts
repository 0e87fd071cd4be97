import { statSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { invalidArgs } from "../../../platform/errors.ts";
import { awaitActionable, fresh } from "../../actions/actionability.ts";
import { applyChange } from "../../actions/pipeline.ts";
import { targetArgs } from "../../args.ts";
import { defineChange } from "../../command.ts";
import { resolveElement } from "../../element.ts";
import { observe } from "../../tree/view.ts";

export const upload = defineChange({
  name: "browser upload",
  summary: "Give files to a page's file input, or to the button that asks for them",
  capability: "browser",
  args: { ...targetArgs, files: z.array(z.string().min(1)).min(1).max(100).describe("The files") },
  positionals: ["ref_id", "files"],
  async run(call, args) {
    const paths = args.files.map((file) => call.path(file));
    const missing = paths.find((path) => !statSync(path, { throwIfNoEntry: false })?.isFile());
    if (missing) throw invalidArgs(`${JSON.stringify(missing)} is not a file`);
    const element = await awaitActionable(call, await resolveElement(call, args.ref_id, args), false);
    const { window, node } = element;
    call.require("input", window);
    const plan = await call.engine.browser.planUpload(window, node, paths, call.deadline);
    const result = await applyChange(call, {
      route: "accessibility",
      plan,
      element,
      effect: { kind: "click" },
      recheck: () => fresh(call, element).then(() => undefined),
      async verify(deadline) {
        using view = await observe(call, window, { root: node.handle, extent: "node", deadline });
        // A button shows no files, and a page may empty its input as soon as it has read them.
        return view.root.value === paths.map((path) => basename(path)).join(", ")
          ? {
            outcome: "verified",
            details: { verification_scope: "element_value", application_commit: "not_verified" },
          }
          : { outcome: "unverified", reason: "insufficient_evidence" };
      },
    });
    return { ...result, files: paths };
  },
});
