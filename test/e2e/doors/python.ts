import { join } from "node:path";
import { REPOSITORY } from "../../support/mod.ts";

/** A Python command line that runs `script` after the binding that the ffi skill shows. */
export function withBinding(script) {
  const page = Deno.readTextFileSync(join(REPOSITORY, "skills", "ffi", "references", "python.md"));
  const binding = /```python\n([^]*?)```/.exec(page)[1].replace(
    "libagent_",
    join(REPOSITORY, "dist", "lib", "libagent_"),
  );
  return ["/usr/bin/python3", "-c", `${binding}\n${script}`];
}
