/** Ref maps on disk, so that a ref outlives the daemon. They hold keyed hashes, and never text. */
import { createHmac } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ifPresent, namesIn, removeIfPresent, replaceFile } from "../../platform/files.ts";
import type { WindowInfo } from "../../platform/windows.ts";
import { loadKey } from "../files.ts";
import type { PrivateFolder } from "../private_folder.ts";
import { description, type Identity } from "./numbering.ts";

const savedSnapshot = z.object({
  version: z.literal(1),
  windows: z.array(z.object({
    id: z.string(),
    pid: z.number(),
    instance: z.string(),
    /** A digest by number. It is empty for an element that could not be told from another. */
    refs: z.record(z.string(), z.string()),
  })),
});

export type SavedSnapshot = z.output<typeof savedSnapshot>;

const DIGEST_CHARS = 16;
/** Nothing else removes the refs of a session that was never started, or of a desktop that is gone. */
export const KEPT_NAMESPACES = 256;

function oldestFirst(folder: string): string[] {
  const writtenAt = (name: string): number => ifPresent(() => Deno.statSync(join(folder, name)).mtime?.getTime()) ?? 0;
  return namesIn(folder).map((name) => ({ name, at: writtenAt(name) })).sort((a, b) => a.at - b.at).map(({ name }) =>
    name
  );
}

export class SavedRefs {
  private key?: Uint8Array;

  constructor(private readonly stateRoot: PrivateFolder) {}

  /** Where the provider's keys do not outlive the daemon, only the description can find the element again. */
  digest(window: WindowInfo, identity: Identity): string {
    const address = window.provider.durableKeys ? identity.handle.key : "";
    return createHmac("sha256", this.key ??= loadKey(join(this.stateRoot.open(), "refs.key"))).update(
      `${address}\0${description(identity)}`,
    )
      .digest("base64url").slice(0, DIGEST_CHARS);
  }

  write(namespace: string, id: string, snapshot: SavedSnapshot): void {
    if (!existsSync(this.folderOf(namespace))) {
      for (const old of oldestFirst(this.folderOf("")).slice(0, 1 - KEPT_NAMESPACES)) this.removeAll(old);
    }
    replaceFile(this.pathOf(namespace, id), JSON.stringify(snapshot));
  }

  read(namespace: string, id: string): SavedSnapshot | undefined {
    try {
      return savedSnapshot.parse(JSON.parse(Deno.readTextFileSync(this.pathOf(namespace, id))));
    } catch {
      return undefined;
    }
  }

  /** Oldest first. */
  list(namespace: string): string[] {
    return oldestFirst(this.folderOf(namespace)).filter((name) => name.endsWith(".json"))
      .map((name) => name.slice(0, -".json".length));
  }

  remove(namespace: string, id: string): void {
    removeIfPresent(this.pathOf(namespace, id));
  }

  removeAll(namespace: string): void {
    removeIfPresent(this.folderOf(namespace));
  }

  private folderOf(namespace: string): string {
    return join(this.stateRoot.path, "refs", namespace);
  }

  private pathOf(namespace: string, id: string): string {
    return join(this.folderOf(namespace), `${id}.json`);
  }
}
