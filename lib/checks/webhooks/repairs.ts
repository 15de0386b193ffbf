import { lastEdited, podStart } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present } from '@/lib/text/collections';
import { MINUTE, SECOND, toMs } from '@/lib/text/time';
import type { Model } from '../scene';
import type { Inspection } from './inspection';
import { type FailedCall, hasRecovered } from './witnesses';

const RECENT_MS = 20 * MINUTE;
const LONGEST_CALL_MS = 30 * SECOND;

/** Times are kept to the second, so a change may have come up to a second after its stamp. Zero if there was none. */
function changeAfter(changed: string | undefined, created: string | undefined): number {
  return toMs(changed) - toMs(created) > SECOND ? toMs(changed) + SECOND : 0;
}

/** When any of these was last edited after its creation. */
export function lastChangeTo(objects: KubeObject[]): number {
  return Math.max(0, ...objects.map((object) => changeAfter(lastEdited(object), object.metadata.creationTimestamp)));
}

/** When the oldest serving pod replaced an earlier one. */
export function lastReplacement({ backend, servers }: Inspection): number {
  const created = backend.workloads[0]?.metadata.creationTimestamp;
  return servers.length > 0 ? Math.min(...servers.map(({ pod }) => changeAfter(podStart(pod), created))) : 0;
}

function lastRepair(inspection: Inspection): number {
  const { backend, service, secrets } = inspection;
  const reads = [service, ...secrets.map(({ read }) => read)].filter(present);
  const objects = [
    ...backend.registrations.map(({ object }) => object),
    ...reads.flatMap((read) => foundValue<KubeObject>(read) ?? []),
  ];
  return Math.max(lastChangeTo(objects), lastReplacement(inspection));
}

/** Those who saw a call fail lately, and since the backend was last changed. The others say nothing about it now. */
export function currentFailedCalls(model: Model, inspection: Inspection): FailedCall[] {
  const repaired = lastRepair(inspection);
  return inspection.failedCalls.filter(({ last }) => !(toMs(last) <= repaired) && !(model.age(last) >= RECENT_MS));
}

/** Controllers double their wait after each failure, so a silence no longer than the failures lasted shows no recovery. */
export function mayBeBackingOff(model: Model, inspection: Inspection, { first, last }: FailedCall): boolean {
  const lasted = toMs(last) - Math.max(toMs(first), lastRepair(inspection));
  return model.age(last) < lasted + LONGEST_CALL_MS && !hasRecovered(model, inspection.backend);
}
