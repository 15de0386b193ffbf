import { describeCallee, meaningOf } from '@/lib/logs/meanings';
import { Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import { conditionOf, refOf } from '@/lib/snapshot/objects';
import { listOf } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check } from '../finding';
import { Link } from '../links';

const WHO_HOLDS_THEM = [
  Link.sight('custom resources'),
  ...[Kinds.Crd, Kinds.ClusterRole, Kinds.ClusterRoleBinding, ...WORKLOAD_KINDS].map((kind) => Link.sight(kind)),
];

/** A namespace that waits on custom resources, a webhook or an aggregated API. One that waits on pods is not our business. */
export const stuckNamespaces: Check = function* (scene) {
  for (const namespace of scene.view.list(Kinds.Namespace).items) {
    const { name, deletionTimestamp } = namespace.metadata;
    if ((!deletionTimestamp && namespace.status.phase !== 'Terminating') || !scene.view.inScope(name)) continue;
    const conditions = namespace.status.conditions.filter(({ status }) => status === 'True');
    const needs = conditions.flatMap(({ message }) => needsOf(scene, message));
    const remaining = [
      ...(conditionOf(namespace, 'NamespaceContentRemaining')?.message ?? '').matchAll(
        /([a-z\d]+\.[a-z\d-]+\.[a-z\d.-]+) has \d+/g,
      ),
    ].map(([, type = '']) => type);
    if (needs.length === 0 && remaining.length === 0) continue;
    const operator = scene.inventory.operators.find(({ crds }) =>
      crds.some(({ metadata }) => remaining.includes(metadata.name)),
    );
    const failures = conditions.filter(({ message }) => needsOf(scene, message).length > 0);
    // The condition tells of the controller's last try, which can be older than a repair.
    const standing = failures.find(({ message }) => needsOf(scene, message).some((link) => scene.isBroken(link)));
    const failure = standing ?? failures[0];
    const why = failure
      ? `clearing it out needs ${describeCallee(meaningOf(failure.message ?? ''))}, which ${standing ? 'fails' : 'failed when it was last tried'}`
      : `${listOf(remaining)} still carry finalizers${operator ? '' : ', and no operator was found that would clear them'}`;
    const listings = remaining.slice(0, 3).map((type) => scene.kubectl.run(name, 'get', type, '-o', 'name'));
    const strip = scene.kubectl.run(name, 'patch', '--type=merge', '-p', '{"metadata":{"finalizers":null}}');
    yield {
      code: 'reconcile/namespace-stuck',
      object: refOf(namespace),
      operator,
      severity: 'warning',
      likely: failure !== standing,
      summary: `Namespace ${name} cannot finish deleting: ${why}.`,
      since: deletionTimestamp,
      transient: true,
      evidence: conditions.map((condition) => scene.condition(namespace, condition)),
      needs: [...needs, Link.deletion(name), ...(remaining.length > 0 ? WHO_HOLDS_THEM : [])],
      fix: {
        summary: `${failure ? 'First restore or remove the backend that fails. ' : ''}${listings.length > 0 ? 'Let the operator run its clean-up, reinstalling it if need be. Failing that, remove the finalizers; whatever they would have cleaned up is left behind.' : 'The deletion then finishes by itself.'}`,
        commands:
          listings.length > 0
            ? listings.map((listing) => `${listing} | xargs -r -n1 ${strip}`)
            : [scene.kubectl.show(namespace)],
      },
    };
  }
};
