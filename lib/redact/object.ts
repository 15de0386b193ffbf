import { isRecord } from '@/lib/text/collections';
import { MASK, maskArguments, maskSetting, maskText } from './text';

/** Annotations that hold a copy of the whole object, Secret data included. */
export function isObjectCopy(annotation: string): boolean {
  return /last-applied|\/original$|\/applied$|token-secret\.value$/.test(annotation);
}

function redactValue(value: unknown, key: string): unknown {
  if (typeof value === 'string') return /^(secret|key)$|Secret$/.test(key) ? maskText(value) : maskSetting(key, value);
  if (Array.isArray(value)) {
    const isCommandLine = (key === 'args' || key === 'command') && value.every((word) => typeof word === 'string');
    return isCommandLine ? maskArguments(value) : value.map((item) => redactValue(item, ''));
  }
  if (!isRecord(value)) return value;
  const kept = Object.entries(value).filter(
    ([name]) => name !== 'managedFields' && !(key === 'annotations' && isObjectCopy(name)),
  );
  // In an env entry or a header, it is the sibling `name` that says what `value` is.
  const nameOf = (field: string) => (field === 'value' && typeof value.name === 'string' ? value.name : field);
  return Object.fromEntries(kept.map(([field, inner]) => [field, redactValue(inner, nameOf(field))]));
}

/** A whole Kubernetes object, made fit to show. */
export function redactObject(object: Record<string, unknown>): Record<string, unknown> {
  const redacted = redactValue(object, '') as Record<string, unknown>;
  for (const field of object.kind === 'Secret' ? ['data', 'stringData'] : ['binaryData']) {
    const data = object[field];
    if (isRecord(data)) redacted[field] = Object.fromEntries(Object.keys(data).map((key) => [key, MASK]));
  }
  return redacted;
}
