/** A page's Markdown as HTML. */
import { posix } from "node:path";
import { html } from "hono/html";
import { Marked } from "marked";
import { withoutFrontMatter } from "../core/skills.ts";
import { IMAGES } from "./images.ts";
import { type Page, PAGES } from "./pages.ts";

function escapeHtml(text: string): string {
  return String(html`${text}`);
}

/** The anchor that GitHub gives a heading, so that one link works in both places. */
function anchorOf(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
}

/** Where a link leads on this site. Undefined for a file of the repository that the site does not have. */
function targetOf(href: string, from: Page): string | undefined {
  if (/^(https?:|#)/.test(href)) return href;
  const [path = "", anchor] = href.split("#");
  const source = posix.join(posix.dirname(from.source), path).replace(/\/$/, "");
  if (/^commands\/[\w-]+\.json$/.test(source) || Object.hasOwn(IMAGES, source)) return `/${source}`;
  const page = PAGES.find((it) => it.source === source || it.source === `${source}/SKILL.md`);
  return page && page.url + (anchor ? `#${anchor}` : "");
}

export function renderMarkdown(page: Page): string {
  const marked = new Marked({
    renderer: {
      html: ({ text }) => text.startsWith("<!--") ? "" : escapeHtml(text),
      // Only an embedded picture is shown, so that nothing is fetched.
      image({ href, text }): string {
        const target = targetOf(href, page);
        return String(target?.startsWith("/") ? html`<img src="${target}" alt="${text}">` : html`${text}`);
      },
      heading({ depth, text, tokens }): string {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      link({ href, tokens }): string {
        const target = targetOf(href, page);
        const label = this.parser.parseInline(tokens);
        return target ? `<a href="${escapeHtml(target)}">${label}</a>` : label;
      },
    },
  });
  return marked.parse(withoutFrontMatter(page.markdown), { async: false });
}
