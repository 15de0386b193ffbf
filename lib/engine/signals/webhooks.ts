import type { Operator } from '@/lib/discovery/inventory';
import { type Model, whyUnread } from '@/lib/model/model';
import { LONGEST_CALL_MS, REPEATS_TO_PERSIST } from '@/lib/model/thresholds';
import { unrecoveredFailures } from '@/lib/model/webhooks/counters';
import { readCallError } from '@/lib/model/webhooks/failed-calls';
import { apiAnswers, type Inspection, inspections } from '@/lib/model/webhooks/inspection';
import { currentFailedCalls, mayBeBackingOff, panicsOnOurProbe, unrefutedCalls } from '@/lib/model/webhooks/repairs';
import { handshakeProbe } from '@/lib/probes/handshake';
import { pathProbe } from '@/lib/probes/path';
import { Kinds } from '@/lib/snapshot/kinds';
import { foundValue, isOneShot, isRefused, isTurnedOff, isUnread } from '@/lib/snapshot/snapshot';
import { present, sum } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Baseline } from './baseline';
import { unknown } from './baseline';

/** Our probes do not go quite the way that a call does, so they cannot outweigh calls that fail now. */
function failureDespiteProbes(model: Model, inspection: Inspection): string | undefined {
  const call = currentFailedCalls(model, inspection).find(
    ({ last, times }) => times >= REPEATS_TO_PERSIST && model.age(last) < LONGEST_CALL_MS,
  );
  if (!call || apiAnswers(inspection)) return undefined;
  return `No fault was found, yet a call failed a moment ago: ${readCallError(call.cause).why}`;
}

function awaitedRetry(model: Model, inspection: Inspection): string | undefined {
  const call = unrefutedCalls(model, inspection).find(
    (each) => each.times >= REPEATS_TO_PERSIST && mayBeBackingOff(model, inspection, each),
  );
  if (!call || apiAnswers(inspection)) return undefined;
  return `Calls failed until ${formatTime(call.last)}, and the caller may not have tried again yet: ${readCallError(call.cause).why}`;
}

/** "Not probed" may stand beside a green verdict only while nobody has seen a call fail. */
function unrefutedFailure(model: Model, inspection: Inspection): string | undefined {
  const { backend, path, servers } = inspection;
  const unmade = [
    { read: path, what: "the API server's path", permission: pathProbe.definition.permission },
    ...servers.map(({ handshake }) => ({
      read: handshake,
      what: 'its pods',
      permission: handshakeProbe.definition.permission,
    })),
  ].find(({ read }) => read && isUnread(read));
  if (!unmade?.read || !isUnread(unmade.read) || apiAnswers(inspection)) return undefined;
  const reported = sum(currentFailedCalls(model, inspection).map(({ times }) => times));
  // A single check would pay for the counters, and then see its probe answer.
  const canWait = isOneShot(model.view.snapshot) && model.view.isAwaited(unmade.read);
  const counted = canWait ? 0 : unrecoveredFailures(model, backend);
  if (reported + counted === 0) return undefined;
  const failed = reported
    ? `${count(reported, 'call')} failed lately`
    : `${count(counted, 'call')} failed since the API server started`;
  return `${failed}, and ${unmade.what} could not be probed to show that this is over: ${whyUnread(unmade.read, unmade.permission)}`;
}

/** A webhook can pass every probe and still fail each call. Events then show the failed calls. */
function unexplainedCount(model: Model, { backend }: Inspection): string | undefined {
  const { unread } = model.view.list(Kinds.Event);
  const counted = isRefused(unread) ? unrecoveredFailures(model, backend) : 0;
  if (!unread || counted === 0) return undefined;
  return `${count(counted, 'call')} failed since the API server started, and events could not show whether that goes on: ${whyUnread(unread, 'list events')}`;
}

export function webhooksBaseline(model: Model, operator: Operator): Baseline {
  const own = inspections(model, operator);
  const unlisted = [Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks]
    .map((kind) => model.view.list(kind).unread)
    .find(present);
  // A dump with one kind of configuration and not the other was most likely cut down to what there is.
  if (unlisted && (own.length === 0 || unlisted.state !== 'not-collected')) {
    return unknown(
      `Webhook configurations: ${whyUnread(unlisted, 'list validatingwebhookconfigurations and mutatingwebhookconfigurations')}`,
    );
  }
  const apis = model.view.list(Kinds.ApiService).unread;
  if (apis && apis.state !== 'not-collected') return unknown(`APIServices: ${whyUnread(apis, 'list apiservices')}`);
  // It is the Service that ties a backend to its operator, so one in this namespace that has no owner may be its own.
  const untraced = inspections(model)
    .filter((each) => !each.operator && each.backend.service?.namespace === operator.namespace)
    .map(({ service }) => service)
    .find(isRefused);
  if (untraced) return unknown(`Service: ${whyUnread(untraced, 'list services')}`);
  if (own.length === 0) return { status: 'none', summary: 'No webhook or aggregated API' };
  for (const { service, unread } of own) {
    if (service && isUnread(service)) return unknown(`Service: ${whyUnread(service, 'list services')}`);
    if (unread) return unknown(`Endpoints: ${whyUnread(unread, 'list endpointslices')}`);
  }
  const ready = sum(own.map(({ endpoints }) => endpoints.filter((endpoint) => endpoint.ready).length));
  if (ready === 0) return unknown('Called at an address outside the cluster, which is never dialled');
  if (own.some((inspection) => panicsOnOurProbe(model, inspection)))
    return unknown("It is reached, but its handler panics on the probe's empty request");
  const failedPath = own
    .map(({ path }) => path && foundValue(path))
    .find((reply) => reply && !reply.reached && !/certificate required|bad certificate/.test(reply.detail));
  if (failedPath) return unknown(`A probe failed for no reason that is known: ${failedPath.detail}`);

  const doubt = own
    .map(
      (inspection) =>
        unrefutedFailure(model, inspection) ??
        failureDespiteProbes(model, inspection) ??
        awaitedRetry(model, inspection) ??
        unexplainedCount(model, inspection),
    )
    .find(present);
  if (doubt) return unknown(doubt);

  if (own.some((inspection) => isTurnedOff(inspection.path) && !apiAnswers(inspection)))
    return unknown(`${count(ready, 'endpoint')} ready; probes are turned off by --no-probes`);

  const servers = own.flatMap((inspection) => inspection.servers);
  const handshakesPass =
    servers.length > 0 && servers.every(({ handshake }) => foundValue(handshake)?.outcome === 'tls');
  const reached = own.every(({ path, service }) => !service || (path && foundValue(path)?.reached));
  const probed =
    handshakesPass && reached
      ? 'handshake and API server path pass'
      : handshakesPass
        ? 'handshake passes; path not probed'
        : reached
          ? 'API server path passes; pods not probed'
          : 'not probed';
  const brief = handshakesPass && reached ? 'Reachable' : `Ready, ${probed.replace(/.*; /, '')}`;
  return { status: 'healthy', summary: `${count(ready, 'endpoint')} ready; ${probed}`, brief };
}
