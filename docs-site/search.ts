import { withoutFrontMatter } from "../core/skills.ts";
import { type Page, PAGES } from "./pages.ts";

export interface Hit {
  page: Page;
  /** The text around the first match: before it, the match itself, and after it. */
  excerpt: [before: string, match: string, after: string];
}

const MAX_HITS = 30;
const CONTEXT_CHARS = 90;
/** In occurrences: a word in the title outweighs any number in the text, which count up to this. */
const TITLE_WEIGHT = 20;

function plainText(markdown: string): string {
  return withoutFrontMatter(markdown)
    .replace(/^# .*$|^```.*$|^[-| :]+$/gm, "")
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/^#+ |[`\\]|\*\*/gm, "")
    .replace(/[\s|]+/g, " ");
}

function excerptOf(text: string, word: string): Hit["excerpt"] {
  const at = text.toLowerCase().indexOf(word);
  const [start, end] = at < 0 ? [0, 0] : [at, at + word.length];
  const before = text.slice(0, start);
  const after = text.slice(end);
  return [
    before.length > CONTEXT_CHARS ? before.slice(-CONTEXT_CHARS).replace(/^\S*/, "…") : before,
    text.slice(start, end),
    after.length > CONTEXT_CHARS ? after.slice(0, CONTEXT_CHARS).replace(/\S*$/, "…") : after,
  ];
}

/** The pages that hold every word, best first. */
export function search(query: string): Hit[] {
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  if (words.length === 0) return [];
  const scored = PAGES.flatMap((page) => {
    const text = plainText(page.markdown);
    const [title, body] = [page.title.toLowerCase(), text.toLowerCase()];
    const scores = words.map((word) =>
      title.includes(word) ? TITLE_WEIGHT : Math.min(body.split(word).length - 1, TITLE_WEIGHT - 1)
    );
    if (scores.includes(0)) return [];
    const score = scores.reduce((sum, it) => sum + it) + (title === words.join(" ") ? TITLE_WEIGHT : 0);
    return [{ page, score, excerpt: excerptOf(text, words[0]!) }];
  });
  return scored.sort((a, b) => b.score - a.score).slice(0, MAX_HITS);
}
