import { kindOfName, wordsOf } from '@/lib/redact/names';
import { isRecord, unique, uniqueBy } from '@/lib/text/collections';
import { parseDuration, toIso, toMs } from '@/lib/text/time';

// A custom resource's spec is not kept, only what is read from it here on arrival.

const MAX_DEPTH = 8;
const MAX_NAMES = 12;
const OBJECT_NAME = /^[a-z\d][a-z\d.-]{0,252}$/;

const isCredentialKey = (key: string) => ['token', 'password'].includes(kindOfName(key) ?? '');

function namesTlsSecret(path: string[]): boolean {
  const field = path.join('.');
  return (
    /secret(name|ref)?(\.name)?$/i.test(field) &&
    /tls|ssl|cert|\bca(?![a-z])/.test(wordsOf(field)) &&
    !/clientSecret|password/i.test(field) &&
    !isCredentialKey(path.at(-1) ?? '')
  );
}

export function tlsSecretsIn(spec: unknown): string[] {
  const found: string[] = [];
  function visit(value: unknown, path: string[]): void {
    if (typeof value === 'string' && namesTlsSecret(path) && OBJECT_NAME.test(value)) found.push(value);
    if (path.length >= MAX_DEPTH) return;
    if (Array.isArray(value)) for (const item of value) visit(item, path);
    else if (isRecord(value)) for (const key in value) visit(value[key], [...path, key]);
  }
  visit(spec, []);
  return found.length > 0 ? unique(found).slice(0, MAX_NAMES) : found;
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

const typeNamedBy = (key: string) => key.replace(/(Key)?(Name|Ref|Reference|Selector)s?$/, '');

export function referencesIn(spec: unknown): Reference[] {
  const found: Reference[] = [];
  function visit(value: unknown, key: string, depth: number): void {
    if (typeof value === 'string' && NAME_KEY.test(key) && !isCredentialKey(key) && OBJECT_NAME.test(value))
      found.push({ type: typeNamedBy(key), name: value });
    if (depth > MAX_DEPTH) return;
    if (Array.isArray(value)) for (const item of value) visit(item, key, depth + 1);
    if (!isRecord(value) || value.optional === true) return;
    const { kind, name, namespace } = value;
    if (typeof name === 'string' && OBJECT_NAME.test(name) && (OBJECT_KEY.test(key) || typeof kind === 'string')) {
      const type = typeof kind === 'string' ? kind : typeNamedBy(key);
      found.push({ type, name, ...(typeof namespace === 'string' && { namespace }) });
    } else for (const field in value) visit(value[field], field, depth + 1);
  }
  visit(spec, '', 0);
  return found.length > 0 ? uniqueBy(found, (each) => JSON.stringify(each)).slice(0, MAX_NAMES) : found;
}

const WANTED = ['replicas', 'instances', 'size', 'members'];
const REACHED = ['readyReplicas', 'readyInstances', 'ready', 'availableReplicas', 'replicas', 'instances', 'size'];
const SCALES_ITSELF = /autoscal|hpa|hibernat|stop|shutdown/i;

const versionIn = (value: unknown) => (typeof value === 'string' ? /^v?(\d+\.\d+\.\d+)$/.exec(value)?.[1] : undefined);

/** Where the status says that less runs than the spec asks for, or another version. */
export function shortfallIn(spec: Record<string, unknown>, status: Record<string, unknown>): string | undefined {
  const wanted = WANTED.find((key) => typeof spec[key] === 'number');
  const reached = REACHED.find((key) => typeof status[key] === 'number');
  const isShort = wanted && reached && Number(status[reached]) < Number(spec[wanted]);
  if (isShort && !Object.keys(spec).some((key) => SCALES_ITSELF.test(key)))
    return `spec.${wanted} is ${spec[wanted]}, and status.${reached} is ${status[reached]}`;
  const running = versionIn(status.currentVersion ?? status.version);
  const asked = running && versionIn(spec.version);
  return asked && asked !== running ? `spec.version is ${asked}, and the status says ${running}` : undefined;
}

const LAST_RUN = /^(refreshTime|last(Sync|Synced|Resync|Refresh|Reconcile|Reconciled|Poll)(Time|At|Timestamp)?)$/;
const NEXT_RUN = /^next[A-Z]\w*(Time|At|Run)$|^nextRun$/;
const INTERVAL = /^(refreshInterval|interval|(re)?sync(Period|Interval)|refreshAfter|pollInterval)$/;
/** One run may be late, and the next may fail once. */
const INTERVALS_ALLOWED = 3;

function textAt(fields: Record<string, unknown>, key: RegExp): string | undefined {
  for (const name in fields) if (typeof fields[name] === 'string' && key.test(name)) return fields[name];
  return undefined;
}

/** For a resource that is worked on periodically: when that last happened, and by when it should again. */
export function scheduleIn(spec: Record<string, unknown>, status: Record<string, unknown>) {
  if (typeof spec.refreshPolicy === 'string' && spec.refreshPolicy !== 'Periodic') return undefined;
  const last = toMs(textAt(status, LAST_RUN));
  const interval = last ? parseDuration(textAt(spec, INTERVAL) ?? '') : undefined;
  const due = interval ? last + INTERVALS_ALLOWED * interval : toMs(textAt(status, NEXT_RUN));
  if (interval === 0 || !(last > 0 || due > 0)) return undefined;
  return { last: last > 0 ? toIso(last) : undefined, due: due > 0 ? toIso(due) : undefined };
}
