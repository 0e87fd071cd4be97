import assert from "node:assert/strict";
import { CLI_COMMANDS } from "../cli/commands.ts";
import { DOCUMENTS } from "../core/documents.ts";
import { createDocsApp } from "./app.ts";
import { renderMarkdown } from "./markdown.ts";
import { HOME } from "./pages.ts";

const app = createDocsApp();

async function textAt(path) {
  const response = await app.request(path);
  assert.equal(response.status, 200, path);
  return await response.text();
}

Deno.test("every page is reached from the first, and every link and anchor leads somewhere", async () => {
  const pages = new Map();
  const links = new Set(["/"]);
  for (const link of links) {
    const [path, anchor] = link.split("#");
    if (!pages.has(path)) pages.set(path, await textAt(path));
    if (anchor) assert.ok(pages.get(path).includes(`id="${anchor}"`), link);
    for (const [, href] of pages.get(path).matchAll(/(?:href|src)="([/#][^"]*)"/g)) {
      links.add(href[0] === "#" ? path + href : href);
    }
  }
  for (const { name } of CLI_COMMANDS) assert.ok(pages.has(`/commands/${name.replace(" ", "-")}.json`), name);
  const texts = new Set(pages.values());
  for (const [path, markdown] of Object.entries(DOCUMENTS)) assert.ok(texts.has(markdown), path);
});

Deno.test("agents get Markdown, an index and schemas", async () => {
  assert.equal(await textAt("/skills/desktop.md"), DOCUMENTS["skills/desktop/SKILL.md"]);
  assert.equal(await textAt("/skills/platform.md"), DOCUMENTS["skills/linux/SKILL.md"]);
  const listed = [...(await textAt("/llms.txt")).matchAll(/^- \[.*?\]\((.*?)\)/gm)].map(([, path]) => path);
  assert.ok(listed.includes("/commands/click.md"));
  await Promise.all(listed.map(textAt));
  const schema = JSON.parse(await textAt("/commands/desktop-start.json"));
  assert.deepEqual([schema.required, schema.properties.share_home.type], [["name"], "boolean"]);
  assert.equal((await app.request("/docs/..%2Fdeno.json")).status, 404);
});

Deno.test("a search puts the page of that name first", async () => {
  assert.match(await textAt("/search?q=Set-Value"), /class="hits">\s*<li>\s*<a href="\/commands\/set-value"/);
  assert.match(await textAt("/search?q=click+qqqzzz"), /No page has/);
});

Deno.test("markup in a query or a document stays text", async () => {
  assert.doesNotMatch(await textAt(`/search?q=${encodeURIComponent('"><script>')}`), /<script/);
  const markdown = "<script>a</script>\n\nA <b>b</b> ![c](https://example.org/c.png) [d](javascript:e)";
  assert.doesNotMatch(renderMarkdown({ ...HOME, markdown }), /<(script|b|img|a)\b/);
});
