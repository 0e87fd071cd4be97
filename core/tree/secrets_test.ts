import assert from "node:assert/strict";
import { node, windowOf } from "../../test/unit/nodes.ts";
import { PrivateFolder } from "../private_folder.ts";
import { Secrets } from "./secrets.ts";

Deno.test("a declared secret outlasts the daemon, even after a power cut had emptied the file", () => {
  const root = Deno.makeTempDirSync();
  using _root = { [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }) };
  Deno.writeTextFileSync(`${root}/secret-fields@.json`, "");
  const engine = { stateRoot: new PrivateFolder(root) };
  const window = { pid: 1, processInstance: "1", provider: { durableKeys: true } };
  const fields = ["Code", "Name"].map((name) => node("textfield", name, { value: "1234" }));
  new Secrets(engine).declare(window, fields[0]);
  new Secrets(engine).mark(window, windowOf(...fields));
  assert.deepEqual(fields.map(({ value }) => value), [undefined, "1234"]);
});
