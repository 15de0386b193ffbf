import {
  roleOfField,
  speaksForWhole,
  type Tone,
  toneOfCondition,
  toneOfField,
  toneOfState,
} from '@/lib/knowledge/status-words';
import { kindOfName } from '@/lib/redact/names';
import { isRecord, sortBy } from '@/lib/text/collections';
import type { Condition } from './common';
import { flag, list, message, name, type Parsed, text } from './fields';

// A status can be large and of any shape. Only the few places that say how the resource is doing are kept.

const MAX_DEPTH = 5;
const MAX_VALUES_READ = 5000;
const MAX_SIGNS = 8;

/** A field or a nested condition that says how a resource is doing. */
export const signs = list({
  /** As `listeners[0]` for a condition, or `ceph.health` for a field. */
  path: message,
  /** Set for a condition. */
  type: message,
  value: message,
  reason: message,
  message,
  since: text,
  /** About one member or one past operation, and not about the resource as a whole. */
  isPart: flag,
});

export type Sign = Parsed<typeof signs>[number];

export function toneOfSign({ path = '', type, value = '', reason, message }: Sign): Tone | undefined {
  return type === undefined
    ? toneOfField(path.slice(path.lastIndexOf('.') + 1), value)
    : toneOfCondition({ type, status: value, reason, message });
}

/** Some operators key their conditions by type, where the convention is a list. */
export function conditionsIn(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.filter(isRecord);
  return Object.entries(isRecord(value) ? value : {}).map(([type, each]) => ({
    type,
    ...(isRecord(each) ? each : { status: each }),
  }));
}

const stringOf = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);
const explanationIn = (fields: Record<string, unknown>) =>
  stringOf(fields.message) ?? stringOf(fields.errorMessage) ?? stringOf(fields.reason) ?? stringOf(fields.description);

/** The text of an error, which may be a string, an object or a list of either. */
function errorText(value: unknown): string | undefined {
  const first = Array.isArray(value) ? value[0] : value;
  return isRecord(first) ? (explanationIn(first) ?? stringOf(first.error)) : stringOf(first);
}

const COUNTS = [
  ['readyReplicas', 'replicas'],
  ['availableReplicas', 'replicas'],
  ['readyInstances', 'instances'],
  ['numberReady', 'desiredNumberScheduled'],
  ['ready', 'desired'],
  ['ready', 'total'],
  ['ready', 'size'],
] as const;

interface Place {
  path: string;
  depth: number;
  isPart: boolean;
}

/** With `skipsParts`, only the fields that speak for the whole resource are visited. */
function findSigns(status: Record<string, unknown>, skipsParts: boolean): Sign[] {
  const found: Sign[] = [];
  let budget = MAX_VALUES_READ;

  function visit(fields: Record<string, unknown>, { path, depth, isPart }: Place): void {
    const prefix = path && `${path}.`;
    for (const key in fields) {
      if (--budget < 0) return;
      const [value, role] = [fields[key], roleOfField(key)];
      const isNested = typeof value === 'object';
      if (role === 'past' || value === null || !(role || isNested)) continue;
      if (depth === 0 && (key === 'conditions' || (!isNested && (key === 'phase' || key === 'state')))) continue;
      const isTally = typeof value === 'number' && role !== 'state';
      const isAside = (isPart && !(depth === 1 && key === 'health')) || isTally || key.startsWith('last');
      if (skipsParts && (isAside || role === 'error' || Array.isArray(value))) continue;
      const at = prefix + key;
      if (role === 'error' && isNested) found.push({ path: at, value: errorText(value), isPart: isAside });
      else if (!isNested) {
        const why = role === 'state' ? explanationIn(fields) : undefined;
        if (role !== 'badFlag' || typeof value !== 'string')
          found.push({ path: at, value: String(value), message: why, isPart: isAside });
      } else if (/conditions$/i.test(key)) {
        if (at.startsWith('last')) continue;
        // Where a type repeats, the list is a history, and its last entry is the present.
        for (const each of new Map(conditionsIn(value).map((condition) => [condition.type, condition])).values())
          found.push({
            path: path || key,
            type: name.parse(each.type),
            value: name.parse(each.status),
            reason: stringOf(each.reason),
            message: stringOf(each.message),
            since: stringOf(each.lastTransitionTime),
          });
      } else if (depth < MAX_DEPTH && Array.isArray(value)) {
        for (const [index, item] of value.entries())
          if (isRecord(item)) visit(item, { path: `${at}[${index}]`, depth: depth + 2, isPart: true });
      } else if (depth < (skipsParts ? 1 : MAX_DEPTH) && isRecord(value))
        visit(value, { path: at, depth: depth + 1, isPart: isAside || depth > 0 || role !== 'state' });
    }
  }

  visit(status, { path: '', depth: 0, isPart: false });
  const count = skipsParts ? undefined : COUNTS.find((keys) => keys.every((key) => typeof status[key] === 'number'));
  if (count) found.push({ path: count.join('/'), value: count.map((key) => status[key]).join('/'), isPart: true });
  return found;
}

/** Flags and single words under names that mean nothing to us, for the config file to give a meaning. */
function otherWordsIn(status: Record<string, unknown>): Sign[] {
  return Object.entries(status)
    .filter(([key]) => !roleOfField(key) && !kindOfName(key) && key !== 'message' && key !== 'reason')
    .filter(([, value]) => typeof value === 'boolean' || /^[a-z]{1,20}$/i.test(stringOf(value) ?? ''))
    .map(([path, value]) => ({ path, value: String(value) }));
}

const WORST_FIRST = ['bad', 'resting', 'busy', 'good', undefined];
const isFine = (tone: Tone | undefined) => tone === 'good' || tone === 'resting';

/** The signs that add to what the conditions and the phase say. A plainly ready resource has none. */
export function signsIn(status: Record<string, unknown>, conditions: Condition[], phase: string | undefined): Sign[] {
  const isReady = conditions.some(({ type, status: value }) => type === 'Ready' && value === 'True');
  const found = findSigns(status, isReady).filter(({ value }) => value);
  const good = isReady ? [] : conditions.filter((each) => toneOfCondition(each) === 'good');
  const saysFine = isReady || isFine(toneOfState(phase ?? '')) || good.some(({ type }) => speaksForWhole(type));
  if (saysFine && found.length === 0) return found;

  const toned = sortBy(
    found.map((sign) => ({ sign, tone: toneOfSign(sign) })),
    ({ sign }) => Boolean(sign.isPart),
    ({ tone }) => WORST_FIRST.indexOf(tone),
  );
  const fine = saysFine ? undefined : toned.find(({ tone }) => isFine(tone));
  const isWanted = ({ sign, tone }: (typeof toned)[number]) => {
    if (tone === 'bad' || sign === fine?.sign) return true;
    if (saysFine) return !tone && !sign.isPart && sign.path?.endsWith('health');
    if (tone) return tone !== 'good';
    return !sign.isPart && sign.type === undefined && !(fine && roleOfField(sign.path ?? '') !== 'state');
  };
  const kept = toned.filter(isWanted).map(({ sign, tone }) => {
    const { path, type, value, reason } = sign;
    const isPart = sign.isPart || undefined;
    return tone === 'good' ? { path, type, value, reason, isPart } : { ...sign, isPart };
  });
  return [...kept, ...(saysFine || fine || good.length > 0 ? [] : otherWordsIn(status))].slice(0, MAX_SIGNS);
}
