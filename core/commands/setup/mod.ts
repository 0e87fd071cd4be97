import { desktopExec, desktopList, desktopStart, desktopStop } from "./desktop.ts";
import { permissions } from "./permissions.ts";
import { skillsGet, skillsList, skillsPath } from "./skills.ts";

export const setupCommands = [
  permissions,
  skillsList,
  skillsGet,
  skillsPath,
  desktopStart,
  desktopList,
  desktopExec,
  desktopStop,
] as const;
