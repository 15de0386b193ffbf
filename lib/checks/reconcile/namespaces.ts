import { describeCallee, meaningOf } from '@/lib/logs/meanings';
import { Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import { conditionOf, refOf } from '@/lib/snapshot/objects';
import type { Condition } from '@/lib/snapshot/schemas/common';
import { listOf } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';

const WHO_HOLDS_THEM = [
  Link.sight('custom resources'),
  ...[Kinds.Crd, Kinds.ClusterRole, Kinds.ClusterRoleBinding, ...WORKLOAD_KINDS].map((kind) => Link.sight(kind)),
];

/** What holds up a namespace: conditions that name a backend, and kinds of custom resource that are still there. */
interface Holdup {
  failures: Condition[];
  remaining: string[];
  variant?: string;
}

function describe(
  model: Model,
  name: string,
  { failures, remaining }: Holdup,
  hasOperator: boolean,
): Pick<Draft, 'likely' | 'summary' | 'needs' | 'fix'> {
  // The condition tells of the controller's last try, which can be older than a repair.
  const standing = failures.find(({ message }) => needsOf(model, message).some((link) => model.isBroken(link)));
  const failure = standing ?? failures[0];
  const why = failure
    ? `clearing it out needs ${describeCallee(meaningOf(failure.message ?? ''))}, which ${standing ? 'fails' : 'failed when it was last tried'}`
    : `${listOf(remaining)} still carry finalizers${hasOperator ? '' : ', and no operator was found that would clear them'}`;
  const listings = remaining.slice(0, 3).map((type) => model.kubectl.run(name, 'get', type, '-o', 'name'));
  const strip = model.kubectl.run(name, 'patch', '--type=merge', '-p', '{"metadata":{"finalizers":null}}');
  return {
    likely: failure !== standing,
    summary: `Namespace ${name} cannot finish deleting: ${why}.`,
    needs: [
      ...failures.flatMap(({ message }) => needsOf(model, message)),
      Link.deletion(name),
      ...(remaining.length > 0 ? WHO_HOLDS_THEM : []),
    ],
    fix: {
      summary: `${failure ? 'First restore or remove the backend that fails. ' : ''}${listings.length > 0 ? 'Let the operator run its clean-up, reinstalling it if need be. Failing that, remove the finalizers; whatever they would have cleaned up is left behind.' : 'The deletion then finishes by itself.'}`,
      commands:
        listings.length > 0
          ? listings.map((listing) => `${listing} | xargs -r -n1 ${strip}`)
          : [model.kubectl.show({ kind: Kinds.Namespace.kind, name })],
    },
  };
}

/** A namespace that waits on custom resources, a webhook or an aggregated API. One that waits on pods is not our business. */
export const stuckNamespaces: Check = function* (model) {
  for (const namespace of model.view.list(Kinds.Namespace).items) {
    const { name, deletionTimestamp } = namespace.metadata;
    if ((!deletionTimestamp && namespace.status.phase !== 'Terminating') || !model.view.inScope(name)) continue;
    const conditions = namespace.status.conditions.filter(({ status }) => status === 'True');
    const failures = conditions.filter(({ message }) => needsOf(model, message).length > 0);
    const remaining = [
      ...(conditionOf(namespace, 'NamespaceContentRemaining')?.message ?? '').matchAll(
        /([a-z\d]+\.[a-z\d-]+\.[a-z\d.-]+) has \d+/g,
      ),
    ].map(([, type = '']) => type);
    if (failures.length === 0 && remaining.length === 0) continue;
    const operator = model.inventory.operators.find(({ crds }) =>
      crds.some(({ metadata }) => remaining.includes(metadata.name)),
    );
    // A broken API holds up every namespace. Finalizers that nobody is left to clear would outlast its repair.
    const areTwoFaults =
      !operator &&
      remaining.length > 0 &&
      failures.length > 0 &&
      failures.every(({ type }) => type === 'NamespaceDeletionDiscoveryFailure');
    const holdups: Holdup[] = areTwoFaults
      ? [
          { failures, remaining: [] },
          { failures: [], remaining, variant: 'finalizers' },
        ]
      : [{ failures, remaining }];
    for (const holdup of holdups) {
      yield {
        ...describe(model, name, holdup, operator !== undefined),
        code: 'reconcile/namespace-stuck',
        object: refOf(namespace),
        variant: holdup.variant,
        operator,
        severity: 'warning',
        since: deletionTimestamp,
        transient: true,
        evidence: conditions.map((condition) => model.condition(namespace, condition)),
      };
    }
  }
};
