import type { Operator } from '@/lib/discovery/inventory';
import type { Signature } from '@/lib/logs/digest';
import { meaningOf } from '@/lib/logs/meanings';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { foundValue } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { logsOf } from '../complaints';
import type { Model } from '../scene';

// What an operator last said, however long ago: some give up after one error.

const WATCH_ENDED = /\b(watch(er)?|informer)\b.{0,60}\b(exited|died|stopped|terminated|will not (be )?re\w+)\b/i;

function lastSaid(model: Model, operator: Operator, matches: (signature: Signature) => unknown) {
  const said = model
    .shared(logsOf, operator)
    .flatMap(({ pod, status, read }) =>
      (foundValue(read)?.signatures ?? [])
        .filter(matches)
        .map((signature) => ({ pod, container: status.name, signature, killed: false })),
    );
  return sortBy(said, ({ signature }) => -signature.position)[0];
}

export function lastWordOn(model: Model, operator: Operator, { metadata }: CustomResource) {
  const isAbout = ({ resources, message }: Signature) =>
    resources.some(({ name }) => name === metadata.name || name === `${metadata.namespace}/${metadata.name}`) ||
    message.includes(`(${metadata.name})`);
  // A namespace that refuses new objects is routine, unless the clean-up needs one.
  const matters = ({ message }: Signature) =>
    meaningOf(message)?.type !== 'routine' || (metadata.deletionTimestamp && /being terminated/.test(message));
  return lastSaid(model, operator, (signature) => isAbout(signature) && matters(signature));
}

/** Proves nothing alone, since most watches are started again. Beside a resource that nobody heeds, it is a lead. */
export function endOfWatch(model: Model, operator: Operator) {
  return lastSaid(
    model,
    operator,
    ({ message }) => WATCH_ENDED.test(message) && meaningOf(message)?.type !== 'routine',
  );
}
