/** Writes skills into agents' skills folders, without overwriting what someone else wrote there. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type Skill, skillCalled } from "../../core/skills.ts";
import { VERSION } from "../../core/version.ts";
import { invalidArgs } from "../../platform/errors.ts";
import { ifPresent, readJson, writeFailure } from "../../platform/files.ts";
import { AGENT_FOLDERS, type AgentName } from "./agents.ts";

/** Kept in each installed skill's folder: the hash of every file as it was written. */
const RECEIPT = ".agent-desktop.json";
const RECEIPT_FORMAT = 1;

export interface InstallRequest {
  names?: string[];
  agent?: AgentName;
  dir?: string;
  project?: boolean;
  force?: boolean;
}

interface Installation {
  folder: string;
  files: Record<string, string>;
  /** Files of an earlier version, unchanged since, that this one no longer has. */
  obsolete: string[];
  /** Files that would be overwritten and are not as we left them. */
  edited: string[];
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function readReceipt(folder: string): Record<string, string> {
  const { format, files = {} } = readJson<{ format: number; files: Record<string, string> }>(join(folder, RECEIPT)) ??
    {};
  return format === RECEIPT_FORMAT ? files : {};
}

function planInstallation(skill: Skill, skillsFolder: string): Installation {
  // Among other tools' skills, "linux" would say nothing. The name inside must match the folder's.
  const name = skill.aliases[0]!;
  const folder = join(skillsFolder, name);
  const files = { "SKILL.md": skill.content.replace(/^name:.*$/m, `name: ${name}`), ...skill.references };
  const receipt = readReceipt(folder);
  const present = (path: string): string | undefined => {
    const text = ifPresent(() => Deno.readTextFileSync(join(folder, path)));
    return text === undefined ? undefined : hashOf(text);
  };
  const isOurs = (path: string): boolean => /^references\/[\w.-]+$/.test(path) && present(path) === receipt[path];
  return {
    folder,
    files,
    obsolete: Object.keys(receipt).filter((path) => !(path in files) && isOurs(path)),
    edited: Object.entries(files)
      .filter(([path, text]) => ![undefined, receipt[path], hashOf(text)].includes(present(path)))
      .map(([path]) => join(folder, path)),
  };
}

function install({ folder, files, obsolete }: Installation): void {
  const hashes = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, hashOf(text)]));
  const receipt = JSON.stringify({ format: RECEIPT_FORMAT, version: VERSION, files: hashes });
  for (const [path, text] of Object.entries({ ...files, [RECEIPT]: receipt })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  for (const path of obsolete) rmSync(join(folder, path));
}

function skillsFolders({ agent, dir, project }: InstallRequest, cwd: string): string[] {
  if (dir !== undefined) return [resolve(cwd, dir)];
  const base = project ? cwd : homedir();
  const inUse = Object.values(AGENT_FOLDERS).filter((folder) => existsSync(join(base, folder)));
  const chosen = agent ? [AGENT_FOLDERS[agent]] : inUse.length > 0 ? inUse : [AGENT_FOLDERS.agents];
  return chosen.map((folder) => join(base, folder, "skills"));
}

function writing<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw writeFailure(folder, cause);
  }
}

export function installSkills(request: InstallRequest, cwd: string): { installed: string[]; version: string } {
  const skills = [...new Set((request.names ?? ["desktop", "platform"]).map(skillCalled))];
  const installations = skillsFolders(request, cwd)
    .flatMap((folder) => skills.map((skill) => writing(folder, () => planInstallation(skill, folder))));
  const edited = installations.flatMap(({ edited }) => edited);
  if (edited.length > 0 && !request.force) {
    throw invalidArgs(`Nothing was installed, since ${edited[0]} holds changes that would be lost`, {
      suggestion: "Move it away, or add --force to overwrite it",
      details: { kind: "edited_files", paths: edited },
    });
  }
  for (const installation of installations) writing(installation.folder, () => install(installation));
  return { installed: installations.map(({ folder }) => folder), version: VERSION };
}
