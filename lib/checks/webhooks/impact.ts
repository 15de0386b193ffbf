import type { Backend, Registration } from '@/lib/discovery/backends';
import { Kinds, WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import { count, listOf } from '@/lib/text/words';
import type { Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import type { Inspection } from './inspection';
import { selfBlockingWebhooks } from './self-blocking';

/** What is wrong with a backend, before what that costs is added. */
export type BackendFault = Omit<Draft, 'severity' | 'operator'> & Partial<Pick<Draft, 'severity'>>;
export type BackendCheck = (model: Model, inspection: Inspection) => BackendFault | undefined;

/** "webhook x.example.com", "API metrics.k8s.io/v1beta1" and so on, to stand in a sentence. */
export function registrationsInWords({ registrations }: Backend): string {
  const [{ type, name }] = registrations;
  const others = new Set(registrations.map((registration) => registration.name)).size - 1;
  const first = { admission: `webhook ${name}`, conversion: `the conversion webhook of ${name}`, api: `API ${name}` }[
    type
  ];
  return others > 0 ? `${first} (and ${count(others, 'other')})` : first;
}

function requestsOf(registrations: Registration[]): string {
  const rules = registrations.flatMap(({ webhook }) => webhook?.rules ?? []);
  const resources = rules.flatMap(({ apiGroups, resources: names }) =>
    names.map((name) =>
      name.startsWith('*')
        ? `everything in ${apiGroups.includes('*') ? 'every API group' : listOf(apiGroups.map((group) => group || 'the core group'))}`
        : name,
    ),
  );
  const operations = rules
    .flatMap((rule) => rule.operations)
    .map((operation) => (operation === '*' ? 'every write' : operation.toLowerCase()));
  return rules.length === 0
    ? 'matching requests'
    : `${listOf(operations.includes('every write') ? ['every write'] : operations)} of ${listOf(resources)}`;
}

export function impactOf(model: Model, backend: Backend): string {
  const ofType = (type: Registration['type'], failsClosed = true) =>
    backend.registrations.filter(
      (registration) => registration.type === type && registration.failsClosed === failsClosed,
    );
  const [blocked, skipped, conversions, apis] = [
    ofType('admission'),
    ofType('admission', false),
    ofType('conversion'),
    ofType('api'),
  ];
  const names = (registrations: Registration[]) => listOf(registrations.map(({ name }) => name));
  return [
    blocked.length > 0 && `Blocked: ${requestsOf(blocked)}.`,
    skipped.length > 0 && `Silently let through unchecked (failurePolicy Ignore): ${requestsOf(skipped)}.`,
    conversions.length > 0 && `Reading or writing ${names(conversions)} in another version fails.`,
    apis.length > 0 && `Requests to ${names(apis)} fail, and so can API discovery and the deletion of namespaces.`,
    selfBlockingWebhooks(model, backend).length > 0 &&
      'It also matches its own pods, so while it is down no new one can start.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** A hook with no rules is never called, and a CRD with one version has nothing to convert. */
function isCalled({ type, webhook, object }: Registration): boolean {
  return type === 'conversion' ? (object as Crd).spec.versions.length !== 1 : webhook?.rules.length !== 0;
}

/** Where the workload behind a backend would show, if none is known. */
export function unknownServer({ service, workloads }: Backend): Link[] {
  return service && workloads.length === 0
    ? [Link.sight(Kinds.Service, service.namespace), ...WORKLOAD_KINDS.map((kind) => Link.sight(kind))]
    : [];
}

/** A fault that makes calls fail, with what that costs. `failurePolicy` sets the severity. */
export function asOutage(
  model: Model,
  { backend, operator, service, failedCalls }: Inspection,
  fault: BackendFault,
): Draft {
  const failsClosed = backend.registrations.some(
    (registration) => registration.failsClosed && (failedCalls.length > 0 || isCalled(registration)),
  );
  return {
    ...fault,
    operator,
    severity: fault.severity ?? (failsClosed ? 'critical' : 'warning'),
    impact: impactOf(model, backend),
    evidence: [...fault.evidence, ...failedCalls.slice(0, 2).map(({ evidence }) => evidence)],
    needs: [...(fault.needs ?? []), ...(service?.state === 'absent' ? [] : unknownServer(backend))],
    breaks: [...(fault.breaks ?? []), Link.backend(backend.key)],
    alsoAffects: ['webhooks'],
  };
}
