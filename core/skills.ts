/** The embedded skills, in the Agent Skills layout. */
import { invalidArgs } from "../platform/errors.ts";
import { DOCUMENTS } from "./documents.ts";

export interface Skill {
  name: string;
  aliases: string[];
  summary: string;
  /** SKILL.md, with its front matter. */
  content: string;
  /** By path within the skill: `references/workflows.md`. */
  references: Record<string, string>;
  platform?: string;
  /** For a platform's skill, whether it is this system's. */
  current?: boolean;
}

const PLATFORM_SKILLS: Record<string, string> = { linux: "linux", windows: "windows", darwin: "macos" };
const IRREGULAR_ALIASES: Record<string, string> = { desktop: "agent-desktop", jev: "jev-desktop" };

const FRONT_MATTER = /^---\n(.*?)\n---\n+/s;

export function withoutFrontMatter(markdown: string): string {
  return markdown.replace(FRONT_MATTER, "");
}

function descriptionOf(content: string): string {
  const value = /^description:(.*(?:\n[ \t].*)*)/m.exec(FRONT_MATTER.exec(content)?.[1] ?? "")?.[1] ?? "";
  return value.replace(/\s+/g, " ").trim().replace(/^[>|]-? /, "").replace(/^(["'])(.*)\1$/, "$2");
}

function loadSkill(name: string): Skill {
  const folder = `skills/${name}/`;
  const content = DOCUMENTS[`${folder}SKILL.md`]!;
  const references = Object.entries(DOCUMENTS)
    .filter(([path]) => path.startsWith(`${folder}references/`))
    .map(([path, text]) => [path.slice(folder.length), text]);
  const current = name === PLATFORM_SKILLS[Deno.build.os];
  return {
    name,
    aliases: [IRREGULAR_ALIASES[name] ?? `agent-desktop-${name}`, ...current ? ["platform"] : []],
    summary: descriptionOf(content),
    content,
    references: Object.fromEntries(references),
    ...Object.values(PLATFORM_SKILLS).includes(name) && { platform: name, current },
  };
}

export const SKILLS: readonly Skill[] = Object.keys(DOCUMENTS)
  .flatMap((path) => /^skills\/([^/]+)\/SKILL\.md$/.exec(path)?.[1] ?? [])
  .map(loadSkill);

export function findSkill(name: string): Skill | undefined {
  const wanted = name.toLowerCase();
  return SKILLS.find((it) => it.name === wanted || it.aliases.includes(wanted));
}

export function skillCalled(name: string): Skill {
  const skill = findSkill(name);
  if (skill) return skill;
  const names = [...SKILLS.map((it) => it.name), "platform"];
  throw invalidArgs(`Unknown skill ${JSON.stringify(name)}; use one of: ${names.join(", ")}`, {
    suggestion: "agent-desktop skills list",
  });
}

/** The path of a reference that is named as `references/x.md`, `x.md` or `x`. */
function referenceCalled(skill: Skill, name: string): string {
  const path = `references/${name.toLowerCase().replace(/^references\/|\.md$/g, "")}.md`;
  if (path in skill.references) return path;
  const known = Object.keys(skill.references).join(", ") || "none";
  throw invalidArgs(`The skill ${skill.name} has no reference ${JSON.stringify(name)}; it has: ${known}`, {
    suggestion: `agent-desktop skills get ${skill.name}`,
  });
}

function withReferences({ content, references }: Skill): string {
  return [content, ...Object.entries(references).map(([path, text]) => `<!-- ${path} -->\n\n${text}`)].join("\n");
}

/** The data of `skills get`. */
export function guide(
  { name, reference, full = false }: { name: string; reference?: string; full?: boolean },
): { skill: string; content: string; reference?: string; full?: boolean } {
  const skill = skillCalled(name);
  if (reference === undefined) {
    return { skill: skill.name, content: full ? withReferences(skill) : skill.content, full };
  }
  const path = referenceCalled(skill, reference);
  return { skill: skill.name, content: skill.references[path]!, reference: path };
}
