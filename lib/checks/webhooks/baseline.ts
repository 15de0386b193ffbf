import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { foundValue, isRefused, isUnread } from '@/lib/snapshot/snapshot';
import { present, sum } from '@/lib/text/collections';
import { formatTime, SECOND } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Baseline } from '../finding';
import { type Model, whyUnread } from '../scene';
import { readCallError } from './call-errors';
import { unrefutedCalls } from './hearsay';
import { apiAnswers, type Inspection, inspections } from './inspection';
import { panicsOnOurProbe } from './panics';
import { currentFailedCalls, mayBeBackingOff } from './repairs';
import { unrecoveredFailures } from './witnesses';

const STILL_FAILING_MS = 30 * SECOND;

/** Our probes do not go quite the way that a call does, so they cannot outweigh calls that fail now. */
function failureDespiteProbes(model: Model, inspection: Inspection): string | undefined {
  const call = currentFailedCalls(model, inspection).find(
    ({ last, times }) => times >= 3 && model.age(last) < STILL_FAILING_MS,
  );
  if (!call || apiAnswers(inspection)) return undefined;
  return `No fault was found, yet a call failed a moment ago: ${readCallError(call.cause).why}`;
}

function awaitedRetry(model: Model, inspection: Inspection): string | undefined {
  const call = unrefutedCalls(model, inspection).find(
    (each) => each.times >= 3 && mayBeBackingOff(model, inspection, each),
  );
  if (!call || apiAnswers(inspection)) return undefined;
  return `Calls failed until ${formatTime(call.last)}, and the caller may not have tried again yet: ${readCallError(call.cause).why}`;
}

/** "Not probed" may stand beside a green verdict only while nobody has seen a call fail. */
function unrefutedFailure(model: Model, inspection: Inspection): string | undefined {
  const { backend, path, servers } = inspection;
  const unmade = [
    { read: path, what: "the API server's path", permission: 'get services/proxy' },
    ...servers.map(({ handshake }) => ({ read: handshake, what: 'its pods', permission: 'pods/portforward' })),
  ].find(({ read }) => read && isUnread(read));
  if (!unmade?.read || !isUnread(unmade.read) || apiAnswers(inspection)) return undefined;
  const witnessed = sum(currentFailedCalls(model, inspection).map(({ times }) => times));
  const counted = unrecoveredFailures(model, backend);
  if (witnessed + counted === 0) return undefined;
  const failed = witnessed
    ? `${count(witnessed, 'call')} failed lately`
    : `${count(counted, 'call')} failed since the API server started`;
  return `${failed}, and ${unmade.what} could not be probed to show that this is over: ${whyUnread(unmade.read, unmade.permission)}`;
}

/** A hook can pass every probe and still fail each call. Its victims then say so in events. */
function unexplainedCount(model: Model, { backend }: Inspection): string | undefined {
  const { unread } = model.view.list(Kinds.Event);
  const counted = isRefused(unread) ? unrecoveredFailures(model, backend) : 0;
  if (!unread || counted === 0) return undefined;
  return `${count(counted, 'call')} failed since the API server started, and events could not show whether that goes on: ${whyUnread(unread, 'list events')}`;
}

export function baseline(model: Model, operator: Operator): Baseline {
  const own = inspections(model, operator);
  const unlisted = [Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks]
    .map((kind) => model.view.list(kind).unread)
    .find(present);
  // A dump with one kind of configuration and not the other was most likely cut down to what there is.
  if (unlisted && (own.length === 0 || unlisted.state !== 'not-collected')) {
    return {
      status: 'unknown',
      summary: `Webhook configurations: ${whyUnread(unlisted, 'list validatingwebhookconfigurations and mutatingwebhookconfigurations')}`,
    };
  }
  const apis = model.view.list(Kinds.ApiService).unread;
  if (apis && apis.state !== 'not-collected')
    return { status: 'unknown', summary: `APIServices: ${whyUnread(apis, 'list apiservices')}` };
  // It is the Service that ties a backend to its operator, so one in this namespace that has no owner may be its own.
  const untraced = inspections(model)
    .filter((each) => !each.operator && each.backend.service?.namespace === operator.namespace)
    .map(({ service }) => service)
    .find(isRefused);
  if (untraced) return { status: 'unknown', summary: `Service: ${whyUnread(untraced, 'list services')}` };
  if (own.length === 0) return { status: 'none', summary: 'No webhook or aggregated API' };
  for (const { service, unread } of own) {
    if (service && isUnread(service))
      return { status: 'unknown', summary: `Service: ${whyUnread(service, 'list services')}` };
    if (unread) return { status: 'unknown', summary: `Endpoints: ${whyUnread(unread, 'list endpointslices')}` };
  }
  const ready = sum(own.map(({ endpoints }) => endpoints.filter((endpoint) => endpoint.ready).length));
  if (ready === 0)
    return { status: 'unknown', summary: 'Called at an address outside the cluster, which is never dialled' };
  if (own.some((inspection) => panicsOnOurProbe(model, inspection)))
    return { status: 'unknown', summary: "It is reached, but its handler panics on the probe's empty request" };
  const failedPath = own
    .map(({ path }) => path && foundValue(path))
    .find((reply) => reply && !reply.reached && !/certificate required|bad certificate/.test(reply.detail));
  if (failedPath)
    return { status: 'unknown', summary: `A probe failed for no reason that is known: ${failedPath.detail}` };

  const doubt = own
    .map(
      (inspection) =>
        unrefutedFailure(model, inspection) ??
        failureDespiteProbes(model, inspection) ??
        awaitedRetry(model, inspection) ??
        unexplainedCount(model, inspection),
    )
    .find(present);
  if (doubt) return { status: 'unknown', summary: doubt };

  const servers = own.flatMap((inspection) => inspection.servers);
  const shook = servers.length > 0 && servers.every(({ handshake }) => foundValue(handshake)?.outcome === 'tls');
  const reached = own.every(({ path, service }) => !service || (path && foundValue(path)?.reached));
  const probed =
    shook && reached
      ? 'handshake and API server path pass'
      : shook
        ? 'handshake passes; path not probed'
        : reached
          ? 'API server path passes; pods not probed'
          : 'not probed';
  return { status: 'healthy', summary: `${count(ready, 'endpoint')} ready; ${probed}` };
}
