import type { Operator } from '@/lib/discovery/inventory';
import { serviceAccountOf } from '@/lib/discovery/rbac';
import type { CauseOf } from '@/lib/errors/cause';
import { hasReason } from '@/lib/errors/parse';
import { statusesOf } from '@/lib/snapshot/objects';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import { foundValue } from '@/lib/snapshot/snapshot';
import { groupBy, type Some, sortBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { type Model, once } from '../model';
import { logsOf } from '../pods/logs';
import { isWorkload } from '../pods/owners';
import { START_UP_MS } from '../thresholds';
import { fromLog, type ObservedError, persists } from './observed';
import { logErrorsOf } from './streams';

/** A request that RBAC, or a managed platform, refuses a ServiceAccount. */
export interface Refusal {
  error: ObservedError;
  cause: CauseOf<'forbidden'>;
  /** Logged earlier in this run, and not since. */
  isOld?: boolean;
}

export function qualifiedResource({ resource, group }: Pick<CauseOf<'forbidden'>, 'resource' | 'group'>): string {
  return group ? resource.replace(/(\/|$)/, `.${group}$1`) : resource;
}

export function isAboutLease({ error, cause }: Refusal): boolean {
  return hasReason(error.causes, 'lease-error') || cause.resource === 'leases';
}

export function isWatch({ cause }: Refusal): boolean {
  return !cause.ungranted && ['list', 'watch'].includes(cause.verb);
}

/** Some operators act as another ServiceAccount, as OLM does when it installs. */
export function isOwnServiceAccount({ error: { reporter }, cause: { serviceAccount } }: Refusal): boolean {
  const own = isWorkload(reporter?.owner) && serviceAccountOf(reporter.owner);
  return own && own.namespace === serviceAccount.namespace && own.name === serviceAccount.name;
}

/** The operator's own CRD, where the request is for that kind. */
export function ownKindIn({ error, cause: { group, resource } }: Refusal): Crd | undefined {
  return error.operator?.crds.find(({ spec }) => spec.group === group && spec.names.plural === resource.split('/')[0]);
}

/** A read of one object that is logged outside any reconciling. Programs often carry on without such a read. */
export function isOptionalRead(refusal: Refusal): boolean {
  const { source, about, text } = refusal.error;
  const isOutsideWork = source === 'log' && about.length === 0 && !/reconcil|sync/i.test(text);
  return refusal.cause.verb === 'get' && isOutsideWork && !isAboutLease(refusal) && !ownKindIn(refusal);
}

/** Without its Lease, or a watch on its own kinds, a controller does nothing at all. */
export function stopsAllWork(refusal: Refusal): boolean {
  const { error, cause } = refusal;
  const groups = error.operator?.crdGroups ?? [];
  // An operator that has lost all permissions on its kinds is no longer known to own them.
  const isOwnKind = groups.includes(cause.group) || (groups.length === 0 && !/^[a-z]*$|\.k8s\.io$/.test(cause.group));
  return error.source === 'exit' || isAboutLease(refusal) || (isWatch(refusal) && isOwnKind);
}

/** A controller waits for all its caches before it starts, so one list that has failed from the start stops it too. */
export function hasNeverSynced({ error, cause }: Refusal): boolean {
  const { pod, container } = error.reporter ?? {};
  const started = pod && statusesOf(pod).find(({ name }) => name === container)?.state.running?.startedAt;
  return (
    cause.verb === 'list' && hasReason(error.causes, 'watch-failed') && toMs(error.first) - toMs(started) < START_UP_MS
  );
}

/** This refusal names neither ServiceAccount nor resource. What is lacking is update on the finalizers of the owner's kind. */
function impliedByOwnerReference(error: ObservedError): CauseOf<'forbidden'>[] {
  const { causes, operator, reporter, about, text } = error;
  if (!hasReason(causes, 'owner-refused') || !operator || !isWorkload(reporter?.owner)) return [];
  const serviceAccount = serviceAccountOf(reporter.owner);
  return operator.crds
    .filter(({ spec }) => about.length === 0 || about.some(({ kind }) => kind === spec.names.kind))
    .map(({ spec: { group, names } }) => ({
      type: 'forbidden',
      reason: 'forbidden',
      text,
      serviceAccount,
      verb: 'update',
      group,
      resource: `${names.plural}/finalizers`,
    }));
}

/** The refusals in an error that RBAC does not allow now either. */
export function refusalsIn(model: Model, error: ObservedError): Refusal[] {
  const named = error.causes.filter((cause) => cause.type === 'forbidden');
  return [...named, ...impliedByOwnerReference(error)]
    .filter((cause) => cause.deniedBy || !model.inventory.rbac.allows(cause.serviceAccount, cause))
    .map((cause) => ({ error, cause }));
}

/** Some frameworks give up a watch at the first refusal, and never mention it again. */
function abandonedWatches(model: Model, operator: Operator): Refusal[] {
  return logsOf(model, operator)
    .flatMap(({ owner, pod, status, read }) =>
      ((status.state.running && foundValue(read)?.signatures) || [])
        .filter(({ level, message }) => level !== 'warning' && message.includes('forbidden'))
        .flatMap((signature) =>
          refusalsIn(model, fromLog(model, { owner, pod, container: status.name }, signature, 'log')),
        ),
    )
    .filter(
      (refusal) =>
        isWatch(refusal) && stopsAllWork(refusal) && model.inventory.rbac.isComplete(refusal.cause.namespace),
    )
    .map((refusal) => ({ ...refusal, isOld: true }));
}

/** What the API server refuses the operators, going by their logs. */
export const loggedRefusals = once((model): Refusal[] =>
  model.inventory.operators.flatMap((operator) => {
    const current = logErrorsOf(model, operator)
      .flatMap((error) => refusalsIn(model, error))
      .filter((refusal) => persists(refusal.error) || stopsAllWork(refusal));
    return current.length > 0 ? current : abandonedWatches(model, operator);
  }),
);

/** One list for each ServiceAccount, with each request once and the Lease first. */
export function byServiceAccount(refusals: Refusal[]): Some<Refusal>[] {
  const ordered = sortBy(
    refusals,
    (each) => !isAboutLease(each),
    ({ cause }) => qualifiedResource(cause),
  );
  return [...groupBy(ordered, ({ cause }) => JSON.stringify(cause.serviceAccount)).values()];
}
