import type { Operator } from '@/lib/discovery/inventory';
import { hasReason } from '@/lib/errors/parse';
import { nodeOf } from '@/lib/graph/nodes';
import { isOngoing } from '@/lib/logs/digest';
import { fromLog, type LogError } from '@/lib/model/errors/observed';
import type { Model } from '@/lib/model/model';
import { logsOf } from '@/lib/model/pods/logs';
import { resourceNamed, resourcesOf } from '@/lib/model/resources/listings';
import { type Rewrite, rewritesOf, rivalsFor } from '@/lib/model/resources/rewrites';
import { CONFLICTS_TO_COMPETE } from '@/lib/model/thresholds';
import { lastEdited, refOf, titleOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present, sortBy, unique } from '@/lib/text/collections';
import { formatTime, toMs } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';

/** Update conflicts are routine, unless both installs keep having them over the same resource. */
function conflictsOver(model: Model, operator: Operator): Map<CustomResource, LogError> {
  const conflicts = logsOf(model, operator).flatMap(({ owner, pod, status, read }) => {
    const digest = foundValue(read);
    const ongoing = (digest?.signatures ?? []).filter(
      (each) => digest && each.count >= CONFLICTS_TO_COMPETE && isOngoing(each, digest),
    );
    return ongoing.map((each) => fromLog(model, { owner, pod, container: status.name }, each, 'log'));
  });
  const names = (error: LogError) => error.signature.resources.map(({ name }) => name);
  const named = conflicts
    .filter(({ causes }) => hasReason(causes, 'conflict'))
    .flatMap((error) =>
      resourcesOf(model, operator)
        .flatMap(({ owners }) =>
          owners.flatMap((owner) => names(error).flatMap((name) => resourceNamed(model, owner, name) ?? [])),
        )
        .map((resource) => [resource, error] as const),
    );
  return new Map(named);
}

function fightsOf(model: Model, operator: Operator) {
  if (resourcesOf(model, operator).every(({ owners }) => owners.length < 2)) return [];
  const rewritten = rewritesOf(model, operator).flatMap((rewrite) =>
    rewrite.resource ? { resource: rewrite.resource, rewrite } : [],
  );
  const conflicting = [...conflictsOver(model, operator)]
    .filter(([resource]) =>
      rivalsFor(model, resource).some((rival) => rival !== operator && conflictsOver(model, rival).has(resource)),
    )
    .map(([resource, error]) => ({ resource, error }));
  const fights: { resource: CustomResource; rewrite?: Rewrite; error?: LogError }[] = [...rewritten, ...conflicting];
  return fights.map((fight) => ({ ...fight, operator }));
}

/** Whether nothing is lost with this install: it serves no webhook, and another watches every namespace. */
function isRedundant(model: Model, controller: Workload, installs: Operator[]): boolean {
  const own = model.operatorOf(controller);
  return own?.backends.length === 0 && installs.some((each) => each !== own && each.scope.namespaces === 'all');
}

export default defineRule({
  code: 'reconcile/competing-installs',
  signal: 'reconcile',
  docs: {
    title: 'Two installs of an operator fight over a resource',
    meaning: 'Both watch the same kind in the same namespace, both are active, and each undoes what the other writes.',
    impact: "The resource's workloads are rewritten, and their pods replaced, again and again.",
    decided:
      'Their scopes overlap, they do not share a Lease, and an object of the resource is being rewritten or both keep logging conflicts over it. An overlap alone is no finding.',
    fix: 'Remove one install, or limit each to namespaces of its own.',
  },
  on: (model) => model.inventory.operators.flatMap((operator) => fightsOf(model, operator)),

  check({ operator, resource, rewrite }, model) {
    const installs = sortBy(unique([operator, ...rivalsFor(model, resource)]), ({ id }) => id);
    // The newer install is the one that began it.
    const [newest] = sortBy(installs, ({ workloads }) => -toMs(workloads[0]?.metadata.creationTimestamp) || 0);
    const controller = newest?.workloads[0];
    if (installs.length < 2 || !controller) return undefined;
    return {
      at: nodeOf('allowed', controller, 'competing'),
      object: refOf(controller),
      severity: 'warning',
      likely: rewrite?.growth === undefined,
      breaks: [nodeOf('allowed', resource, 'one-operator')],
      alsoFor: installs,
      installs,
      controller,
    };
  },

  describe({ installs, controller, resource, rewrite, error }, model) {
    const each = installs.map(({ id, version }) => `${id}${version ? ` (${version})` : ''}`);
    const sign = rewrite ? `rewrite ${titleOf(rewrite.object)} in turn` : 'keep running into update conflicts';
    return {
      headline: `${listOf(installs.map(({ id }) => id))}: two installs fight`,
      summary: `Two installs fight over ${titleOf(resource)}: ${listOf(each)} both reconcile it, share no Lease, and ${sign}.`,
      evidence: [
        rewrite &&
          model.fact(
            rewrite.object,
            `Generation ${rewrite.object.metadata.generation}, last written at ${formatTime(lastEdited(rewrite.object))}.`,
          ),
        error?.evidence(),
        ...installs.map(
          ({ workloads: [workload], scope }) =>
            workload &&
            model.fact(
              workload,
              `It watches ${Array.isArray(scope.namespaces) ? listOf(scope.namespaces) : 'all namespaces'}, going by ${scope.source}.`,
            ),
        ),
      ].filter(present),
      fix: {
        summary: `Remove one install, or limit each to namespaces of its own. ${titleOf(controller)} is the newer. Stopping an install also stops its webhooks, and its work in namespaces that the other does not watch.`,
        commands: installs
          .flatMap(({ workloads }) => workloads.slice(0, 1))
          .map((each) => model.kubectl.on(each, 'get', '-o', 'wide')),
        destructive: isRedundant(model, controller, installs)
          ? [model.kubectl.on(controller, 'scale', '--replicas=0')]
          : [],
        edits: controller,
      },
    };
  },
});
