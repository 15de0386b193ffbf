import { isRecord } from '@/lib/text/collections';
import { DAY } from '@/lib/text/time';

export type Level = 'info' | 'warning' | 'error' | 'fatal';

export interface Line {
  level: Level;
  message: string;
  /** Milliseconds, where the line carries its own time. */
  time?: number;
  /** `namespace/name` or `name` of what the line is about. */
  resource?: string;
  /** The kind of that resource, where the line gives it. */
  kind?: string;
}

type Fields = Record<string, unknown>;
type Format = (text: string, reference: number) => Line | undefined;

function levelOf(word: string): Level {
  if (/^(f|panic|dpanic|crit)/i.test(word)) return 'fatal';
  if (/^(e|severe)/i.test(word)) return 'error';
  return /^w/i.test(word) ? 'warning' : 'info';
}

function timeOf(value: unknown): number | undefined {
  let ms = Number.NaN;
  if (typeof value === 'number') ms = value < 1e11 ? value * 1000 : value;
  if (typeof value === 'string' && /^\d{4}[-/]/.test(value)) {
    const iso = value.replaceAll('/', '-').replace(' ', 'T').replace(',', '.');
    ms = Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(iso) ? iso : `${iso}Z`);
  }
  return ms > 0 && ms < 1e14 ? ms : undefined;
}

function firstText(fields: Fields, ...names: string[]): string | undefined {
  return names.map((name) => fields[name]).find((value): value is string => typeof value === 'string' && value !== '');
}

function qualified(fields: Fields): string | undefined {
  const name = firstText(fields, 'name', 'Name', 'Request.Name', 'resource_name');
  const namespace = firstText(fields, 'namespace', 'Namespace', 'Request.Namespace', 'resource_namespace');
  return name && (namespace ? `${namespace}/${name}` : name);
}

function resourceOf(fields: Fields): string | undefined {
  const direct = qualified(fields);
  if (direct?.includes('/')) return direct;
  for (const [name, value] of Object.entries(fields)) {
    if (/^(logger|caller|controller|source|file|path|lock|gv|groupVersion|apiVersion|reflector|type)$/i.test(name))
      continue;
    if (typeof value === 'string' && /^[a-z\d][a-z\d-]*\/(?!v\d+((alpha|beta)\d+)?$)[a-z\d][a-z\d.-]*$/.test(value))
      return value;
    const nested = isRecord(value) ? qualified(isRecord(value.metadata) ? value.metadata : value) : undefined;
    if (nested) return nested;
  }
  // Go prints the key of a cluster-scoped object with an empty namespace before the slash.
  const clusterScoped = /^\/([a-z\d][a-z\d.-]*)$/.exec(firstText(fields, 'request', 'Request', 'key') ?? '')?.[1];
  return direct ?? clusterScoped ?? firstText(fields, 'cluster', 'cluster-name');
}

function fromFields(level: Level, message: string, fields: Fields, time?: number): Line {
  const cause = firstText(fields, 'error', 'err', 'error.message', 'exception', 'panic');
  const nested = isRecord(fields.error) ? firstText(fields.error, 'message') : undefined;
  const lock = firstText(fields, 'lock');
  const head = lock ? `${message} ${lock}` : message;
  const whole = [head, cause ?? nested].filter(Boolean).join(': ');
  return {
    level,
    time,
    message: whole,
    resource: resourceOf(fields),
    kind: firstText(fields, 'controllerKind', 'reconciler kind'),
  };
}

function jsonFields(text: string): Fields | undefined {
  if (!text.startsWith('{')) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function unquote(text: string): string {
  return text.startsWith('"')
    ? text.replace(/^"|"$/g, '').replace(/\\(.)/g, (_, c) => ('nt'.includes(c) ? ' ' : c))
    : text;
}

function keyValueFields(text: string): Fields {
  const pairs = text.matchAll(/(?:^|\s)"?([\w.-]{1,64})"?=("(?:[^"\\]|\\.)*"?|\{[^{}]{0,300}\}|\S*)/g);
  return Object.fromEntries([...pairs].map(([, key, value = '']) => [key, jsonFields(value) ?? unquote(value)]));
}

const json: Format = (text) => {
  const fields = jsonFields(text);
  if (!fields) return undefined;
  const level = firstText(fields, 'level', 'severity', 'log.level', 'lvl') ?? (fields.err ? 'error' : 'info');
  const time = timeOf(fields.ts ?? fields.time ?? fields.timestamp ?? fields['@timestamp']);
  return fromFields(levelOf(level), firstText(fields, 'msg', 'message') ?? '', fields, time);
};

const klog: Format = (text, reference) => {
  const [, letter, month, day, clock = '', body = ''] =
    /^([IWEF])(\d\d)(\d\d) ([\d:.]{8,18}) +\d+ [^\]]{1,200}\] ?(.*)$/s.exec(text) ?? [];
  if (!letter) return undefined;
  // klog writes no year: take the latest that does not put the line in the future.
  const year = new Date(reference).getUTCFullYear();
  const [hour = 0, minute = 0, second = 0] = clock.split(':').map(Number);
  const time = [year, year - 1]
    .map((y) => Date.UTC(y, Number(month) - 1, Number(day), hour, minute, 0, Math.round(second * 1e6) / 1000))
    .find((ms) => ms < reference + DAY);
  const [, quoted, rest = ''] =
    /^(?:[\w/.-]{1,100}:? (?:"msg"=)?|"msg"=)?("(?:[^"\\]|\\.)*")($| "?[\w.-]+"?=.*)/s.exec(body) ?? [];
  return quoted
    ? fromFields(levelOf(letter), unquote(quoted), keyValueFields(rest), time)
    : { level: levelOf(letter), message: body, time };
};

const zapConsole: Format = (text) => {
  const [stamp = '', level = '', ...columns] = text.split('\t');
  if (!/^\d/.test(stamp) || !/^(debug|info|warn|error|d?panic|fatal|level\(-?\d+\))$/i.test(level)) return undefined;
  const fields = jsonFields(columns.at(-1) ?? '');
  return fromFields(levelOf(level), columns.at(fields ? -2 : -1) ?? '', fields ?? {}, timeOf(Number(stamp) || stamp));
};

const logfmt: Format = (text) => {
  if (!/^(time|ts|level)=/.test(text)) return undefined;
  const fields = keyValueFields(text);
  const [level, message = ''] = [firstText(fields, 'level'), firstText(fields, 'msg')];
  if (!level && !message) return undefined;
  return fromFields(
    level ? levelOf(level) : parsePlain(message).level,
    message,
    fields,
    timeOf(fields.time ?? fields.ts),
  );
};

const LEVELLED =
  /^\[?(\d{4}-\d\d-\d\d[ T][\d:.,]{8,18}Z?)\]? +(?:\[[^\]]{1,100}\] +|[\w.]{1,60} +)?\[?(TRACE|DEBUG|INFO|WARN|WARNING|ERROR|SEVERE|FATAL|CRITICAL) {0,5}\]?:? +(.*)$/s;

/** log4j, logback and Python's logging: a date, a level in capitals, and free text. */
const levelled: Format = (text) => {
  const [, stamp, level, body = ''] = LEVELLED.exec(text) ?? [];
  if (!level) return undefined;
  const message = body.replace(/^(?:\[[^\]]{1,100}\] )?[\w.$]{1,200}(?::\d+)? - /, '');
  return { level: levelOf(level), message, time: timeOf(stamp) };
};

/** Ansible's report of a failed task, which ends one run of a playbook and not the process. */
const ansible: Format = (text) => {
  const result = /^(?:fatal|failed): \[[\w.-]+\].{0,300}?=> (\{.*)$/s.exec(text)?.[1];
  if (result)
    return { level: 'error', message: firstText(jsonFields(result) ?? {}, 'msg', 'message', 'stderr') ?? result };
  return /^(FAILED - RETRYING: |TASK \[|PLAY RECAP )|^\S+ +: ok=\d+ /.test(text)
    ? { level: 'info', message: text }
    : undefined;
};

/** A line in a format that states its own level. */
export function parseStructured(text: string, reference: number): Line | undefined {
  for (const format of [json, klog, zapConsole, logfmt, levelled, ansible]) {
    const line = format(text, reference);
    if (line) return line;
  }
  return undefined;
}

const FATAL_WORDS =
  /^(panic: |fatal\b|Exception in thread |Traceback \(most recent|thread '.{1,100}' panicked|flag provided but not|unknown flag)/i;
const ERROR_WORDS =
  /\b(error|failed|forbidden|unable to|cannot|could not|denied|must be set|no such file|panic serving)\b|Exception\b/i;

/** Go's standard log, and anything else: the level has to be read from the words. */
export function parsePlain(text: string): Line {
  const [, stamp, rest] = /^(\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d)(?:\.\d+)? (.*)$/s.exec(text) ?? [];
  const message = rest ?? text;
  const time = timeOf(stamp);
  if (FATAL_WORDS.test(message)) return { level: 'fatal', message, time };
  if (/^\W?(info|debug|trace)\b/i.test(message)) return { level: 'info', message, time };
  return { level: ERROR_WORDS.test(message) ? 'error' : 'info', message, time };
}
