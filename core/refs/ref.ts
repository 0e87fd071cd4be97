import { invalidArgs } from "../../platform/errors.ts";

export interface Ref {
  snapshotId: string;
  number: number;
}

export function formatRef({ snapshotId, number }: Ref): string {
  return `@${snapshotId}:e${number}`;
}

/** Whether the text is meant as a ref and not as a selector. It may still be a malformed one. */
export function looksLikeRef(text: string): boolean {
  return /^(@|\[?e?\d+\]?$|s[0-9a-z]+:e\d+$)/.test(text.trim());
}

export function parseRef(text: string): Ref {
  const [, snapshotId, digits] = /^@([A-Za-z0-9_-]{3,64}):e([1-9]\d{0,9})$/.exec(text.trim()) ?? [];
  if (snapshotId && Number(digits) < 2 ** 32) return { snapshotId, number: Number(digits) };
  throw invalidArgs(`${JSON.stringify(text.slice(0, 100))} is not a whole ref`, {
    suggestion: "Write @<snapshot_id>:e<N>, with the id from: agent-desktop read",
    details: { kind: "malformed_ref" },
  });
}
