import { isRecord } from '@/lib/text/collections';
import { isCredentialEntry } from './collections';
import { holdsCredentials, isPointerName, kindOfName, wordsOf } from './names';
import { SECRET_TYPE } from './secret-data';
import { MASK, maskArguments, maskSetting, maskText } from './text';

type Fields = Record<string, unknown>;

/** What the fields above a value say about it. In a CRD's schema, `password` is only the description of a field. */
type Within = 'object' | 'credentials' | 'schema';

const IS_SECRET_TYPE = new RegExp(`^${SECRET_TYPE}$`);

/** Annotations that hold a copy of the whole object, Secret data included. */
export function isObjectCopy(annotation: string): boolean {
  return /last-applied|\/original$|\/applied$|token-secret\.value$/.test(annotation);
}

/** A Secret inside another object may have no `kind`. */
function holdsSecretData(object: Fields, key: string, field: string): boolean {
  if (field === 'stringData' || field === 'binaryData') return true;
  if (field !== 'data') return false;
  if (object.kind === 'Secret' || IS_SECRET_TYPE.test(String(typeof object.type === 'string' && object.type)))
    return true;
  return object.kind === undefined && isRecord(object.data) && /secrets?(?:-template|-spec)?$/.test(wordsOf(key));
}

function maskData(data: unknown): unknown {
  if (isRecord(data)) return Object.fromEntries(Object.keys(data).map((key) => [key, MASK]));
  return data === null ? null : MASK;
}

/** The name by which a field is evaluated. */
function nameOf(object: Fields, field: string): string {
  // In an env entry, a header or a patch, it is a sibling that says what `value` is.
  const label =
    /^values?$/.test(field) && [object.name, object.key, object.path].find((each) => typeof each === 'string');
  if (typeof label === 'string' && kindOfName(label)) return label;
  // Beside a reference, `secretKey` is the key to look up.
  return field === 'secretKey' && ('remoteRef' in object || 'secretName' in object) ? 'key' : field;
}

function withinOf(key: string, outer: Within): Within {
  if (outer === 'schema' || key === 'openAPIV3Schema') return 'schema';
  if (holdsCredentials(key) || (kindOfName(key) === 'secret' && /^secrets?$/.test(wordsOf(key)))) return 'credentials';
  return isPointerName(key) || key === 'metadata' ? 'object' : outer;
}

function redactScalar(value: string, key: string, within: Within): string {
  const kind = kindOfName(key);
  const isEntry = within === 'credentials' && (!kind || kind === 'key');
  if (!isEntry) return maskSetting(key, value);
  return isCredentialEntry(key, value) ? MASK : maskText(value);
}

function redactValue(value: unknown, key: string, within: Within): unknown {
  if (typeof value === 'string') return redactScalar(value, key, within);
  if (typeof value === 'number') return redactScalar(String(value), key, within) === MASK ? MASK : value;
  if (Array.isArray(value)) {
    const items = value.map((item) => redactValue(item, key, within));
    // Any list may be a command line, and YAML reads a password of digits as a number.
    const words = items.map((item) => (typeof item === 'object' ? '' : String(item)));
    return maskArguments(words).map((word, index) => (word === words[index] ? items[index] : word));
  }
  if (!isRecord(value)) return value;
  const inner = withinOf(key, within);
  const kept = Object.entries(value).filter(
    ([name]) => name !== 'managedFields' && !(key === 'annotations' && isObjectCopy(name)),
  );
  return Object.fromEntries(
    kept.map(([field, content]) => {
      if (inner === 'schema') return [field, redactValue(content, field === 'default' ? key : field, inner)];
      if (holdsSecretData(value, key, field)) return [field, maskData(content)];
      return [field, redactValue(content, nameOf(value, field), inner)];
    }),
  );
}

/** A whole Kubernetes object, made fit to show. */
export function redactObject(object: Fields): Fields {
  return redactValue(object, '', 'object') as Fields;
}
