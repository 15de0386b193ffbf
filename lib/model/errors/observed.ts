import type { Operator } from '@/lib/discovery/inventory';
import type { Cause, Scope } from '@/lib/errors/cause';
import { causeOfType, decidingCause, parseError } from '@/lib/errors/parse';
import { type Signature, shapeOf } from '@/lib/logs/digest';
import { eventCount, eventTime } from '@/lib/snapshot/objects';
import type { Condition, KubeObject } from '@/lib/snapshot/schemas/common';
import type { KubeEvent, Pod } from '@/lib/snapshot/schemas/workloads';
import { memoizeWeakly, present, type Some, sortBy } from '@/lib/text/collections';
import { formatTime, toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { Evidence, Model } from '../model';
import { resourceNamed } from '../resources/listings';
import { REPEATS_TO_PERSIST, TELLING_ERROR_LENGTH } from '../thresholds';

/** An error that something in the cluster has reported. Where it was found makes no difference to what it means. */
export interface ObservedError {
  /** `exit` is the line that ended a container's last run. */
  source: 'log' | 'exit' | 'event' | 'condition';
  text: string;
  causes: Some<Cause>;
  count: number;
  first?: string;
  last?: string;
  /** What it is about, the one that `text` was said of first. */
  about: KubeObject[];
  /** The operator whose work it is part of. */
  operator?: Operator;
  /** The process that met it, where that is known. */
  reporter?: { owner: KubeObject; pod?: Pod; container?: string };
  evidence(): Evidence;
}

export interface LogError extends ObservedError {
  reporter: { owner: KubeObject; pod: Pod; container: string };
  signature: Signature;
}

type Context = Partial<Pick<ObservedError, 'about' | 'operator' | 'reporter'>> & { scope?: Scope };

export function isLogged(error: ObservedError): error is LogError {
  return 'signature' in error;
}

export function fromEvent(model: Model, event: KubeEvent, { scope, ...context }: Context = {}): ObservedError {
  const text = event.message ?? '';
  return {
    source: 'event',
    text,
    causes: parseError(text, scope),
    count: eventCount(event),
    first: event.firstTimestamp ?? event.eventTime,
    last: eventTime(event),
    about: [],
    evidence: () => model.event(event),
    ...context,
  };
}

/** A status is the last word on an object, and says neither how often nor how lately it was so. */
export function fromStatus(
  model: Model,
  object: KubeObject,
  text: string,
  since?: string,
  { scope, ...context }: Context = {},
): ObservedError {
  const evidence = () => model.fact(object, text);
  return {
    source: 'condition',
    text,
    causes: parseError(text, scope),
    count: 1,
    first: since,
    about: [object],
    evidence,
    ...context,
  };
}

export function fromCondition(
  model: Model,
  object: KubeObject,
  condition: Condition,
  context: Context = {},
): ObservedError {
  const error = fromStatus(
    model,
    object,
    condition.message ?? condition.reason ?? '',
    condition.lastTransitionTime,
    context,
  );
  return { ...error, evidence: () => model.condition(object, condition) };
}

/** The function and line at which Go code panicked: the first frame outside the runtime and Kubernetes' libraries. */
function originIn(trace: string[]): string | undefined {
  const index = trace.findIndex(
    (line) =>
      /^\s.*\.go:\d+/.test(line) &&
      !/\/go\/src\/|\sruntime\/|k8s\.io\//.test(line.replace(/\/go\/src\/\w+\.\w+\//, '')),
  );
  const caller = /([^/]+)\(.*\)$/.exec(trace[index - 1] ?? '')?.[1];
  const place = trace[index]?.trim().replace(/ \+0x\w+$/, '');
  return place && [place, caller].filter(Boolean).join(', in ');
}

export function fromLog(
  model: Model,
  reporter: LogError['reporter'],
  signature: Signature,
  source: 'log' | 'exit',
  operator = model.operatorOf(reporter.owner),
): LogError {
  const { message, first, last, resource, resources } = signature;
  const { pod, container } = reporter;
  const named = sortBy(resources, ({ name }) => name !== resource);
  const evidence = () => {
    const times =
      first && signature.count > 1
        ? `, from ${formatTime(first)} to ${formatTime(last)}`
        : last
          ? `, at ${formatTime(last)}`
          : '';
    const origin = signature.level === 'fatal' && originIn(signature.trace);
    return {
      source: `${source === 'exit' ? 'Log of the last run' : 'Log'} of ${pod.metadata.name}, container ${container}`,
      text: `${message} (${count(signature.count, 'time')}${times})${origin ? ` at ${origin}` : ''}`,
      command: model.kubectl.logs(pod, container, source === 'exit'),
    };
  };
  return {
    source,
    text: message,
    causes: parseError(message),
    count: signature.count,
    first,
    last,
    about: operator ? named.flatMap(({ name, kind }) => resourceNamed(model, operator, name, kind) ?? []) : [],
    operator,
    reporter,
    signature,
    evidence,
  };
}

export function persists({ source, count: times }: ObservedError): boolean {
  return source === 'exit' || source === 'condition' || times >= REPEATS_TO_PERSIST;
}

/** Whether it has lasted for the grace, and not merely begun long ago. */
export function hasLasted({ settings }: Model, { first, last }: Pick<ObservedError, 'first' | 'last'>): boolean {
  return !(toMs(last) - toMs(first) < settings.graceMs);
}

/** Where the objects that an error names without a namespace are first looked for. */
export function namespaceOfError({ about, reporter, operator }: ObservedError): string | undefined {
  return about[0]?.metadata.namespace ?? reporter?.owner.metadata.namespace ?? operator?.namespace;
}

/** What is the same in one error wherever it is reported, and however it is wrapped. */
export const identityOf = memoizeWeakly((error: ObservedError): string => {
  const { causes, about, text } = error;
  const { text: _, ...cause } = decidingCause(causes);
  if (cause.type === 'object')
    return `${cause.reason} ${cause.target.namespace ?? namespaceOfError(error)}/${cause.target.name} ${cause.detail}`;
  if (cause.type === 'forbidden') return JSON.stringify({ ...cause, name: undefined });
  if (cause.type === 'quota') return `quota ${namespaceOfError(error)}/${cause.name}`;
  if (cause.type === 'denied') return `denied ${cause.webhook ?? cause.policy} ${shapeOf(cause.detail).slice(0, 40)}`;
  if (cause.type === 'call') return JSON.stringify({ ...cause, detail: undefined });
  if (cause.type === 'no-kind' || cause.type === 'discovery') return JSON.stringify(cause);
  const address = (cause.type === 'net' || cause.type === 'tls') && addressIn(causes);
  if (address)
    return `${cause.reason} ${address.host}:${address.port} ${address.host.includes('.') ? '' : namespaceOfError(error)}`;
  const names = about.flatMap(({ metadata }) => [metadata.name, metadata.namespace]).filter(present);
  const anonymous = text.replace(/[\w.-]*\w/g, (word) => (names.includes(word) ? '§' : word));
  const parts = shapeOf(anonymous).split(': ');
  const start = parts.findLastIndex((_, index) => parts.slice(index).join(': ').length >= TELLING_ERROR_LENGTH);
  return parts.slice(Math.max(start, 0)).join(': ');
});

/** The server that an error is about. A URL has its name, where the dial has only its address. */
export function addressIn(causes: Cause[]): { host: string; port?: number; path?: string } | undefined {
  const [net, link] = [causeOfType(causes, 'net'), causeOfType(causes, 'http')?.url];
  const url = link && URL.canParse(link) ? new URL(link) : undefined;
  const defaultPort = { 'https:': 443, 'http:': 80 }[url?.protocol ?? ''];
  const isOfUrl = !net?.host || /^[\d.]+$|:/.test(net.host) || net.host === url?.hostname;
  if (url?.hostname && isOfUrl)
    return {
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port) || (net?.port ?? defaultPort),
      path: url.pathname,
    };
  const host = net?.host ?? causeOfType(causes, 'tls')?.host;
  return host ? { host, port: net?.port } : undefined;
}
