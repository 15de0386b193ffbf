import type { Causes } from '@/lib/causes';
import { type Fault, rankOf } from '@/lib/causes/fault';
import { complaintsOf } from '@/lib/checks/complaints';
import { type Baseline, SIGNALS, type Signal } from '@/lib/checks/finding';
import { Link } from '@/lib/checks/links';
import { implicated } from '@/lib/checks/reconcile/persistent';
import { resourcesOf } from '@/lib/checks/reconcile/resources';
import { troubledResources } from '@/lib/checks/reconcile/states';
import { listPods, type Model } from '@/lib/checks/scene';
import type { Registration } from '@/lib/discovery/backends';
import type { Operator } from '@/lib/discovery/inventory';
import { namespaceOf, statusesOf } from '@/lib/snapshot/objects';
import { sortBy, sum, unique } from '@/lib/text/collections';
import type { OperatorReport } from './schema';
import { statusOf, worstOf } from './status';

type Verdict = OperatorReport['signals'][Signal];

const sorted = (names: string[]) => unique(names).sort();

function verdictOf({ faults, settling }: Causes, operator: Operator, signal: Signal, baseline: Baseline): Verdict {
  const isOwn = ({ affects }: Fault) => affects.some((each) => each.operator === operator && each.signal === signal);
  const [worst] = sortBy(
    faults.filter((fault) => fault.severity !== 'info' && isOwn(fault)),
    rankOf,
    ({ causes }) => causes.length > 0,
  );
  if (worst) return { status: statusOf(worst), summary: worst.summary };
  const young = settling.find((fault) => fault.severity === 'critical' && isOwn(fault));
  return young ? { status: 'unknown', summary: `Too recent to call a fault: ${young.summary}` } : baseline;
}

function restartsOf(model: Model, { workloads }: Operator): number | undefined {
  const listings = workloads.map((workload) => model.shared(listPods, workload));
  if (listings.length === 0 || listings.some(({ unread }) => unread)) return undefined;
  return sum(listings.flatMap(({ items }) => items.flatMap(statusesOf)).map(({ restartCount = 0 }) => restartCount));
}

function resourceCounts(model: Model, operator: Operator): OperatorReport['resources'] {
  const listings = model.shared(resourcesOf, operator);
  const total = sum(listings.map(({ items }) => items.length));
  if (total === 0 && listings.every(({ unread }) => unread)) return undefined;
  const byStatus = listings
    .flatMap((listing) => model.shared(troubledResources, listing))
    .filter(({ state, since }) => state !== 'paused' && (!since || model.hasSettled(since)))
    .map(({ resource }) => resource);
  const byLog = model
    .shared(complaintsOf, operator)
    .flatMap((complaint) => implicated(model, complaint))
    .filter((resource) => model.isBroken(Link.object(resource)));
  return { failing: unique([...byStatus, ...byLog]).length, total, complete: listings.every(({ unread }) => !unread) };
}

export function operatorReport(
  model: Model,
  causes: Causes,
  operator: Operator,
  baselines: Record<Signal, Baseline>,
): OperatorReport {
  const { id, namespace, name, title, aliases, version, crdGroups } = operator;
  const verdicts = SIGNALS.map((signal) => [signal, verdictOf(causes, operator, signal, baselines[signal])] as const);
  const registrations = operator.backends.flatMap((backend) => backend.registrations);
  const namesOf = (type: Registration['type']) =>
    sorted(
      registrations.filter((registration) => registration.type === type).map(({ object }) => object.metadata.name),
    );
  return {
    id,
    namespace,
    name,
    title,
    aliases,
    version,
    status: worstOf(verdicts.map(([, verdict]) => verdict.status)),
    workloads: operator.workloads.map(({ kind, metadata }) => `${kind}/${metadata.name}`),
    leases: operator.locks.map(({ object }) => ({ namespace: namespaceOf(object), name: object.metadata.name })),
    webhookConfigurations: namesOf('admission'),
    apiServices: namesOf('api'),
    crdGroups,
    crdKinds: sorted(operator.crds.map(({ spec }) => spec.names.kind)),
    hooks: sorted([
      ...registrations.map((registration) => registration.name),
      ...operator.backends.map(({ host }) => host),
    ]),
    certSecrets: sorted(operator.secrets.map((secret) => secret.name)),
    watchScope: operator.scope.namespaces,
    restarts: restartsOf(model, operator),
    resources: resourceCounts(model, operator),
    signals: Object.fromEntries(verdicts) as OperatorReport['signals'],
  };
}
