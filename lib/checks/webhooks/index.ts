import { Kinds } from '@/lib/snapshot/kinds';
import { foundValue, isUnread } from '@/lib/snapshot/snapshot';
import { present, sum } from '@/lib/text/collections';
import { count } from '@/lib/text/words';
import type { Check, SignalChecks } from '../finding';
import { Link } from '../links';
import { whyUnread } from '../scene';
import { displacedApis, unavailableApis } from './api-services';
import { emptyServices, noReadyEndpoint } from './empty-service';
import { witnessedFailures } from './hearsay';
import { asOutage, type BackendCheck } from './impact';
import { inspections } from './inspection';
import { foreignPods, notServing } from './listeners';
import { meshInTheWay } from './mesh';
import { networkBetween, networkPolicy } from './network';
import { portMismatch, serviceMissing } from './service';

/** The hops of a call, nearest to the API server first. The first that is broken is the backend's one finding. */
const HOPS: BackendCheck[] = [
  serviceMissing,
  portMismatch,
  noReadyEndpoint,
  foreignPods,
  notServing,
  networkPolicy,
  meshInTheWay,
  networkBetween,
];

const brokenHops: Check = function* (scene) {
  for (const inspection of inspections(scene)) {
    const fault = HOPS.reduce<ReturnType<BackendCheck>>((found, hop) => found ?? hop(scene, inspection), undefined);
    // For an aggregated API, the finding that it is unavailable says the same.
    const isSaidElsewhere =
      fault?.code === 'webhook/no-ready-endpoint' && inspection.backend.callers.every(({ type }) => type === 'api');
    if (fault && !isSaidElsewhere) yield asOutage(scene, inspection, fault);
  }
};

const unexplainedFailures: Check = function* (scene) {
  for (const inspection of inspections(scene)) {
    const fault = scene.isBroken(Link.backend(inspection.backend.key))
      ? undefined
      : witnessedFailures(scene, inspection);
    if (fault) yield asOutage(scene, inspection, fault);
  }
};

export const webhooks: SignalChecks = {
  checks: [emptyServices, brokenHops, unexplainedFailures, unavailableApis, displacedApis],
  baseline(scene, operator) {
    const own = inspections(scene, operator);
    const unlisted = [Kinds.ValidatingWebhooks, Kinds.MutatingWebhooks]
      .map((kind) => scene.view.list(kind).unread)
      .find(present);
    // A dump with one kind of configuration and not the other was most likely cut down to what there is.
    if (unlisted && (own.length === 0 || unlisted.state !== 'not-collected')) {
      return {
        status: 'unknown',
        summary: `Webhook configurations: ${whyUnread(unlisted, 'list validatingwebhookconfigurations and mutatingwebhookconfigurations')}`,
      };
    }
    const apis = scene.view.list(Kinds.ApiService).unread;
    if (apis && apis.state !== 'not-collected')
      return { status: 'unknown', summary: `APIServices: ${whyUnread(apis, 'list apiservices')}` };
    if (own.length === 0) return { status: 'none', summary: 'No webhook or aggregated API' };
    for (const { service, unread } of own) {
      if (service && isUnread(service))
        return { status: 'unknown', summary: `Service: ${whyUnread(service, 'list services')}` };
      if (unread) return { status: 'unknown', summary: `Endpoints: ${whyUnread(unread, 'list endpointslices')}` };
    }
    const ready = sum(own.map(({ endpoints }) => endpoints.filter((endpoint) => endpoint.ready).length));
    if (ready === 0)
      return { status: 'unknown', summary: 'Called at an address outside the cluster, which is never dialled' };
    const failedPath = own
      .map(({ path }) => path && foundValue(path))
      .find((reply) => reply && !reply.reached && !/certificate required|bad certificate/.test(reply.detail));
    if (failedPath)
      return { status: 'unknown', summary: `A probe failed for no reason that is known: ${failedPath.detail}` };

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
  },
};
