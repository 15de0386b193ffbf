import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { ApiService, Webhook } from '@/lib/snapshot/schemas/extensions';
import type { Service } from '@/lib/snapshot/schemas/network';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { isEmptySelector, isMeantToMatchNothing, labelSelector, matches } from '@/lib/snapshot/selectors';
import type { View } from '@/lib/snapshot/view';
import { groupBy, type Some, sortBy } from '@/lib/text/collections';
import { overlap, wordsOf } from './names';
import type { Workloads } from './pods';

/** One reason for the API server to call out: an admission webhook, a CRD's conversion, or an aggregated API. */
export interface Registration {
  type: 'admission' | 'conversion' | 'api';
  /** The webhook configuration, CRD or APIService. */
  object: KubeObject;
  /** The webhook's name, the CRD's name, or `group/version`. */
  name: string;
  /** Whether a failed call fails the request. */
  failsClosed: boolean;
  caBundle?: string;
  skipsVerification?: boolean;
  webhook?: Webhook;
  apiService?: ApiService;
}

export interface ServicePort {
  namespace: string;
  name: string;
  port: number;
}

/** A server that the API server calls, with everything that calls it. */
export interface Backend {
  key: string;
  /** The name that its certificate must carry. */
  host: string;
  /** Unset for a `clientConfig.url`, which is never dialled. */
  service?: ServicePort;
  registrations: Some<Registration>;
  /** The workloads that are meant to serve it. */
  workloads: Workload[];
}

type Address = Partial<Pick<Webhook['clientConfig'], 'service' | 'url'>>;

function* registrationsIn(view: View): Generator<Registration & Address> {
  for (const object of [...view.list(Kinds.ValidatingWebhooks).items, ...view.list(Kinds.MutatingWebhooks).items]) {
    const defaultPolicy = object.apiVersion?.endsWith('v1beta1') ? 'Ignore' : 'Fail';
    for (const webhook of object.webhooks) {
      if ([webhook.namespaceSelector, webhook.objectSelector].some(isMeantToMatchNothing)) continue;
      const failsClosed = (webhook.failurePolicy ?? defaultPolicy) === 'Fail';
      yield { type: 'admission', object, name: webhook.name, failsClosed, webhook, ...webhook.clientConfig };
    }
  }
  for (const object of view.list(Kinds.Crd).items) {
    const { conversion } = object.spec;
    if (conversion?.strategy !== 'Webhook') continue;
    yield {
      type: 'conversion',
      object,
      name: object.metadata.name,
      failsClosed: true,
      ...conversion.webhook.clientConfig,
    };
  }
  for (const object of view.list(Kinds.ApiService).items) {
    const { group, version, service, caBundle, insecureSkipTLSVerify: skipsVerification } = object.spec;
    yield {
      type: 'api',
      object,
      name: `${group}/${version}`,
      failsClosed: true,
      service,
      caBundle,
      skipsVerification,
      apiService: object,
    };
  }
}

export function targetPortOf(service: Service, port: number): number | string | undefined {
  const entry = service.spec.ports.find((candidate) => candidate.port === port);
  return entry && (entry.targetPort ?? entry.port);
}

/** A selector can catch more than it was meant to: those that declare the port, or share the Service's name, are meant. */
function workloadsBehind(view: View, workloads: Workloads, { namespace, name, port }: ServicePort): Workload[] {
  const read = view.get(Kinds.Service, namespace, name);
  if (read.state === 'absent') return [];
  if (read.state !== 'found')
    return workloads.in(namespace).filter(({ metadata }) => name.replace(/-(service|svc)$/, '') === metadata.name);
  const selector = labelSelector(read.value.spec.selector);
  if (isEmptySelector(selector)) return [];
  const selected = workloads.in(namespace).filter(({ spec }) => matches(selector, spec.template.metadata.labels));
  const target = targetPortOf(read.value, port);
  const fitness = ({ spec, metadata }: Workload) => {
    const declared = spec.template.spec.containers
      .flatMap(({ ports }) => ports)
      .some((p) => p.containerPort === target || p.name === target);
    return (
      (declared ? 100 : 0) + (/webhook/.test(metadata.name) ? 10 : 0) + overlap(wordsOf(metadata.name), wordsOf(name))
    );
  };
  const best = Math.max(...selected.map(fitness));
  return selected.filter((workload) => fitness(workload) === best);
}

export function findBackends(view: View, workloads: Workloads): Backend[] {
  const keyFor = ({ service, url = '' }: Address) => {
    if (service) return `${service.namespace}/${service.name}:${service.port ?? 443}`;
    return URL.canParse(url) ? new URL(url).host : '';
  };
  const registrations = sortBy(
    registrationsIn(view),
    ({ failsClosed }) => !failsClosed,
    ({ type }) => type,
    ({ object }) => keyOf(object),
  );
  const groups = groupBy(
    registrations.filter((registration) => keyFor(registration) && view.inScope(registration.service?.namespace)),
    keyFor,
  );
  return sortBy(groups, ([key]) => key).map(([key, group]): Backend => {
    const [{ service: reference, url = '' }] = group;
    if (!reference) return { key, host: new URL(url).hostname, registrations: group, workloads: [] };
    const service = { namespace: reference.namespace, name: reference.name, port: reference.port ?? 443 };
    return {
      key,
      host: `${service.name}.${service.namespace}.svc`,
      service,
      registrations: group,
      workloads: workloadsBehind(view, workloads, service),
    };
  });
}

/** API groups that a backend admits or converts. */
export function groupsServedBy({ registrations }: Backend): string[] {
  return registrations.flatMap(({ type, name, webhook }) =>
    type === 'conversion'
      ? [name.slice(name.indexOf('.') + 1)]
      : (webhook?.rules.flatMap(({ apiGroups }) => apiGroups) ?? []),
  );
}
