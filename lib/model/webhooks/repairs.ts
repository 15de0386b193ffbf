import type { Reason } from '@/lib/errors/hints';
import { hasReason } from '@/lib/errors/parse';
import { lastEdited, podStart } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import { foundValue } from '@/lib/snapshot/snapshot';
import { present } from '@/lib/text/collections';
import { SECOND, toMs } from '@/lib/text/time';
import type { LogError } from '../errors/observed';
import { logErrorsOf } from '../errors/streams';
import type { Model } from '../model';
import { LONGEST_CALL_MS, RECENT_CALL_MS } from '../thresholds';
import { hasRecovered } from './counters';
import { type FailedCall, isCertificateError, reasonOfCall } from './failed-calls';
import { type Inspection, isFullyProbed } from './inspection';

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

export function lastRepair(inspection: Inspection): number {
  const { backend, service, secrets } = inspection;
  const reads = [service, ...secrets.map(({ read }) => read)].filter(present);
  const objects = [
    ...backend.registrations.map(({ object }) => object),
    ...reads.flatMap((read) => foundValue<KubeObject>(read) ?? []),
  ];
  return Math.max(lastChangeTo(objects), lastReplacement(inspection));
}

/** The calls that failed lately, and since the backend was last changed. The others say nothing about it now. */
export function currentFailedCalls(model: Model, inspection: Inspection): FailedCall[] {
  const repaired = lastRepair(inspection);
  return inspection.failedCalls.filter(({ last }) => !(toMs(last) <= repaired) && !(model.age(last) >= RECENT_CALL_MS));
}

const SHOWN_BY_PROBES: Reason[] = ['no-endpoints', 'no-service', 'no-service-port', 'refused', 'plain-http'];

/** The current failed calls, less those whose error our probes would have met too. */
export function unrefutedCalls(model: Model, inspection: Inspection): FailedCall[] {
  const isRefuted = ({ cause }: FailedCall) =>
    isCertificateError(cause) || SHOWN_BY_PROBES.includes(reasonOfCall(cause));
  return currentFailedCalls(model, inspection).filter((call) => !(isFullyProbed(inspection) && isRefuted(call)));
}

/** Controllers double their wait after each failure, so a silence no longer than the failures lasted shows no recovery. */
export function mayBeBackingOff(model: Model, inspection: Inspection, { first, last }: FailedCall): boolean {
  const lasted = toMs(last) - Math.max(toMs(first), lastRepair(inspection));
  return model.age(last) < lasted + LONGEST_CALL_MS && !hasRecovered(model, inspection.backend);
}

export function handlerPanicsOf(model: Model, { backend, operator }: Inspection): LogError[] {
  return (operator ? logErrorsOf(model, operator) : []).filter(
    ({ reporter, causes }) =>
      backend.workloads.some((each) => each === reporter.owner) && hasReason(causes, 'handler-panic'),
  );
}

/** A handler that takes every path can panic on a request with no body. Our probe then arrived, and the panics may all be ours. */
export function panicsOnOurProbe(model: Model, inspection: Inspection): boolean {
  const reply = inspection.path && foundValue(inspection.path);
  return (
    reply?.reached === false &&
    /\bEOF\b|stream error/.test(reply.detail) &&
    handlerPanicsOf(model, inspection).length > 0
  );
}
