import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Expectation } from '@/e2e/lab/scenario';
import { parseSnapshot } from '@/lib/dump/snapshot-file';
import type { Snapshot } from '@/lib/snapshot/snapshot';

/** One lab cluster as `opvitals snapshot` saved it, with the answers of the scenarios that stood in it. */
export interface Recording {
  name: string;
  snapshot: Snapshot;
  expectations: Expectation[];
}

const FOLDER = fileURLToPath(new URL('recordings', import.meta.url));
const SUFFIX = '.json.gz';

function toJson(_: string, value: unknown): unknown {
  if (value instanceof RegExp) return { pattern: value.source, flags: value.flags };
  return value instanceof Set ? [...value].sort() : value;
}

function fromJson(key: string, value: string[] & { pattern?: string; flags?: string }): unknown {
  if (key === 'territory') return new Set(value);
  return value?.pattern === undefined ? value : new RegExp(value.pattern, value.flags);
}

/** `snapshotFile` is gzipped, as the product writes it. */
export function saveRecording(name: string, snapshotFile: Buffer, expectations: Expectation[]): void {
  const lines = [JSON.stringify(expectations, toJson), gunzipSync(snapshotFile)];
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(path.join(FOLDER, name + SUFFIX), gzipSync(lines.join('\n'), { level: 9 }));
}

export function loadRecordings(): Recording[] {
  return readdirSync(FOLDER).map((file) => {
    const [expectations = '', snapshot = ''] = String(gunzipSync(readFileSync(path.join(FOLDER, file)))).split('\n');
    const opened = parseSnapshot(snapshot);
    return {
      name: path.basename(file, SUFFIX),
      // Opening a file marks it as a dump, and some gaps count only in a live cluster.
      snapshot: { ...opened, cluster: { ...opened.cluster, source: 'live' } },
      expectations: JSON.parse(expectations, fromJson),
    };
  });
}
