import assert from "node:assert/strict";
import { PrivateFolder } from "../private_folder.ts";
import { KEPT_NAMESPACES, SavedRefs } from "./saved.ts";

Deno.test("a new session for each job does not fill the disk, and the one in use keeps its refs", () => {
  const root = Deno.makeTempDirSync();
  using _root = { [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }) };
  const saved = new SavedRefs(new PrivateFolder(root));
  const snapshot = { version: 1, windows: [] };
  saved.write("@steady", "first", snapshot);
  for (let job = 0; job < KEPT_NAMESPACES + 20; job++) {
    saved.write(`@job-${job}`, "only", snapshot);
    Deno.utimeSync(`${root}/refs/@job-${job}`, job, job);
  }
  assert.equal([...Deno.readDirSync(`${root}/refs`)].length, KEPT_NAMESPACES);
  assert.deepEqual([saved.read("@steady", "first"), saved.read("@job-0", "only")], [snapshot, undefined]);
});
