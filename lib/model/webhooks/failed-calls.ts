import type { Backend, Registration } from '@/lib/discovery/backends';
import type { Cause, CauseOf } from '@/lib/errors/cause';
import type { Reason } from '@/lib/errors/hints';
import { causeOfType, decidingCause, type Hint, hasReason, hintFor, parseError } from '@/lib/errors/parse';
import { Kinds } from '@/lib/snapshot/kinds';
import type { Condition, KubeObject } from '@/lib/snapshot/schemas/common';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import { groupBy, memoizedFilter, sortBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import { fromCondition, fromEvent } from '../errors/observed';
import { allLogErrors } from '../errors/streams';
import { type Evidence, type Model, once } from '../model';
import { resourcesOfAll } from '../resources/listings';
import { countedFailures } from './counters';

/** A report that the API server could not call a backend. */
export interface FailedCall {
  /** The API server's own words for why. Empty for a counter. */
  cause: string;
  /** The webhooks, conversions or APIs that it names. */
  registrations?: Registration[];
  times: number;
  /** The reporter crashes on this error. */
  isFatal?: boolean;
  first?: string;
  last?: string;
  evidence: Evidence;
}

function isNamedBy(cause: CauseOf<'call' | 'discovery'>, { type, name, object }: Registration): boolean {
  if (cause.type === 'discovery')
    return (
      type === 'api' &&
      cause.groupVersions.some((named) => name === named || (named.endsWith('/') && name.startsWith(named)))
    );
  if (cause.webhook) return name === cause.webhook;
  const spec = type === 'conversion' ? (object as Crd).spec : undefined;
  const { group, kind = '' } = cause.converts ?? {};
  return spec !== undefined && spec.group === group && [spec.names.kind, `${spec.names.kind}List`].includes(kind);
}

export function failedCallIn(causes: Cause[]): CauseOf<'call' | 'discovery'> | undefined {
  return causeOfType(causes, 'call') ?? causeOfType(causes, 'discovery');
}

/** What a failed request was for, to stand in a sentence. */
export function describeCallee(causes: Cause[]): string {
  const cause = failedCallIn(causes);
  if (cause?.type === 'call') return cause.webhook ? `webhook ${cause.webhook}` : 'a conversion webhook';
  return cause?.groupVersions[0] ? `API ${cause.groupVersions[0]}` : 'an API';
}

/** A webhook's name is not unique, so the Service in the URL counts first. */
export function backendsNamedBy(model: Model, causes: Cause[]): { backend: Backend; registrations: Registration[] }[] {
  const cause = failedCallIn(causes);
  if (!cause) return [];
  const called = cause.type === 'call' ? cause.service : undefined;
  return model.inventory.backends.flatMap(({ backend }) => {
    const { service } = backend;
    if (called && (called.name !== service?.name || called.namespace !== service.namespace)) return [];
    const registrations = backend.registrations.filter((registration) => isNamedBy(cause, registration));
    const isUnnamed = cause.type === 'call' && called && !cause.webhook;
    return registrations.length > 0 || isUnnamed ? [{ backend, registrations }] : [];
  });
}

/** Spares the parser the events and conditions of a whole cluster. */
const MAY_NAME_BACKEND =
  /webhook|server APIs|GroupVersion|resource list|supported resources|discover|handle the request/;

export const withTellingConditions = memoizedFilter(
  ({ status }: KubeObject & { status?: { conditions: Condition[] } }) =>
    status?.conditions.some(({ message = '' }) => MAY_NAME_BACKEND.test(message)),
);

/** Any client's failed call tells of the backend, so this takes errors from beyond the operators too. */
const callsByBackend = once((model) => {
  const events = model.view
    .list(Kinds.Event)
    .items.filter((event) => MAY_NAME_BACKEND.test(event.message ?? '') && model.isFresh(event));
  const objects = [
    model.view.list(Kinds.Namespace).items,
    model.inventory.workloads.all,
    ...resourcesOfAll(model).map(({ items }) => items),
  ];
  const errors = [
    ...allLogErrors(model),
    ...events.map((event) => fromEvent(model, event)),
    ...objects
      .flatMap((items) => withTellingConditions(items))
      .flatMap((object) =>
        (object.status?.conditions ?? []).map((condition) => fromCondition(model, object, condition)),
      ),
  ];
  const calls = errors.flatMap(({ causes, text, count: times, first, last = first, source, evidence }) =>
    backendsNamedBy(model, causes).map(({ backend, registrations }) => {
      const cause = causeOfType(causes, 'call')?.detail ?? text;
      return {
        backend,
        call: { cause, registrations, times, first, last, isFatal: source === 'exit', evidence: evidence() },
      };
    }),
  );
  return groupBy(calls, ({ backend }) => backend);
});

/** Latest first. */
export function failedCallsTo(model: Model, backend: Backend): FailedCall[] {
  const reported = (callsByBackend(model).get(backend) ?? []).map(({ call }) => call);
  return sortBy<FailedCall>(
    [...reported, ...countedFailures(model, backend)],
    ({ cause }) => !cause,
    ({ last }) => -toMs(last) || 0,
    ({ evidence }) => evidence.source,
  );
}

/** Why the API server says that a call failed. */
export function reasonOfCall(text: string): Reason {
  const causes = parseError(text, 'call');
  return hasReason(causes, 'proxy') ? 'proxy' : decidingCause(causes).reason;
}

export function isCertificateError(text: string): boolean {
  return text.includes('x509: ');
}

export const NETWORK_FAILURES: Reason[] = ['timeout', 'deadline', 'no-route', 'refused', 'reset', 'connection-lost'];

/** Errors that name what stands between the control plane and the pod. */
export const OBSTACLES: Reason[] = ['no-pod-route', 'no-tunnel', 'proxy'];

/** What the API server's error about a call means, and where to look next. */
export function readCallError(cause: string, podPort?: number): Hint {
  const { why, advice = "Read the backend's log, and the API server's." } = hintFor(cause, 'call') ?? {};
  return {
    why: why ?? (excerpt(cause) || 'the API server counts them as failed'),
    advice: podPort ? advice.replace('the pod port', `TCP ${podPort} on the pods`) : advice,
  };
}
