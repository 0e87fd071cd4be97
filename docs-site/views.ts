/** The site's HTML. It has no script, so it works in any browser and under a strict content policy. */
import { html, raw } from "hono/html";
import { VERSION } from "../core/version.ts";
import { renderMarkdown } from "./markdown.ts";
import { type Page, PAGES, SECTIONS } from "./pages.ts";
import type { Hit } from "./search.ts";

type Html = ReturnType<typeof html>;

function navigationItem(page: Page, current: Page | undefined): Html {
  const isOpen = page === current || page.url === current?.parent;
  const children = isOpen ? PAGES.filter(({ parent }) => parent === page.url) : [];
  const link = html`<a href="${page.url}" aria-current="${page === current ? "page" : "false"}">${page.title}</a>`;
  const nested = children.length > 0 && html`<ul>${children.map((child) => navigationItem(child, current))}</ul>`;
  return html`<li>${link}${nested}</li>`;
}

function navigation(current: Page | undefined): Html[] {
  return SECTIONS.map((name) => {
    const pages = PAGES.filter(({ section, parent }) => section === name && !parent);
    return html`
      <h2>${name}</h2>
      <ul>${pages.map((page) => navigationItem(page, current))}</ul>
    `;
  });
}

function layout(title: string, content: Html, { current, query }: { current?: Page; query?: string } = {}): Html {
  return html`
    <!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>${title} · agent-desktop</title>
        <link rel="icon" href="data:,">
        <link rel="stylesheet" href="/style.css">
      </head>
      <body>
        <header>
          <a href="/">agent-desktop <small>${VERSION}</small></a>
          <form action="/search" role="search">
            <input type="search" name="q" value="${query}" placeholder="Search" aria-label="Search">
          </form>
        </header>
        <main>${content}</main>
        <nav aria-label="Pages">${navigation(current)}</nav>
      </body>
    </html>
  `;
}

export function pageView(page: Page): Html {
  const footer =
    html`<footer><a href="${page.url}.md">This page as Markdown</a> · <a href="/llms.txt">llms.txt</a></footer>`;
  return layout(page.title, html`${raw(renderMarkdown(page))}${footer}`, { current: page });
}

export function searchView(query: string, hits: readonly Hit[]): Html {
  const items = hits.map(({ page, excerpt: [before, match, after] }) =>
    html`
      <li>
        <a href="${page.url}">${page.title}</a> <small>${page.section}</small>
        <p>${before}${match && html`<mark>${match}</mark>`}${after}</p>
      </li>
    `
  );
  const results = hits.length > 0 ? html`<ol class="hits">${items}</ol>` : html`<p>No page has all of those words.</p>`;
  return layout("Search", html`<h1>Search for “${query}”</h1>${results}`, { query });
}

export function notFoundView(): Html {
  return layout(
    "Not found",
    html`
      <h1>Not found</h1>
      <p>There is no such page. Try the search or the list of pages.</p>
    `,
  );
}
