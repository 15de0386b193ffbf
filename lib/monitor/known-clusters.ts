import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { hashOf, type Identity } from '@/lib/cluster/identity';
import { unique } from '@/lib/text/collections';
import { aliasesOf, idOf } from './cluster-ids';

const entrySchema = z.object({
  context: z.string().optional(),
  identity: z.object({
    uid: z.string().optional(),
    rootCa: z.string().optional(),
    address: z.string(),
    kubeconfigCa: z.string(),
  }),
  id: z.string(),
  /** Every other id that it has or had. */
  aliases: z.array(z.string()),
  /** The id under which its history began, and goes on. */
  historyId: z.string(),
  /** Another context had the same id, with no proof of being the same cluster. */
  isSetApart: z.boolean().optional(),
});

export type KnownCluster = z.infer<typeof entrySchema>;

const FILE = 'clusters.json';
const MAX_ENTRIES = 1000;

/** Which cluster each context led to when it last answered, so that links and history outlive an outage or a new id. */
export class KnownClusters {
  private entries: KnownCluster[] = [];
  private readonly file?: string;

  constructor(dataDir?: string) {
    this.file = dataDir && path.join(dataDir, FILE);
    this.load();
  }

  lastAt(context: string | undefined, address: string): KnownCluster | undefined {
    return this.entries.findLast((entry) => entry.context === context && entry.identity.address === address);
  }

  named(id: string): KnownCluster | undefined {
    return this.entries.findLast((entry) => entry.id === id || entry.aliases.includes(id));
  }

  remember(
    context: string | undefined,
    identity: Identity,
    { collides, hasHistory }: { collides: boolean; hasHistory(id: string): boolean },
  ): KnownCluster {
    this.load();
    const { uid, kubeconfigCa } = identity;
    const last = this.lastAt(context, identity.address);
    const wasRebuilt = uid && last?.identity.uid && last.identity.uid !== uid;
    const before = wasRebuilt ? undefined : last;
    const isSetApart = !uid && (collides || before?.isSetApart === true);
    const id = isSetApart ? hashOf(`${idOf(identity)} ${context}`) : idOf(identity);
    // Earlier releases named a cluster after the kubeconfig's CA where they could not read its UID.
    const inherits = !uid && hasHistory(kubeconfigCa) && !this.entries.some((each) => each.historyId === kubeconfigCa);
    // An id that a context loses to another is no longer its alias, and takes its history along.
    const kept = isSetApart && !before?.isSetApart ? undefined : before;
    const historyId =
      this.entries.find((each) => each.id === id)?.historyId ??
      (hasHistory(id) ? id : (kept?.historyId ?? (inherits ? kubeconfigCa : id)));
    const names = [...(isSetApart ? [] : aliasesOf(identity)), ...(kept ? [kept.id, ...kept.aliases] : [])];
    const aliases = unique(names).filter((name) => name !== id);
    const entry = { context, identity, id, aliases, historyId, isSetApart };
    this.entries = [...this.entries.filter((each) => each !== before), entry].slice(-MAX_ENTRIES);
    this.save();
    return entry;
  }

  /** Another instance may share the folder. A file that is missing or damaged is made anew as clusters answer. */
  private load(): void {
    try {
      if (this.file) this.entries = z.array(entrySchema).parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch {}
  }

  private save(): void {
    if (!this.file) return;
    const temporary = `${this.file}.${process.pid}.tmp`;
    try {
      writeFileSync(temporary, JSON.stringify(this.entries), { mode: 0o600 });
      renameSync(temporary, this.file);
    } catch {
      // History is in the same folder, and already says that it cannot be written.
      if (existsSync(temporary)) rmSync(temporary);
    }
  }
}
