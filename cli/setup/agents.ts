/** Each agent's folder, in the home folder or a project, that holds its `skills`. Several agents read `.agents`. */
export const AGENT_FOLDERS = {
  agents: ".agents",
  claude: ".claude",
  codex: ".codex",
  cursor: ".cursor",
  gemini: ".gemini",
} as const;

export type AgentName = keyof typeof AGENT_FOLDERS;
