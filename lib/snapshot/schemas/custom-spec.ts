import { kindOfName, wordsOf } from '@/lib/redact/names';
import { isRecord, unique, uniqueBy } from '@/lib/text/collections';
import { parseDuration, toIso, toMs } from '@/lib/text/time';

// A custom resource's spec is not kept, only what is read from it here on arrival.

const MAX_DEPTH = 8;
const MAX_NAMES = 12;
const OBJECT_NAME = /^[a-z\d][a-z\d.-]{0,252}$/;

const isCredentialKey = (key: string) => ['token', 'password'].includes(kindOfName(key) ?? '');

function* tlsSecretNames(value: unknown, path: string[]): Generator<string> {
  if (typeof value === 'string') {
    const field = path.join('.');
    const namesSecret =
      /secret(name|ref)?(\.name)?$/i.test(field) &&
      /tls|ssl|cert|\bca(?![a-z])/.test(wordsOf(field)) &&
      !/clientSecret|password/i.test(field) &&
      !isCredentialKey(path.at(-1) ?? '');
    if (namesSecret && OBJECT_NAME.test(value)) yield value;
  } else if (typeof value === 'object' && value !== null && path.length < MAX_DEPTH) {
    for (const [key, inner] of Object.entries(value))
      yield* tlsSecretNames(inner, Array.isArray(value) ? path : [...path, key]);
  }
}

export function tlsSecretsIn(spec: unknown): string[] {
  return unique(tlsSecretNames(spec, [])).slice(0, MAX_NAMES);
}

/** An object that a spec names. `type` is its kind, or else the field's name, as `secretStore` for `secretStoreRef`. */
export interface Reference {
  type: string;
  namespace?: string;
  name: string;
}

/** A string counts only under a key that says it is a name: under `secret`, it may be the secret itself. */
const NAME_KEY = /^existing\w+|\w(Name|Ref|Reference|Class)$/;
const OBJECT_KEY = /(Ref|Reference|Selector)s?$|secret$|configMap$|^dependsOn$|^cluster$/i;

function* references(value: unknown, key: string, depth: number): Generator<Reference> {
  const type = key.replace(/(Key)?(Name|Ref|Reference|Selector)s?$/, '');
  if (typeof value === 'string' && NAME_KEY.test(key) && !isCredentialKey(key) && OBJECT_NAME.test(value))
    yield { type, name: value };
  if (depth > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const item of value) yield* references(item, key, depth + 1);
  if (!isRecord(value) || value.optional === true) return;
  const { kind, name, namespace } = value;
  if (typeof name === 'string' && OBJECT_NAME.test(name) && (OBJECT_KEY.test(key) || typeof kind === 'string'))
    yield { type: typeof kind === 'string' ? kind : type, name, ...(typeof namespace === 'string' && { namespace }) };
  else for (const [field, inner] of Object.entries(value)) yield* references(inner, field, depth + 1);
}

export function referencesIn(spec: unknown): Reference[] {
  return uniqueBy(references(spec, '', 0), (each) => JSON.stringify(each)).slice(0, MAX_NAMES);
}

const WANTED = ['replicas', 'instances', 'size', 'members'];
const REACHED = ['readyReplicas', 'readyInstances', 'ready', 'availableReplicas', 'replicas', 'instances', 'size'];
const SCALES_ITSELF = /autoscal|hpa|hibernat|stop|shutdown/i;

/** Where the status says that less runs than the spec asks for, or another version. */
export function shortfallIn(spec: Record<string, unknown>, status: Record<string, unknown>): string | undefined {
  const wanted = WANTED.find((key) => typeof spec[key] === 'number');
  const reached = REACHED.find((key) => typeof status[key] === 'number');
  const isShort = wanted && reached && Number(status[reached]) < Number(spec[wanted]);
  if (isShort && !Object.keys(spec).some((key) => SCALES_ITSELF.test(key)))
    return `spec.${wanted} is ${spec[wanted]}, and status.${reached} is ${status[reached]}`;
  const versionOf = (value: unknown) => /^v?(\d+\.\d+\.\d+)$/.exec(String(value))?.[1];
  const [asked, running] = [versionOf(spec.version), versionOf(status.currentVersion ?? status.version)];
  return asked && running && asked !== running ? `spec.version is ${asked}, and the status says ${running}` : undefined;
}

const LAST_RUN = /^(refreshTime|last(Sync|Synced|Resync|Refresh|Reconcile|Reconciled|Poll)(Time|At|Timestamp)?)$/;
const NEXT_RUN = /^next[A-Z]\w*(Time|At|Run)$|^nextRun$/;
const INTERVAL = /^(refreshInterval|interval|(re)?sync(Period|Interval)|refreshAfter|pollInterval)$/;
/** One run may be late, and the next may fail once. */
const INTERVALS_ALLOWED = 3;

/** For a resource that is worked on periodically: when that last happened, and by when it should again. */
export function scheduleIn(spec: Record<string, unknown>, status: Record<string, unknown>) {
  const valueAt = (fields: Record<string, unknown>, key: RegExp) =>
    Object.entries(fields).find(([name, value]) => typeof value === 'string' && key.test(name))?.[1] as
      | string
      | undefined;
  if (typeof spec.refreshPolicy === 'string' && spec.refreshPolicy !== 'Periodic') return undefined;
  const last = toMs(valueAt(status, LAST_RUN));
  const interval = last ? parseDuration(valueAt(spec, INTERVAL) ?? '') : undefined;
  const due = interval ? last + INTERVALS_ALLOWED * interval : toMs(valueAt(status, NEXT_RUN));
  if (interval === 0 || !(last > 0 || due > 0)) return undefined;
  return { last: last > 0 ? toIso(last) : undefined, due: due > 0 ? toIso(due) : undefined };
}
