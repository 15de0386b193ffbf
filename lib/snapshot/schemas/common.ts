import { z } from 'zod';
import { isObjectCopy } from '@/lib/redact/object';
import { maskSetting, maskText } from '@/lib/redact/text';
import { isRecord } from '@/lib/text/collections';
import { clip } from '@/lib/text/words';

// These schemas are projections: they keep the fields that checks read, and drop the rest on arrival. They never refuse
// a field, because a dump edited by hand must not lose a whole object to one odd value.

const isScalar = (value: unknown) => ['string', 'number', 'boolean'].includes(typeof value);

export function lenient<T>(read: (value: unknown) => T) {
  return z.unknown().optional().transform(read);
}

export const text = lenient((value) => (isScalar(value) ? String(value) : undefined));
export const name = lenient((value) => (isScalar(value) ? String(value) : ''));
export const number = lenient((value) => (typeof value === 'number' ? value : undefined));
export const flag = lenient((value) => (typeof value === 'boolean' ? value : undefined));
export const portOrName = lenient((value) =>
  typeof value === 'number' || typeof value === 'string' ? value : undefined,
);
export const texts = lenient((value) => (Array.isArray(value) ? value.filter(isScalar).map(String) : []));
/** Free text written by a controller. */
export const message = lenient((value) =>
  typeof value === 'string' ? clip(maskText(value.slice(0, 20_000)), 16_000) : undefined,
);

export const textMap = lenient((value): Record<string, string> => {
  const entries = isRecord(value) ? Object.entries(value) : [];
  return Object.fromEntries(entries.map(([key, inner]) => [key, isScalar(inner) ? String(inner) : '']));
});

/** An object that is always there, with every field empty if the source has none. */
export function struct<S extends z.ZodRawShape>(shape: S) {
  const schema = z.object(shape);
  return lenient((value) => schema.parse(isRecord(value) ? value : {}));
}

export function maybe<S extends z.ZodRawShape>(shape: S) {
  const schema = z.object(shape);
  return lenient((value) => (isRecord(value) ? schema.parse(value) : undefined));
}

export function list<S extends z.ZodRawShape>(shape: S) {
  const schema = z.object(shape);
  return lenient((value) => (Array.isArray(value) ? value.filter(isRecord).map((item) => schema.parse(item)) : []));
}

const MAX_ANNOTATION = 2000;

const annotations = textMap.transform((all) => {
  const kept = Object.entries(all).filter(([key, value]) => !isObjectCopy(key) && value.length <= MAX_ANNOTATION);
  return Object.fromEntries(kept.map(([key, value]) => [key, maskSetting(key, value)]));
});

/** Who last changed the object, without the field sets that make `managedFields` large. */
const managedFields = lenient((value) =>
  (Array.isArray(value) ? value.filter(isRecord) : []).map((entry) => ({
    manager: String(entry.manager ?? ''),
    time: typeof entry.time === 'string' ? entry.time : undefined,
    subresource:
      entry.subresource === 'status' || (isRecord(entry.fieldsV1) && 'f:status' in entry.fieldsV1)
        ? 'status'
        : undefined,
  })),
);

export const metadata = struct({
  name,
  namespace: text,
  uid: text,
  resourceVersion: text,
  generation: number,
  creationTimestamp: text,
  deletionTimestamp: text,
  labels: textMap,
  annotations,
  finalizers: texts,
  ownerReferences: list({ apiVersion: text, kind: name, name, uid: text }),
  managedFields,
});

export const templateMetadata = struct({ labels: textMap, annotations });

export const conditions = list({
  type: name,
  status: name,
  reason: text,
  message,
  lastTransitionTime: text,
  lastUpdateTime: text,
  observedGeneration: number,
});

export const selectorShape = {
  matchLabels: textMap,
  matchExpressions: list({ key: name, operator: name, values: texts }),
};

export function resource<S extends z.ZodRawShape>(shape: S) {
  return z.object({ kind: name, metadata, ...shape });
}

export const headerOnly = resource({});

export type KubeObject = z.infer<typeof headerOnly>;
export type Condition = z.infer<typeof conditions>[number];
export type Selector = z.infer<z.ZodObject<typeof selectorShape>>;
