import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sharedPath } from '@/e2e/shared-data';
import { readDump } from '@/lib/dump';
import { openSnapshot } from '@/lib/dump/snapshot-file';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf } from '@/lib/snapshot/objects';
import type { Collection, Snapshot } from '@/lib/snapshot/snapshot';

/** What was written down about a state before opvitals was asked. */
export interface Label {
  faulty: boolean;
  brokenAt: string | null;
  capturedAt: string;
  otherStatesInSnapshot?: string[];
}

const folderOf = (state: string) => sharedPath('real-operators', state);

export function labelOf(state: string): Label {
  return JSON.parse(readFileSync(path.join(folderOf(state), 'expected.json'), 'utf8'));
}

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Whether two entries of a list are the same one, going by the plain fields that the first has. */
function agrees(stored: unknown, full: unknown): boolean {
  if (!isRecord(stored) || !isRecord(full)) return false;
  const plain = Object.entries(stored).filter(([, value]) => !isRecord(value));
  // A field manager's entries differ only in their subresource.
  return (
    plain.length > 0 && stored.subresource === full.subresource && plain.every(([key, value]) => full[key] === value)
  );
}

/** The two were read seconds apart, so what the snapshot has is never replaced. */
function withMissingFields(stored: unknown, full: unknown): unknown {
  if (stored === undefined) return full;
  if (!isRecord(stored) || !isRecord(full)) return stored;
  if (Array.isArray(stored))
    return stored.map((item) =>
      withMissingFields(
        item,
        Object.values(full).find((each) => agrees(item, each)),
      ),
    );
  const keys = Object.keys({ ...stored, ...full });
  return Object.fromEntries(keys.map((key) => [key, withMissingFields(stored[key], full[key])]));
}

async function readObjectsAndLogs(state: string, now: string): Promise<Snapshot> {
  const folder = mkdtempSync(path.join(tmpdir(), 'opvitals-real-'));
  try {
    cpSync(folderOf(state), folder, { recursive: true, filter: (file) => !/\.json(\.gz)?$|metrics$/.test(file) });
    return await readDump(folder, { now });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The snapshot is from an earlier release. The objects and logs saved beside it supply what that release did not read. */
export async function snapshotOf(state: string): Promise<Snapshot> {
  const file = JSON.parse(String(gunzipSync(readFileSync(path.join(folderOf(state), 'snapshot.json.gz')))));
  const stored: Snapshot = file.snapshot;
  const dump = await readObjectsAndLogs(state, stored.asOf);
  const objectsOf = (kind: string) =>
    dump.collections.filter((each) => each.kind === kind).flatMap(({ items }) => items);
  const completed = stored.collections.map((collection) => {
    const full = new Map(objectsOf(collection.kind).map((item) => [keyOf(item), item]));
    const items = collection.items.map((item) => {
      const saved = full.get(keyOf(item));
      return withMissingFields(item, saved?.metadata.uid === item.metadata.uid ? saved : undefined);
    });
    return { ...collection, items };
  });
  const opened = openSnapshot({ ...file, snapshot: { ...stored, collections: completed } }, 'dump');
  // Only one operator's objects were saved, so they never show that another object is missing.
  const added = [...new Set(dump.collections.map(({ kind }) => kind))].map(
    (kind): Collection => ({ kind, state: 'not-collected', items: objectsOf(kind) }),
  );
  // Kueue's states were saved with every admission policy of the cluster.
  const { id: policies } = Kinds.AdmissionPolicy;
  if (state.startsWith('kueue/')) added.push({ kind: policies, state: 'found', items: objectsOf(policies) });
  const isListed = ({ kind }: Collection) =>
    stored.collections.some((each) => each.kind === kind && !each.namespace && !each.name && each.state === 'found');
  return {
    ...opened,
    collections: [...opened.collections, ...added.filter((each) => !isListed(each))],
    probes: { ...dump.probes, ...opened.probes },
  };
}
