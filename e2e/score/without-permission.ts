import pLimit from 'p-limit';
import type { Lab } from '@/e2e/lab';
import type { Expectation } from '@/e2e/lab/scenario';
import { type Diagnosis, diagnose } from '@/lib/engine/diagnose';
import { checkOnce } from '@/lib/monitor';
import { PROBES } from '@/lib/probes';
import type { Report } from '@/lib/report/schema';
import { Kinds, KNOWN_KINDS, resourceName } from '@/lib/snapshot/kinds';
import type { Snapshot, Unread } from '@/lib/snapshot/snapshot';
import { groupBy, unique } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import { describeFinding, findingsOf, isExpected, rootsOf } from './judge';
import { CUSTOM_RESOURCES, kubeconfigWithout, METRICS } from './rights';

interface Lapse {
  lapse: string;
  lacking: string;
}

/** Every user may ask an aggregated API for its resources, so RBAC cannot take that away. */
const API_REPLIES = '/apis/*';
const READINGS_AT_ONCE = 3;
const UNREAD: Unread[] = [{ state: 'forbidden' }, { state: 'failed', detail: 'no answer' }];

/** The vantage points that rest on more than one permission. */
const VANTAGE_POINTS: Record<string, string[]> = {
  'the objects of the network': [
    Kinds.Service,
    Kinds.EndpointSlice,
    Kinds.Endpoints,
    Kinds.NetworkPolicy,
    Kinds.PeerAuthentication,
  ].map(resourceName),
  'the kubelet': ['pods/log', 'pods/portforward'],
  "the API server's path": ['services/proxy', API_REPLIES],
  failedCalls: ['pods/log', 'events', METRICS],
};

function permissionFor(kindId: string): string {
  const kind = KNOWN_KINDS.find(({ id }) => id === kindId);
  return kind ? resourceName(kind) : CUSTOM_RESOURCES;
}

function permissionForProbe(key: string): string {
  const [type, kindId = ''] = key.split('|');
  const { permission = '' } = PROBES.find((probe) => probe.type === type) ?? {};
  return type === 'object' || type === 'field' ? permissionFor(kindId) : (permission.split(' ').at(-1) ?? '');
}

/** Every permission that a reading used. */
function permissionsUsed({ collections, probes }: Snapshot): string[] {
  const probed = Object.keys(probes).map(permissionForProbe);
  return unique([...collections.map(({ kind }) => permissionFor(kind)), ...probed]).sort();
}

/** The same reading, had each request that needs one of these permissions been refused, or failed. */
function without(snapshot: Snapshot, permissions: string[], unread: Unread): Snapshot {
  const probes = Object.entries(snapshot.probes).map(([key, result]) => [
    key,
    permissions.includes(permissionForProbe(key)) ? { ...result, read: unread } : result,
  ]);
  return {
    ...snapshot,
    collections: snapshot.collections.map((collection) =>
      permissions.includes(permissionFor(collection.kind))
        ? { ...collection, ...unread, items: [], watchedSince: undefined }
        : collection,
    ),
    probes: Object.fromEntries(probes),
  };
}

/** With less to go on, an answer may become likely or unknown. Only the object at fault may stay confirmed, and none may turn green. */
export function lapses(staged: Expectation, full: Report, reduced: Report): string[] {
  const [before, after] = [findingsOf(staged, full), findingsOf(staged, reduced)];
  const wrong = rootsOf(staged, reduced)
    .filter(
      (root) =>
        staged.roots.length === 0 ||
        (root.confidence === 'confirmed' &&
          !staged.roots.some((expected) => isExpected({ ...expected, code: undefined }, root))),
    )
    .map((root) => `wrong: ${describeFinding(root)}`);
  const green = reduced.operators
    .filter(({ id, status }) => status === 'healthy' && before.some(({ operator }) => operator === id))
    .map(({ id }) => `${id} is called healthy`);
  const isSilent = before.length > 0 && after.length === 0 && reduced.gaps.length === 0;
  return [...wrong, ...green, ...(isSilent ? ['nothing is found, and no gap is admitted'] : [])];
}

function lapsesOfAll(staged: Expectation[], full: Diagnosis, reduced: Diagnosis, lacking: string): Lapse[] {
  return staged.flatMap((one) =>
    lapses(one, full.report, reduced.report).map((lapse) => ({ lapse: `${one.id}: ${lapse}`, lacking })),
  );
}

/** One line for each lapse, however many permissions bring it about. */
function fold(all: Lapse[]): string[] {
  return [...groupBy(all, ({ lapse }) => lapse)].map(
    ([lapse, same]) => `Without ${listOf(same.map(({ lacking }) => lacking))}, ${lapse}`,
  );
}

/** Takes each permission and each vantage point out of the reading in turn, and lists every lapse. */
export function withoutPermission(staged: Expectation[], full: Diagnosis): string[] {
  const { view, settings } = full.model;
  const permissions = permissionsUsed(view.snapshot).map((name): [string, string[]] => [name, [name]]);
  const all = [...permissions, ...Object.entries(VANTAGE_POINTS)].flatMap(([name, own]) =>
    UNREAD.flatMap((unread) =>
      lapsesOfAll(staged, full, diagnose(without(view.snapshot, own, unread), settings), `${name} (${unread.state})`),
    ),
  );
  return fold(all);
}

/** The same through RBAC: the cluster is read again for each permission, by a user who lacks it. This takes minutes. */
export async function withoutPermissionByRbac(lab: Lab, staged: Expectation[], full: Diagnosis): Promise<string[]> {
  const permissions = permissionsUsed(full.model.view.snapshot).filter((permission) => permission !== API_REPLIES);
  const all = await pLimit(READINGS_AT_ONCE).map(permissions, async (permission) => {
    const reduced = await checkOnce({ kubeconfig: await kubeconfigWithout(lab, permission), graceMs: 0 });
    return lapsesOfAll(staged, full, reduced, permission);
  });
  return fold(all.flat());
}
