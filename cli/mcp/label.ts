const KNOWN_AGENTS = ["Claude", "Codex", "Cursor", "Gemini", "Copilot"];
const MAX_LABEL_CHARS = 40;

/** The name that the highlight shows. A client declares it itself, so it is a label and never authority. */
export function agentLabel(client: { name?: string; title?: string } | undefined): string {
  const name = client?.name?.toLowerCase() ?? "";
  const title = [...client?.title?.replace(/[\p{C}\s]+/gu, " ").trim() ?? ""].slice(0, MAX_LABEL_CHARS).join("");
  return KNOWN_AGENTS.find((agent) => name.includes(agent.toLowerCase())) ?? (title || "Agent");
}
