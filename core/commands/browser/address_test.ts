import assert from "node:assert/strict";
import { parseAddress } from "./address.ts";

Deno.test("an address without a scheme gets https, or http on this machine", () => {
  assert.equal(parseAddress("example.com/a?b").href, "https://example.com/a?b");
  assert.equal(parseAddress("localhost:3000").href, "http://localhost:3000/");
  assert.equal(parseAddress("localhost.example.com").href, "https://localhost.example.com/");
});

Deno.test("script, settings pages and credentials are refused", () => {
  const refused = [
    "javascript:alert(1)",
    " JavaScript:1",
    "chrome://settings",
    "data:text/html,x",
    "",
    "http://a:b@c/",
  ];
  for (const text of refused) assert.throws(() => parseAddress(text), { code: "INVALID_ARGS" }, text);
});
