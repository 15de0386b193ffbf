import type { Reason } from './hints';

/** An object as an error names it. `type` is a kind, a plural or `plural.group`, in whatever spelling. */
export interface Target {
  type: string;
  namespace?: string;
  name: string;
  /** The name was a plain word in a sentence, and may be no name at all. */
  isGuess?: boolean;
  /** A slash stood before the name, so the last word of `type` may be a namespace. */
  isPath?: boolean;
}

export interface RuleGrant {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

/** What each type of cause carries, besides its reason and its text. */
interface Fields {
  /** `detail` is the missing key, the field that is refused, or the other owner. */
  object: { target: Target; detail?: string };
  forbidden: {
    serviceAccount: { namespace: string; name: string };
    verb: string;
    resource: string;
    group: string;
    namespace?: string;
    name?: string;
    /** Set when something other than RBAC refused, such as a managed platform. */
    deniedBy?: string;
    /** Set when the request would have granted permissions that the ServiceAccount lacks. */
    ungranted?: RuleGrant[];
  };
  quota: { name: string; figures: string };
  /** A working admission webhook, or a ValidatingAdmissionPolicy, refused the request. */
  denied: { webhook?: string; policy?: string; detail: string };
  /** The API server could not call a webhook. `detail` is its own error, which is not the reporter's. */
  call: {
    webhook?: string;
    converts?: { group: string; kind: string };
    service?: { namespace: string; name: string };
    detail: string;
  };
  /** An entry that ends in a slash names only a group. */
  discovery: { groupVersions: string[] };
  'no-kind': { group: string; version?: string; kind?: string; plural?: string };
  http: { url: string };
  net: { host?: string; port?: number };
  tls: { host?: string; names?: string[]; verifiedAt?: string; notAfter?: string };
  fs: { path?: string };
  /** `found` is the JSON type of a field's value, and `wanted` the decoder's own name for the type that it needs. */
  decode: { field: string; found: 'string' | 'number' | 'boolean' | 'array' | 'object'; wanted?: string };
  /** A flag or an environment variable. */
  setting: { name: string };
  resolution: { namespace: string; detail: string };
  /** A fixed text that names nothing. */
  known: object;
}

export type Parsed = { [T in keyof Fields]: { type: T; reason: Reason } & Fields[T] }[keyof Fields];

/** One layer of an error. `text` is the part of the message that it was read from. */
export type Cause = Parsed & { text: string };
export type CauseOf<T extends Cause['type']> = Extract<Cause, { type: T }>;

/** Where the same words mean something else: "not found" from a registry, or "EOF" in a call to a webhook. */
export type Scope = 'call' | 'pull' | 'lease' | 'olm' | 'start';

/** A fixed format of some library. Formats that lie wholly inside its match are not read. */
export interface Format {
  pattern: RegExp;
  read(groups: Record<string, string | undefined>): Parsed | undefined;
  scope?: Scope;
}

export function format(pattern: RegExp, read: Format['read'], scope?: Scope): Format {
  return { pattern: new RegExp(pattern, `${pattern.flags}g`), read, scope };
}

export function known(reason: Reason, pattern: RegExp, scope?: Scope): Format {
  return format(pattern, () => ({ type: 'known', reason }), scope);
}

/** `reference` is `name` or `namespace/name`. */
export function targetOf(type: string, reference: string, namespace?: string): Target {
  const [name = '', own] = reference.split('/').reverse();
  return { type, name, namespace: own || namespace };
}

/** A format whose groups are `type` and `name`, and perhaps `namespace` and `detail`. */
export function aboutObject(reason: Reason, pattern: RegExp, type = ''): Format {
  return format(pattern, (groups) => ({
    type: 'object',
    reason,
    target: targetOf(groups.type ?? type, groups.name ?? '', groups.namespace),
    detail: groups.detail,
  }));
}
