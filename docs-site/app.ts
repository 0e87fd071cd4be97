/** The docs site: HTML for people; Markdown, JSON Schema and llms.txt for agents. */
import { Buffer } from "node:buffer";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { getMimeType } from "hono/utils/mime";
import { CLI_COMMANDS } from "../cli/commands.ts";
import { SKILLS } from "../core/skills.ts";
import { VERSION } from "../core/version.ts";
import { IMAGES } from "./images.ts";
import { HOME, type Page, PAGES, SECTIONS } from "./pages.ts";
import { commandSchema, slugOf } from "./reference.ts";
import { search } from "./search.ts";
import style from "./style.css" with { type: "text" };
import { notFoundView, pageView, searchView } from "./views.ts";

const MARKDOWN = { "content-type": "text/markdown; charset=utf-8" };

const OWN_CONTENT_ONLY = {
  defaultSrc: ["'none'"],
  styleSrc: ["'self'"],
  imgSrc: ["'self'", "data:"],
  formAction: ["'self'"],
};

function llmsIndex(): string {
  const entry = ({ title, url, summary }: Page): string => `- [${title}](${url}.md)${summary ? `: ${summary}` : ""}`;
  return [
    "# agent-desktop",
    `> Version ${VERSION}. Lets an AI agent read and operate desktop apps through the accessibility tree.`,
    "Start with /skills/desktop.md. A command's JSON Schema is at its address with .json for .md.",
    ...SECTIONS.map((name) => `## ${name}\n\n${PAGES.filter(({ section }) => section === name).map(entry).join("\n")}`),
  ].join("\n\n") + "\n";
}

export function createDocsApp(): Hono {
  const app = new Hono({ strict: false });
  const serve = (url: string, page: Page): void => {
    app.get(url, (c) => c.html(pageView(page)));
    app.get(`${url}.md`, (c) => c.body(page.markdown, 200, MARKDOWN));
  };
  app.use(secureHeaders({ contentSecurityPolicy: OWN_CONTENT_ONLY, strictTransportSecurity: false }));
  app.get("/", (c) => c.html(pageView(HOME)));
  for (const page of PAGES) serve(page.url, page);
  for (const { name, aliases } of SKILLS) {
    const page = PAGES.find(({ url }) => url === `/skills/${name}`)!;
    for (const alias of [...aliases, `${name}/SKILL`]) serve(`/skills/${alias}`, page);
  }
  for (const command of CLI_COMMANDS) {
    app.get(`/commands/${slugOf(command)}.json`, (c) => c.json(commandSchema(command)));
  }
  for (const [path, base64] of Object.entries(IMAGES)) {
    app.get(`/${path}`, (c) => c.body(Buffer.from(base64, "base64"), 200, { "content-type": getMimeType(path)! }));
  }
  app.get("/search", (c) => {
    const query = c.req.query("q") ?? "";
    return c.html(searchView(query, search(query)));
  });
  app.get("/llms.txt", (c) => c.text(llmsIndex()));
  app.get("/llms-full.txt", (c) => c.text(PAGES.map(({ markdown }) => markdown).join("\n\n")));
  app.get("/style.css", (c) => c.body(style, 200, { "content-type": "text/css; charset=utf-8" }));
  app.notFound((c) => c.html(notFoundView(), 404));
  return app;
}
