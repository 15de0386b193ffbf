import type { Operator } from '@/lib/discovery/inventory';
import { nodeOf } from '@/lib/graph/nodes';
import { resourcesOfAll } from '@/lib/model/resources/listings';
import { type Rewrite, rewritesOf } from '@/lib/model/resources/rewrites';
import { statusLoopIn } from '@/lib/model/resources/status-loops';
import { RESTAMP_WINDOW_MS } from '@/lib/model/thresholds';
import { refOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { formatDuration } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { defineRule } from '../rule';

interface Subject {
  operator: Operator;
  target: KubeObject;
  rewrite?: Rewrite;
  /** How often the time of its conditions changed, where it is the status that loops. */
  restamps?: number;
}

export default defineRule({
  code: 'reconcile/rewrite-loop',
  signal: 'reconcile',
  docs: {
    title: 'An object is rewritten in a loop',
    meaning:
      'Two writers want different values in one object, and keep undoing each other. Or each write of its status sets off the next reconcile.',
    impact: 'The operator never rests, and loads the API server.',
    decided:
      'Its generation rises by twelve a minute or more. managedFields names the writers. For status, a resource that is otherwise well is seen to get a new lastTransitionTime about every second.',
    fix: "Watch which field flips, and have one writer accept the other's value.",
  },
  on: (model): Subject[] => [
    ...model.inventory.operators.flatMap((operator) =>
      rewritesOf(model, operator).map((rewrite) => ({ operator, target: rewrite.object, rewrite })),
    ),
    ...resourcesOfAll(model).flatMap((listing) => {
      const loop = statusLoopIn(model, listing);
      return loop ? { operator: listing.operator, target: loop.resource, restamps: loop.restamps } : [];
    }),
  ],

  check: ({ target, rewrite }) => ({
    at: nodeOf('stable', target, 'writes'),
    object: refOf(target),
    variant: rewrite ? undefined : 'status',
    severity: 'warning',
    likely: rewrite && rewrite.growth === undefined,
    transient: !rewrite,
    isOperatorFault: !rewrite,
    dependsOn: rewrite?.resource ? [nodeOf('allowed', rewrite.resource, 'one-operator')] : [],
    // A workload that is rewritten keeps replacing its pods.
    breaks:
      rewrite?.resource && rewrite.resource !== target
        ? [nodeOf('ready', target), nodeOf('ready', rewrite.resource, 'parts')]
        : [],
  }),

  describe({ target, rewrite, restamps }, model) {
    const watch = model.kubectl.on(target, 'get', '-o', 'yaml', '--show-managed-fields', '--watch');
    const headline = `${target.kind} ${target.metadata.name}: ${rewrite ? '' : 'status '}rewritten in a loop`;
    const seen = (text: string) => [{ source: titleOf(target), text, command: watch }];
    if (!rewrite) {
      return {
        headline,
        summary: `The status of ${titleOf(target)} is being rewritten in a loop: its conditions get a new time every second, though its spec stands still.`,
        evidence: seen(`lastTransitionTime changed ${restamps} times in ${formatDuration(RESTAMP_WINDOW_MS)}.`),
        fix: {
          summary:
            'Each write of status sets off the next reconcile, which is a bug in the operator. Watch which field changes, and look for a release that fixes it.',
          commands: [watch],
        },
      };
    }
    const { generation, creationTimestamp } = target.metadata;
    const by = rewrite.writers.length > 0 ? ` by ${listOf([...rewrite.writers, 'another writer'].slice(0, 2))}` : '';
    return {
      headline,
      summary: `${titleOf(target)} is being rewritten in a loop${by}: it is at generation ${generation} after ${formatDuration(model.age(creationTimestamp))}.`,
      evidence: seen(
        rewrite.growth ? `Its generation rose by ${rewrite.growth} while it was watched.` : `Generation ${generation}.`,
      ),
      fix: {
        summary:
          "Two writers want different values. Watch which field flips, then put the other's value into the operator's desired state, or have one of them leave the field alone.",
        commands: [watch],
      },
    };
  },
});
