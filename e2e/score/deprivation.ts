import type { Staged } from '@/e2e/lab/scenario';
import { diagnose } from '@/lib/report/diagnose';
import type { Report } from '@/lib/report/schema';
import { KNOWN_KINDS, resourceName } from '@/lib/snapshot/kinds';
import type { Snapshot } from '@/lib/snapshot/snapshot';
import { unique } from '@/lib/text/collections';
import { describeFinding, findingsOf, rootsOf } from './judge';
import type { Trial } from './trial';

const PROBES: Record<string, string> = {
  log: 'pods/log',
  handshake: 'pods/portforward',
  path: 'services/proxy',
  api: '/apis/*',
  counters: '/metrics',
};

function permissionFor(kindId: string): string {
  const kind = KNOWN_KINDS.find(({ id }) => id === kindId);
  return kind ? resourceName(kind) : 'custom resources';
}

/** Every permission that a reading used. */
export function permissionsUsed({ collections }: Snapshot): string[] {
  return unique([...collections.map(({ kind }) => permissionFor(kind)), ...Object.values(PROBES)]).sort();
}

/** The same reading, had each request that needs this permission been refused. */
export function without(snapshot: Snapshot, permission: string): Snapshot {
  const refused = { state: 'forbidden' as const };
  const probes = Object.entries(snapshot.probes).map(([key, result]) => [
    key,
    PROBES[key.split('|')[0] ?? ''] === permission ? { ...result, read: refused } : result,
  ]);
  return {
    ...snapshot,
    collections: snapshot.collections.map((collection) =>
      permissionFor(collection.kind) === permission
        ? { ...collection, ...refused, items: [], watchedSince: undefined }
        : collection,
    ),
    probes: Object.fromEntries(probes),
  };
}

/**
 * With less to go on an answer may become likely or unknown, or stop at a nearer object of the same fault, as at the
 * Deployment that serves an expired certificate whose Secret is unread. It may not become wrong, or healthy.
 */
export function lapses(staged: Staged, full: Report, reduced: Report, permission: string): string[] {
  const [before, after] = [findingsOf(staged, full), findingsOf(staged, reduced)];
  const wrong = rootsOf(staged, reduced)
    .filter(
      (root) =>
        staged.roots.length === 0 ||
        (root.confidence === 'confirmed' && !before.some(({ code }) => code === root.code)),
    )
    .map((root) => `wrong: ${describeFinding(root)}`);
  if (before.length === 0 || after.length > 0) return wrong;

  const affected = reduced.operators.filter(({ id }) => before.some(({ operator }) => operator === id));
  const admitsGap = reduced.gaps.some(({ state }) => state === 'forbidden');
  const isGreen = affected.length > 0 && affected.every(({ status }) => status === 'healthy');
  const isExcused = admitsGap && (!isGreen || staged.onlySeenWith?.includes(permission));
  return isExcused ? wrong : [...wrong, `called healthy, despite ${before.map(({ code }) => code).join(', ')}`];
}

/** Takes away each permission in turn, and lists every lapse. */
export function deprive({ staged, diagnosis: { scene, report } }: Trial): string[] {
  const { snapshot } = scene.view;
  return permissionsUsed(snapshot).flatMap((permission) => {
    const reduced = diagnose(without(snapshot, permission), scene.settings).report;
    return staged.flatMap((one) =>
      lapses(one, report, reduced, permission).map((lapse) => `${one.id} without ${permission}: ${lapse}`),
    );
  });
}
