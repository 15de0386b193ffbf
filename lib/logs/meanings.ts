import { memoizeText } from '@/lib/text/collections';

/** What a known error says, wherever it was found: a log, an event or a condition. */
export type Meaning =
  | FailedCall
  | { type: 'api'; groupVersions: string[] }
  | Forbidden
  | { type: 'missing-kind'; kind?: string; plural?: string; group: string; version?: string }
  | { type: 'unresolved'; host: string }
  | { type: 'resolution'; namespace: string; error: string }
  | { type: 'lock-error' }
  | { type: 'election-lost' }
  | { type: 'client-rejected' }
  | { type: 'certificate-refused' }
  | { type: 'routine' };

interface FailedCall {
  type: 'webhook';
  /** An admission hook has a name. A conversion is known by the kind that it converts. */
  name?: string;
  converts?: { group: string; kind: string };
  service?: { namespace: string; name: string };
  cause: string;
}

export interface Forbidden {
  type: 'forbidden';
  account: { namespace: string; name: string };
  verb: string;
  resource: string;
  group: string;
  namespace?: string;
  name?: string;
  /** Set when something other than RBAC refused, such as a managed platform. */
  reason?: string;
  /** Set when it was refused for granting rights that it does not hold: all of those. */
  ungranted?: { apiGroups: string[]; resources: string[]; verbs: string[] }[];
}

/** Our own probes ask for this path, so that a server's complaint about them can be told from real traffic. */
export const PROBE_PATH = '/opvitals-probe';

const ROUTINE = new RegExp(
  [
    'the object has been modified',
    'optimistic locking',
    'Operation cannot be fulfilled',
    'TLS handshake error',
    'falling back to slow path',
    'too old resource version',
    'very short watch',
    'watch (?:of .{1,200} )?(?:ended with|chan error|channel (?:was )?closed)',
    'required revision has been compacted',
    'client-side throttling',
    'context canceled$',
    'because it is being terminated',
    'superfluous response',
    'Got empty response for|received empty response for',
    'is deprecated',
    PROBE_PATH,
  ].join('|'),
  'i',
);

/** A refusal that names neither the account nor the resource: it lacks update on the finalizers of the owner's kind. */
export const OWNER_REFUSED = /cannot set blockOwnerDeletion if/;

export const HANDLER_PANIC = /http2?: panic serving \S+ /;

const LOCK_ERROR =
  /error retrieving (?:resource|lease) lock|error initially creating (?:leader election record|lease lock)|failed to update (?:lock|lease)\b/i;

/** What a failed request was for, to stand in a sentence. */
export function describeCallee(meaning: Meaning | undefined): string {
  if (meaning?.type === 'webhook') return meaning.name ? `webhook ${meaning.name}` : 'a conversion webhook';
  return meaning?.type === 'api' ? `API ${meaning.groupVersions[0]}` : 'a request';
}

export function isLockError(text: string): boolean {
  return LOCK_ERROR.test(text) && !/slow path|the object has been modified|already exists/.test(text);
}

function webhook(text: string): Meaning | undefined {
  const call =
    /failed calling (?:admission )?webhook "([^"]+)": (.*)|conversion webhook for .{1,300}? (?:failed: |(?=returned ))(.*)/is.exec(
      text,
    );
  if (!call) return undefined;
  const rest = call[2] ?? call[3] ?? '';
  const [, name, namespace] = /https:\/\/([a-z\d-]+)\.([a-z\d-]+)\.svc\b/.exec(rest) ?? [];
  const cause = rest.replace(/^failed to call webhook: /, '').replace(/^Post "?https:\S+ /, '');
  const [, group, kind] = /conversion webhook for ([a-z\d.-]+)\/\w+, Kind=(\w+)/.exec(call[0]) ?? [];
  return {
    type: 'webhook',
    name: call[1],
    converts: group && kind ? { group, kind } : undefined,
    service: name && namespace ? { namespace, name } : undefined,
    cause,
  };
}

function api(text: string): Meaning | undefined {
  const failing =
    /complete list of server APIs|stale GroupVersion discovery|couldn't get resource list for|failed to (?:get supported resources|discover some groups)|currently unable to handle the request/i;
  if (!failing.test(text)) return undefined;
  const groupVersions = [
    ...text.matchAll(/(?<![\w./-])([a-z\d-]+(?:\.[a-z\d-]+)+)[/ ](v\d+(?:(?:alpha|beta)\d+)?)\b/g),
  ].map(([, group, version]) => `${group}/${version}`);
  const groupOnly = /\((?:get|list|post|put|patch|delete) [a-z]+\.([a-z\d.-]+)/.exec(text)?.[1];
  const named = groupVersions.length > 0 ? [...new Set(groupVersions)] : groupOnly && [`${groupOnly}/`];
  return named ? { type: 'api', groupVersions: named } : undefined;
}

/** Up to Kubernetes 1.11 a refusal read `cannot list foos.example.com`. */
function inCurrentWording(text: string): string {
  return text.replace(
    /(" cannot \w+) (?!resource ")([a-z\d]+)(?:\.([a-z\d.-]+))?(\/[a-z]+)?(?= in the namespace| at the cluster scope)/,
    '$1 resource "$2$4" in API group "$3"',
  );
}

function forbidden(text: string): Meaning | undefined {
  const match =
    /(?:"([^"\s]+)" )?is forbidden: User "system:serviceaccount:([^:"]+):([^"]+)" cannot (\w+) resource "([^"]+)" in API group "([^"]*)"(?: in the namespace "([^"]+)"| at the cluster scope)?(?:: (.+))?/s.exec(
      inCurrentWording(text),
    );
  if (!match) return undefined;
  const [, name, accountNamespace = '', account = '', verb = '', resource = '', group = '', namespace, tail] = match;
  const reason = tail && /authz|denied|managed|policy/i.test(tail) && !tail.startsWith('RBAC') ? tail : undefined;
  return {
    type: 'forbidden',
    account: { namespace: accountNamespace, name: account },
    verb,
    resource,
    group,
    namespace,
    name,
    reason,
  };
}

function escalation(text: string): Meaning | undefined {
  const [, namespace, name, rules = ''] =
    /user "system:serviceaccount:([^:"]+):([^"]+)".{0,600}? is attempting to grant RBAC permissions not currently held:(.*)/s.exec(
      text,
    ) ?? [];
  const words = (list = '') => [...list.matchAll(/"([^"]*)"/g)].map(([, word = '']) => word);
  const ungranted = [
    ...rules.matchAll(/\{APIGroups:\[([^\]]*)\], Resources:\[([^\]]*)\],[^{}]{0,300}? Verbs:\[([^\]]*)\]\}/g),
  ].map(([, apiGroups, resources, verbs]) => ({
    apiGroups: words(apiGroups),
    resources: words(resources),
    verbs: words(verbs),
  }));
  const [group, resource, verb] = Object.values(ungranted[0] ?? {}).map(([first]) => first);
  if (!namespace || !name || group === undefined || !resource || !verb) return undefined;
  return { type: 'forbidden', account: { namespace, name }, verb, resource, group, ungranted };
}

function missingKind(text: string): Meaning | undefined {
  const [, kind, group, version] =
    /no matches for kind "(\w+)" in (?:version|group) "([^"/]+)(?:\/([^"]+))?"/.exec(text) ?? [];
  if (kind && group) return { type: 'missing-kind', kind, group, version };
  const [, plural, ofGroup] =
    /could not find the requested resource \((?:get|list|post) ([a-z\d]+)\.([a-z\d.-]+)\)/.exec(text) ?? [];
  if (plural && ofGroup) return { type: 'missing-kind', plural, group: ofGroup };
  const [, wholeGroup, itsVersion] =
    /(?:server APIs|API group resources): ([a-z\d.-]+)\/(v\w+): (?:no matches for|the server could not find the requested resource)/.exec(
      text,
    ) ?? [];
  return wholeGroup ? { type: 'missing-kind', group: wholeGroup, version: itsVersion } : undefined;
}

function unresolved(text: string): Meaning | undefined {
  const match =
    /lookup ([\w.-]+?)\.?(?: on \S+)?: no such host|UnknownHostException: (?:Failed to resolve ')?([\w.-]+)/.exec(text);
  const host = match?.[1] ?? match?.[2];
  return host ? { type: 'unresolved', host } : undefined;
}

/** OLM's resolver, which works on one namespace at a time. */
function resolution(text: string): Meaning | undefined {
  const [, namespace, error] =
    /sync (?:\{"\w+" )?"([a-z\d-]+)"\}? failed: ((?:constraints not satisfiable|error using catalog|failed to populate resolver).*)/s.exec(
      text,
    ) ?? [];
  return namespace && error ? { type: 'resolution', namespace, error } : undefined;
}

export const meaningOf = memoizeText(2000, (raw): Meaning | undefined => {
  const text = raw.replace(/\\+"/g, '"');
  if (/Unable to authenticate the request.{0,200}x509/is.test(text)) return { type: 'client-rejected' };
  if (/TLS handshake error.{0,100}remote error: tls: (bad certificate|unknown certificate|expired)/i.test(text)) {
    return { type: 'certificate-refused' };
  }
  if (ROUTINE.test(text)) return { type: 'routine' };
  const known =
    resolution(text) ??
    webhook(text) ??
    forbidden(text) ??
    escalation(text) ??
    missingKind(text) ??
    api(text) ??
    unresolved(text);
  if (known) return known;
  if (isLockError(text)) return { type: 'lock-error' };
  if (/leader ?election lost|failed to renew lease|Stopped leading|lost (the )?leader/i.test(text))
    return { type: 'election-lost' };
  return undefined;
});
