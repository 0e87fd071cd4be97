import assert from "node:assert/strict";
import { at, node, windowOf } from "../../test/unit/nodes.ts";
import { assignLabels, labelSearches } from "./labels.ts";
import { Secrets } from "./secrets.ts";

function labelled(...children) {
  const tree = windowOf(...children);
  assignLabels(tree, labelSearches(tree));
  return tree;
}

Deno.test("a field takes the label before it on its line, whatever the tree's order", () => {
  const [user, pin] = [node("textfield", "", at(120, 0)), node("textfield", "", at(120, 30))];
  const tree = labelled(pin, node("statictext", "PIN:", at(0, 30)), user, node("statictext", "User:", at(0, 0)));
  assert.deepEqual([tree.nameOf(user), tree.nameOf(pin)], ["User:", "PIN:"]);
});

Deno.test("failing that it takes the one just above, and never a far one", () => {
  const [near, far] = [node("textfield", "", at(0, 25)), node("textfield", "", at(0, 300))];
  const tree = labelled(node("statictext", "City", at(0, 0)), near, far);
  assert.deepEqual([tree.nameOf(near), tree.nameOf(far)], ["City", ""]);
});

Deno.test("what joins two fields is no label", () => {
  for (const joiner of ["x", "/", "×", " - "]) {
    const field = node("textfield", "", at(120, 0));
    assert.equal(labelled(node("statictext", joiner, at(0, 0)), field).nameOf(field), "");
  }
});

Deno.test("the text in a list's last row does not name the field below", () => {
  const field = node("textfield", "", at(0, 25));
  assert.equal(labelled(node("row", "", {}, node("statictext", "12*34", at(0, 0))), field).nameOf(field), "");
});

Deno.test("a column's heading does not name the first of its fields", () => {
  const fields = [[120, 25], [240, 25], [120, 50], [240, 50]].map(([x, y]) => node("incrementor", "", at(x, y)));
  const texts = Object.entries({ Width: [120, 0], Height: [240, 0], Old: [0, 25], New: [0, 50] })
    .map(([name, [x, y]]) => node("statictext", name, at(x, y)));
  const tree = labelled(...texts, ...fields);
  assert.deepEqual(fields.map((field) => tree.nameOf(field)), ["Old", "", "New", ""]);
});

Deno.test("a field is secret by its label, and stays so when read alone", () => {
  const [secrets, window] = [new Secrets({ stateRoot: { path: "/absent" } }), { pid: 1, processInstance: "1" }];
  const field = () => node("textfield", "", { key: "f", value: "hunter2" }, node("statictext", "hunter2"));
  const shipping = node("textfield", "Shipping", { value: "here" });
  for (const tree of [labelled(node("statictext", "Contraseña"), field(), shipping), labelled(field())]) {
    secrets.mark(window, tree);
    assert.ok(tree.byKey("f").states.has("secure"));
    assert.doesNotMatch(tree.nodes.map(({ name, value }) => `${name} ${value}`).join(), /hunter2/);
  }
  assert.equal(shipping.value, "here");
});
