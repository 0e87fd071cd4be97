import type { Deadline } from "./deadline.ts";

export type ClipboardContent =
  | { type: "text"; text: string }
  | { type: "image"; png: Uint8Array }
  /** Absolute paths. */
  | { type: "files"; paths: readonly string[] };

export interface Clipboard {
  /** Undefined when it holds nothing of that type. Content that its owner marked as a secret is POLICY_DENIED. */
  get(type: ClipboardContent["type"], deadline: Deadline): Promise<ClipboardContent | undefined>;
  /** Undefined clears it. Where the owner must serve the content, the back end holds `Host.stayAwake` meanwhile. */
  set(content: ClipboardContent | undefined, deadline: Deadline): Promise<void>;
}
