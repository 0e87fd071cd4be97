import assert from "node:assert/strict";
import manifest from "../../deno.json" with { type: "json" };
import npmManifest from "../../package.json" with { type: "json" };
import { REPOSITORY } from "../support/mod.ts";
import { fromConda, needingConda } from "./tools.ts";

Deno.test(needingConda("the workflow passes actionlint"), async () => {
  const actionlint = new Deno.Command(fromConda("actionlint", "1.7.12"), { cwd: REPOSITORY });
  const { success, stdout, stderr } = await actionlint.output();
  assert.ok(success, new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr));
});

Deno.test("the two manifests agree on the versions", () => {
  assert.equal(`npm:zod@${npmManifest.dependencies.zod}`, manifest.imports.zod);
  assert.equal(npmManifest.version, manifest.version);
});
