import { basename, resolve } from 'node:path';
import { Kinds } from '@/lib/snapshot/kinds';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { InputError } from '@/lib/text/input-error';
import { toIso, toMs } from '@/lib/text/time';
import { count, listOf, messageOf, printable } from '@/lib/text/words';
import { collectionsOf } from './coverage/collections';
import demo from './demo.json';
import { type Progress, Walk } from './files/walk';
import { Intake } from './intake';
import { openSnapshot, parseSnapshot } from './snapshot-file';

export { serializeSnapshot, writeSnapshot } from './snapshot-file';

export interface DumpOptions {
  /** Evaluates the dump as at this time, and not as at the time that it was taken. */
  now?: string;
  onProgress?(progress: Progress): void;
}

const MAX_PROBLEMS = 50;

function tablesIn({ tables }: Intake): Snapshot['problems'] {
  const why = 'a table or description from kubectl cannot be read; save the objects with -o yaml or -o json';
  return tables.length > 0 ? [{ what: listOf(tables.toSorted()), why }] : [];
}

function nothingIn(intake: Intake): InputError {
  const { problems, snapshots } = intake;
  if (snapshots.length > 1) return new InputError(`it holds ${snapshots.length} snapshots; name one of them`);
  const [first] = [...tablesIn(intake), ...problems];
  return new InputError(`it holds no Kubernetes object${first ? ` (${first.what}: ${first.why})` : ''}`);
}

function assemble(intake: Intake, name: string, now: string | undefined): Snapshot {
  const { store, logs, files, problems } = intake;
  // Only manifests, which have never been in a cluster, bear no time at all.
  const capture = store.clock.capture(files.length) ?? { start: Date.now(), end: Date.now() };
  const asOf = now ?? toIso(capture.start);
  const unnamed = problems.length - MAX_PROBLEMS;
  return {
    cluster: { id: store.clusterId(), name, source: 'dump' },
    asOf,
    capturedUntil: now ? undefined : toIso(capture.end),
    collections: collectionsOf(intake),
    probes: logs.probes(store.all(Kinds.Pod), asOf),
    incomplete: intake.incomplete,
    problems: [
      ...[...store.masked].sort().map((what) => ({ what, why: 'Masked by the collector.', isMasked: true })),
      ...tablesIn(intake),
      ...problems.slice(0, MAX_PROBLEMS),
      ...(unnamed > 0 ? [{ what: count(unnamed, 'more file'), why: 'they could not be read either' }] : []),
    ],
  };
}

async function read(path: string, now: string | undefined, intake: Intake): Promise<Snapshot> {
  const name = path === '-' ? 'standard input' : basename(resolve(path));
  const walk = new Walk(intake);
  await (path === '-' ? walk.stream(process.stdin, name) : walk.path(path, name));
  const [saved, ...others] = intake.snapshots;
  if (intake.store.met > 0) return assemble(intake, name.replace(/(\.(tar|t?gz|zip|ya?ml|json|txt))+$/i, ''), now);
  if (!saved || others.length > 0) throw nothingIn(intake);
  return { ...parseSnapshot(saved), ...(now && { asOf: now, capturedUntil: undefined }) };
}

/** Reads a folder, an archive, a file of objects, or a snapshot file of ours. `-` is standard input. */
export async function readDump(path: string, { now, onProgress }: DumpOptions = {}): Promise<Snapshot> {
  if (now !== undefined && Number.isNaN(toMs(now)))
    throw new InputError(`"${printable(now)}" is not a time. Write it as 2030-01-31T09:00:00Z.`);
  try {
    return await read(path, now && toIso(toMs(now)), new Intake(onProgress));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!(error instanceof InputError) && !code) throw error;
    const why = code === 'ENOENT' ? 'there is no such file or folder' : messageOf(error);
    throw new InputError(printable(`Cannot read ${path === '-' ? 'standard input' : path}: ${why}.`));
  }
}

/** A snapshot that was recorded from the lab. */
export function readDemo(): Snapshot {
  return openSnapshot(demo, 'demo');
}
