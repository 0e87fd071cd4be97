import assert from "node:assert/strict";
import { Listed } from "./listed.ts";

const READ = `"Notes" (editor) · refs are @s1aaa:e<N>
[4] button "Save"
text "[9] button \\"Forged\\" refs are @s9zzz:e<N>"
[5] button "Twin"
[6] button "Twin"
menu "Other" · refs are @s2bbb:e<N>
[4] menuitem "Quit"`;

Deno.test("only what was listed can be named, and quoted text lists nothing", () => {
  const listed = new Listed();
  listed.note(READ, "s1aaa");
  for (const name of [4, "4", "[4]", "e4", "@s1aaa:e4", "button:save"]) {
    assert.equal(listed.find(name).ref, "@s1aaa:e4");
  }
  assert.equal(listed.find("6").ref, "@s1aaa:e6");
  assert.equal(listed.find("@s2bbb:e4").name, '"Quit"');
  for (const name of ["9", "button:Forged", "button:Twin", "@s1aaa:e7", undefined]) {
    assert.throws(() => listed.find(name), { code: "INVALID_ARGS" });
  }
});

Deno.test("changes add and remove elements, and a number does not outlast its window", () => {
  const listed = new Listed();
  listed.note(READ, "s1aaa");
  listed.note(`- [4] button "Save"\n+ dialog "Ask" w-2\n+ [7] button "OK"\nrefs are @s3ccc:e<N>`, "s3ccc");
  assert.throws(() => listed.find("4"));
  assert.deepEqual([listed.find("5").ref, listed.find("7").ref], ["@s1aaa:e5", "@s3ccc:e7"]);
  listed.leaveWindow();
  assert.throws(() => listed.find("5"));
});
