import { hasStatusSubresource } from '@/lib/discovery/crd-permissions';
import type { Operator } from '@/lib/discovery/inventory';
import { keyOf, lastEdited, refOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { memoizedFilter, sortBy, unique } from '@/lib/text/collections';
import { formatDuration, MINUTE, SECOND } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import type { Check } from '../finding';
import type { Model } from '../scene';
import { registeringObjects } from '../webhooks/inspection';
import { resourcesOf } from './resources';

const CHANGES_PER_MINUTE = 12;
const STILL_GOING_MS = 15 * SECOND;

const oftenWritten = memoizedFilter(({ metadata }: KubeObject) => (metadata.generation ?? 0) >= CHANGES_PER_MINUTE);

function rewritable(model: Model, operator: Operator): KubeObject[] {
  // Without a status subresource, every write of status raises the generation too.
  const resources = model
    .shared(resourcesOf, operator)
    .flatMap(({ crd, items }) => (hasStatusSubresource(crd) ? oftenWritten(items) : []));
  return [...unique(operator.backends.flatMap(registeringObjects)), ...operator.workloads, ...resources];
}

export const rewriteLoops: Check = function* (model) {
  const { observations } = model.view.snapshot;
  // A one-shot run watches nothing until it is in doubt, so what it holds is as old as the run.
  const readingAge = observations && !observations.firstSeen ? model.age(observations.since) : 0;
  for (const operator of model.inventory.operators) {
    for (const object of rewritable(model, operator)) {
      const { generation = 0, creationTimestamp, managedFields } = object.metadata;
      if (generation < CHANGES_PER_MINUTE) continue;
      const lifetime = model.age(creationTimestamp);
      const looksBusy =
        generation / lifetime > CHANGES_PER_MINUTE / MINUTE &&
        !(managedFields.length > 0 && model.age(lastEdited(object)) - readingAge > STILL_GOING_MS);
      const samples = (observations?.rewrites[keyOf(object)] ?? []).filter(({ at }) => model.age(at) < MINUTE);
      const growth = generation - (samples[0]?.generation ?? generation);
      const wasSeen = model.age(samples.at(-1)?.at) < STILL_GOING_MS && growth >= (looksBusy ? 2 : CHANGES_PER_MINUTE);
      if (looksBusy && !wasSeen && observations) model.view.inDoubt = true;
      if (!wasSeen && (observations || !looksBusy || generation < 100)) continue;
      const writers = unique(
        sortBy(
          managedFields.filter(
            ({ subresource, time }) => !subresource && time !== creationTimestamp && model.age(time) < MINUTE,
          ),
          ({ time = '' }) => time,
        ).map(({ manager }) => manager),
      ).slice(-2);
      yield {
        code: 'reconcile/rewrite-loop',
        object: refOf(object),
        operator,
        severity: 'warning',
        likely: !wasSeen,
        summary: `${titleOf(object)} is being rewritten in a loop${writers.length > 0 ? ` by ${listOf([...sortBy(writers, String), 'another writer'].slice(0, 2))}` : ''}: it is at generation ${generation} after ${formatDuration(lifetime)}.`,
        evidence: [
          {
            source: titleOf(object),
            text: wasSeen ? `Its generation rose by ${growth} while it was watched.` : `Generation ${generation}.`,
            command: model.kubectl.on(object, 'get', '-o', 'yaml', '--show-managed-fields', '--watch'),
          },
        ],
        fix: {
          summary:
            "Two writers want different values. Watch which field flips, then put the other's value into the operator's desired state, or have one of them leave the field alone.",
          commands: [model.kubectl.on(object, 'get', '-o', 'yaml', '--show-managed-fields', '--watch')],
        },
      };
    }
  }
};
