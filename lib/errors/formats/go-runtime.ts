import type { CauseOf } from '../cause';
import { format, known, type Parsed } from '../cause';
import type { Reason } from '../hints';

const FILE_ERRORS: Record<string, Reason> = {
  'no such file or directory': 'no-file',
  'permission denied': 'file-denied',
  'operation not permitted': 'file-denied',
  'read-only file system': 'read-only',
  'no space left on device': 'disk-full',
  'disk quota exceeded': 'disk-full',
};

/** A pattern for what the kernel says of a file, as the group `errno`. */
export const FILE_ERRNO = `(?<errno>${Object.keys(FILE_ERRORS).join('|')})`;

export function fileError({ path = '', errno = '' }: Record<string, string | undefined>): Parsed {
  const reason = FILE_ERRORS[errno.toLowerCase()] as Reason;
  return {
    type: 'fs',
    path,
    reason: reason === 'no-file' && /\.(crt|key|pem)$/.test(path) ? 'no-certificate-file' : reason,
  };
}

const setting = (reason: Reason, pattern: RegExp) =>
  format(pattern, ({ name = '' }) => ({ type: 'setting', reason, name }));

const TYPE_BY_FIRST_CHARACTER: Record<string, string> = {
  '"': 'string',
  '[': 'array',
  '{': 'object',
  t: 'boolean',
  f: 'boolean',
};

function undecodable(field: string, found: string | undefined, wanted?: string): Parsed {
  return { type: 'decode', reason: 'undecodable', field, found: found as CauseOf<'decode'>['found'], wanted };
}

/** `PathError`, flags, decoding and panics. */
export const goRuntime = [
  format(new RegExp(String.raw`(?<![\w:/.])(?<path>\.{0,2}/[^\s:'"’]{0,400})['"’]?: ${FILE_ERRNO}`, 'i'), fileError),
  format(/read-only file system/i, () => ({ type: 'fs', reason: 'read-only' })),
  format(/no space left on device/i, () => ({ type: 'fs', reason: 'disk-full' })),
  known('port-denied', /bind: permission denied/),
  known('too-many-files', /too many open files/),
  known('wrong-architecture', /exec format error/),
  known('no-executable', /executable file not found/),
  setting(
    'unknown-flag',
    /(?:flag provided but not defined|unknown (?:shorthand )?flag|unrecognized arguments|No such option):? ?'?-{0,2}(?<name>[\w.-]*)/,
  ),
  setting('bad-flag', /invalid (?:value|argument) "[^"]{0,200}" for (?:flag )?"?(?:-\w, )?--?(?<name>[\w.-]+)/),
  setting('unset-variable', /\b(?<name>[A-Z]+_[A-Z_]{1,80})\b.{0,40}?(?:must be set|not set|is required|is empty)/),
  format(
    /cannot unmarshal (?<found>string|number|bool|array|object)\b[^:]{0,40}? into Go struct field [\w.]{0,300}\.(?<field>\w+) of type (?<wanted>[\w.*[\]]+)/,
    ({ found, field = '', wanted }) => undecodable(field, found === 'bool' ? 'boolean' : found, wanted),
  ),
  format(/\.(?<field>\w+): (?:[Rr]ead|decode )\w+: [^,]{0,40},? but found (?<first>\S)/, ({ field = '', first = '' }) =>
    undecodable(field, TYPE_BY_FIRST_CHARACTER[first] ?? 'number'),
  ),
  known(
    'undecodable',
    /cannot unmarshal|failed to decode|unmarshalerDecoder|ReadString: expects|quantities must match/i,
  ),
  known('panic', /Observed a panic|^panic: |panicked at/),
  known(
    'crash-bug',
    /nil pointer dereference|index out of range|assignment to entry in nil map|concurrent map |interface conversion: /,
  ),
];
