import assert from "node:assert/strict";
import { node, windowOf } from "../../test/unit/nodes.ts";
import { isSendControl, keysSend } from "./sending.ts";

Deno.test("Send and Post controls are known in each language, and their look-alikes are not", () => {
  const sending = [
    "Send",
    "Send now",
    "Post",
    "Enviar",
    "Publicar",
    "Envoyer",
    "Publier",
    "Nachricht senden",
    "Posten",
    "Postar",
    "发送",
    "發佈",
    "送信",
    "投稿する",
  ];
  for (const name of sending) assert.ok(isSendControl("button", name), name);
  for (const name of ["Sender", "Postpone", "Send to Back", "Save", "送信済み"]) {
    assert.ok(!isSendControl("button", name), name);
  }
  assert.ok(!isSendControl("checkbox", "Send usage statistics"));
});

Deno.test("Enter sends in a composer, and not in another field of the same window", () => {
  const search = node("textfield", "Search messages");
  const name = node("textfield", "Name");
  const unnamed = node("textfield", "", { states: ["multiline"], value: "hi" });
  const send = node("button", "Send");
  const tree = windowOf(search, name, node("group", "", {}, unnamed, send));
  const sends = (focused, key, ...modifiers) => keysSend(tree, focused, { key, modifiers });
  assert.deepEqual([search, name, unnamed, undefined].map((focused) => sends(focused, "return")), [
    false,
    false,
    true,
    true,
  ]);
  assert.deepEqual([sends(unnamed, "return", "shift"), sends(name, "return", "ctrl"), sends(send, "space")], [
    false,
    true,
    true,
  ]);
});
