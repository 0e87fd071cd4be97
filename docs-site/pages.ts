/** Every page of the site, in the order of its navigation. */
import { CLI_COMMANDS } from "../cli/commands.ts";
import { DOCUMENTS } from "../core/documents.ts";
import { type Skill, SKILLS, withoutFrontMatter } from "../core/skills.ts";
import { commandIndex, commandPage, slugOf } from "./reference.ts";

export const SECTIONS = ["Manual", "Skills", "Commands"] as const;

export interface Page {
  /** Its HTML is here, and its Markdown at this and `.md`. */
  url: string;
  /** Its place in the repository, real or imagined, from which its relative links start. */
  source: string;
  section: (typeof SECTIONS)[number];
  title: string;
  summary?: string;
  markdown: string;
  /** The page that it is listed under. */
  parent?: string;
}

function headingOf(markdown: string): string | undefined {
  return /^# (.+)$/m.exec(withoutFrontMatter(markdown))?.[1]?.replaceAll("`", "");
}

function manualPage(source: string, markdown: string): Page {
  const url = `/${source.replace(/\.md$/, "")}`;
  return { url, source, section: "Manual", title: headingOf(markdown) ?? source, markdown };
}

function skillPages({ name, summary, content, references }: Skill): Page[] {
  const url = `/skills/${name}`;
  return [
    { url, source: `skills/${name}/SKILL.md`, section: "Skills", title: name, summary, markdown: content },
    ...Object.entries(references).map(([path, markdown]): Page => (
      { ...manualPage(`skills/${name}/${path}`, markdown), section: "Skills", parent: url }
    )),
  ];
}

export const HOME: Page = { ...manualPage("README.md", DOCUMENTS["README.md"] ?? ""), title: "Overview" };

export const PAGES: readonly Page[] = [
  HOME,
  ...Object.entries(DOCUMENTS)
    .filter(([source]) => source !== HOME.source && !source.startsWith("skills/"))
    .map(([source, markdown]) => manualPage(source, markdown))
    .sort((a, b) => a.title.localeCompare(b.title)),
  ...SKILLS.flatMap(skillPages),
  { url: "/commands", source: "commands.md", section: "Commands", title: "All commands", markdown: commandIndex() },
  ...CLI_COMMANDS.map((command): Page => ({
    url: `/commands/${slugOf(command)}`,
    source: `commands/${slugOf(command)}.md`,
    section: "Commands",
    title: command.name,
    summary: command.summary,
    markdown: commandPage(command),
    parent: "/commands",
  })),
];
