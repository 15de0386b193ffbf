import { aboutObject, format, known, type RuleGrant, targetOf } from '../cause';
import type { Reason } from '../hints';

const OBJECT = String.raw`(?<![\w.-])(?<type>[A-Za-z][\w.-]{0,120}) "(?<name>[^"\s]{1,320})"`;
const SERVICE_ACCOUNT = '"system:serviceaccount:(?<home>[^:"]+):(?<account>[^"]+)"';

/** Up to Kubernetes 1.11, a refusal read `cannot list foos.example.com`. */
const FORBIDDEN = new RegExp(
  String.raw`(?:"(?<name>[^"\s]+)" )?is forbidden: User ${SERVICE_ACCOUNT} cannot (?<verb>\w+) ` +
    String.raw`(?:resource "(?<resource>[^"]+)" in API group "(?<group>[^"]*)"|(?<oldResource>[a-z\d]+)(?:\.(?<oldGroup>[a-z\d.-]+))?(?<oldPart>/[a-z]+)?)` +
    '(?: in the namespace "(?<namespace>[^"]+)"| at the cluster scope)?(?:: (?<tail>.+))?',
  's',
);

const ESCALATION = new RegExp(
  `user ${SERVICE_ACCOUNT}.{0,600}? is attempting to grant RBAC permissions not currently held:(?<rules>.*)`,
  's',
);

function rulesIn(text: string): RuleGrant[] {
  return [...text.matchAll(/\{APIGroups:[^{}]{0,2000}\}/g)].map(([rule]) => {
    const words = (field: string) =>
      [...(new RegExp(`\\b${field}:\\[([^\\]]*)`).exec(rule)?.[1] ?? '').matchAll(/"([^"]*)"/g)].map(
        ([, word = '']) => word,
      );
    const resourceNames = words('ResourceNames');
    const names = resourceNames.length > 0 && { resourceNames };
    return { apiGroups: words('APIGroups'), resources: words('Resources'), verbs: words('Verbs'), ...names };
  });
}

function invalidBecause(detail: string): Reason {
  if (/immutable|updates to statefulset spec for fields other than|may not change|pod updates may not/.test(detail))
    return 'immutable';
  if (/Too long: (?:must|may)/.test(detail)) return 'too-large';
  return /Unsupported value|must be of type/.test(detail) ? 'unsupported-value' : 'invalid';
}

/** `StatusError` as the API server words it, which clients in every language pass on. */
export const apimachinery = [
  aboutObject('not-found', new RegExp(`${OBJECT} not found`)),
  aboutObject('already-exists', new RegExp(`${OBJECT} already exists`)),
  format(
    new RegExp(`${OBJECT} is invalid: (?!ValidatingAdmissionPolicy)(?<detail>.*)`, 's'),
    ({ type = '', name = '', detail = '' }) => ({
      type: 'object',
      reason: invalidBecause(detail),
      target: targetOf(type, name),
      detail,
    }),
  ),
  known('immutable', /field is immutable|updates to statefulset spec for fields other than/),
  format(FORBIDDEN, ({ home = '', account = '', verb = '', tail, namespace, name, ...words }) => ({
    type: 'forbidden',
    reason: 'forbidden',
    serviceAccount: { namespace: home, name: account },
    verb,
    resource: words.resource ?? `${words.oldResource}${words.oldPart ?? ''}`,
    group: words.group ?? words.oldGroup ?? '',
    namespace,
    name,
    deniedBy: tail && /authz|denied|managed|policy/i.test(tail) && !tail.startsWith('RBAC') ? tail : undefined,
  })),
  format(ESCALATION, ({ home = '', account = '', rules = '' }) => {
    const ungranted = rulesIn(rules);
    const { apiGroups: [group] = [], resources: [resource] = [], verbs: [verb] = [] } = ungranted[0] ?? {};
    if (group === undefined || !resource || !verb) return undefined;
    const serviceAccount = { namespace: home, name: account };
    return { type: 'forbidden', reason: 'escalation', serviceAccount, verb, resource, group, ungranted };
  }),
  known('escalation', /attempting to grant RBAC permissions/),
  known('forbidden', /is forbidden: User(?= "(?!system:serviceaccount:))/),
  known('owner-refused', /cannot set blockOwnerDeletion/),
  format(
    /(?:exceeded|failed) quota: (?<name>[\w.-]*\w)(?:[,:] (?<figures>[^;\n]*))?/,
    ({ name = '', figures = '' }) => ({
      type: 'quota',
      reason: 'quota',
      name,
      figures,
    }),
  ),
  known(
    'limit-range',
    /(?:maximum|minimum) \S+ usage per (?:Container|Pod|PersistentVolumeClaim) is.*|max limit to request ratio per.*/s,
  ),
  known('pod-security', /(?:violates PodSecurity|security context constraint).*/s),
  aboutObject(
    'terminating',
    /unable to create new content in namespace "?(?<name>[a-z\d-]+)"? because it is being terminated/,
    'Namespace',
  ),
  known('terminating', /because it is being terminated/),
  known('crd-terminating', /custom resource definition is terminating/),
  format(/no PriorityClass with name (?<name>\S+) was found/, ({ name = '' }) => ({
    type: 'object',
    reason: 'not-found',
    target: targetOf('PriorityClass', name),
  })),
  known('conflict', /Operation cannot be fulfilled.*|the object has been modified|optimistic locking/is),
  known('field-conflict', /Apply failed with \d+ conflicts?: .*/s),
  known('too-large', /(?:etcdserver: )?request is too large|entity too large|Too long: (?:must|may) (?:have|not be)/i),
  known('dropped-version', /request to convert CR from an invalid group\/version: \S+/),
  known('unknown-field', /unknown field|field not declared in schema/),
  known('deadline', /unable to return a response in the time allotted/),
  known('unauthorized', /\bUnauthorized\b|provide credentials|token (?:has|is) expired/),
  known('throttled', /too many requests|rate limit|throttl/i),
  known('watch-expired', /too old resource version|required revision has been compacted/),
  known('cache-ahead', /Too large resource version/),
  known('paging-expired', /continue parameter is too old/),
  known('storage-starting', /storage is \(re\)initializing/),
  known('etcd', /etcdserver: .*/s),
  known('deprecation', /\bis deprecated\b/),
];
