import { sortBy } from '@/lib/text/collections';
import { MINUTE, toIso, toMs } from '@/lib/text/time';
import { clipMiddle } from '@/lib/text/words';
import { Batches } from './batches';
import { type Entry, logLines, maskAndClip, parseEntries, splitStamp } from './entries';
import type { Level } from './formats';

/** Repeats of one error, folded. */
export interface Signature {
  key: string;
  level: Level;
  /** The latest occurrence, masked. */
  message: string;
  trace: string[];
  count: number;
  first?: string;
  last?: string;
  /** The longest silence between two occurrences, in milliseconds. */
  longestPause: number;
  /** Where the latest occurrence stands in the log, counted in entries. */
  position: number;
  /** What the latest occurrence was about. */
  resource?: string;
  resources: { name: string; kind?: string; count: number }[];
}

export interface LogDigest {
  readAt: string;
  entries: number;
  /** The kubelet's time on the last line: the next read starts here. */
  cursor?: string;
  /** Where reading began, and the time of the last entry. */
  from?: string;
  until?: string;
  /** The log has lines before `from`, which were not read. */
  isCut?: boolean;
  /** How much of the time since `from` was not read, because lines came faster than the bound or were rotated away. */
  skippedMs?: number;
  signatures: Signature[];
  election?: { state: 'waiting' | 'leading'; lock?: string; at?: string; peers?: string };
  /** The last lines, masked. */
  tail: string[];
}

export const MAX_SIGNATURES = 60;
/** While a log is being read, a rare error needs room to come again. */
const MAX_OPEN_SIGNATURES = 1000;
const MAX_RESOURCES = 20;
const MAX_MESSAGE = 1500;
const TAIL_LINES = 60;

/** What tells two errors apart even where only a number in it differs: a webhook, a Service, a namespace. */
const SUBJECT = /webhook \\*"[^"]+"|https:\/\/[\w.-]+\.svc|(?:namespace|sync(?: \{"\w+")?) \\*"[^"/]+"/g;

/** A 403 and a 503 are different errors: `HTTP 403`, `StatusCode: 403`, `403 Forbidden`. So are two exit codes. */
const STATUS_CODE =
  /(?<=\b(?:HTTP(?:\/[\d.]+)?|status|(?:status|response|error)?[ _]?code|response|error|returned|got|with)[ :=("\\]{1,5})[45]\d\d(?![\w.]?\w)|\b[45]\d\d(?=:? \(?(?:Bad|Unauth|Forbid|Not |Conflict|Gone|Too Many|Internal|Service Un|Gateway))|(?<=\bexit (?:status|code):? )\d+/gi;

/** After the kubelet's time, as zap and klog start a line. */
const AT_INFO_LEVEL =
  /^\d{4}-[\d-]{5}T[\d:.]{8,18}Z (?:\{"level":"info",.*\}$|I\d{4} [\d:.]{8,18} +\d+ [^\]]{1,200}\])/;
/** A word of everything that is read from a line at the info level: elections, refusals and panics. */
const MAY_MATTER = /lead|lease|pausing|freezing|resuming|failed|forbidden|panic/i;

const NAME = String.raw`([a-z\d][a-z\d-]{0,62}\/(?!v\d)[a-z\d][a-z\d.-]{0,100})`;
const AFTER_A_VERB = new RegExp(
  String.raw`(?:sync(?:ing)?|reconcil\w*|key|for|cluster)\b[\w ]{0,40}?[ ('"=]${NAME}[)'":]`,
  'i',
);
/** `Kafka(shop/orders)`, as operators in Java write it. */
const AFTER_ITS_KIND = new RegExp(String.raw`\b[A-Z]\w{1,62}\(${NAME}\)`);

function resourceInText(message: string): string | undefined {
  return (AFTER_A_VERB.exec(message) ?? AFTER_ITS_KIND.exec(message))?.[1];
}

/** A message without its numbers and ids, which differ from one occurrence to the next. */
export function shapeOf(message: string): string {
  return message.replace(/\b[\da-f]{8}[\da-f-]*\b|(?<![a-z])\d+(?:[.:]\d+)*/gi, '#');
}

function keyOf(message: string, resource: string | undefined): string {
  const name = resource?.split('/').at(-1);
  const anonymous = resource && name ? message.replaceAll(resource, '§').replaceAll(`"${name}"`, '§') : message;
  const shape = clipMiddle(shapeOf(anonymous), 600);
  return [...(anonymous.match(SUBJECT) ?? []), ...(anonymous.match(STATUS_CODE) ?? [])].join() + shape;
}

function electionStep({ message, time }: Entry, before: LogDigest['election']): LogDigest['election'] {
  // Nearly every line is about something else.
  if (!/lead|lease|operat/i.test(message)) return before;
  const at = time ? toIso(time) : undefined;
  // kopf has no lock. Its peers see each other, and all but the one of highest priority pause.
  const peers = /(?:Pausing|Freezing) (?:operations in favour of|all operators, including self:) (.*)/.exec(
    message,
  )?.[1];
  if (peers) return { state: 'waiting', at, peers: maskAndClip(peers, 600) };
  const waiting =
    /attempting to acquire leader lease|Trying to become the leader|Not the leader\. Waiting|Waiting to become a leader|Leader pod has been deleted/i.test(
      message,
    );
  const leading =
    /successfully acquired lease|Became the leader|became leader|Started being a leader|Continuing as the leader|Resuming operations after the/i.test(
      message,
    );
  if (!waiting && !leading) return before;
  const lock = /lease(?:\.\.\.)? +([a-z\d-]+\/[\w.-]*\w)/i.exec(message)?.[1] ?? before?.lock;
  return { state: leading ? 'leading' : 'waiting', lock, at };
}

function fold(signatures: Map<string, Signature>, entry: Entry, position: number): void {
  const message = maskAndClip(entry.message, MAX_MESSAGE);
  const resource = (entry.resource && maskAndClip(entry.resource, 320)) ?? resourceInText(message);
  const key = keyOf(message, resource);
  const before = signatures.get(key);
  const at = entry.time ? toIso(entry.time) : undefined;
  const resources = (before?.resources ?? []).map((seen) =>
    seen.name === resource ? { ...seen, count: seen.count + 1 } : seen,
  );
  if (resource && resources.length < MAX_RESOURCES && !resources.some(({ name }) => name === resource)) {
    resources.push({ name: resource, kind: entry.kind && maskAndClip(entry.kind, 100), count: 1 });
  }
  signatures.set(key, {
    key,
    level: entry.level,
    message,
    trace: before?.trace ?? entry.trace.map((line) => maskAndClip(line, 300)),
    count: (before?.count ?? 0) + 1,
    first: before?.first ?? at,
    last: at ?? before?.last,
    longestPause: Math.max(before?.longestPause ?? 0, toMs(at) - toMs(before?.last) || 0),
    position,
    resource,
    resources,
  });
}

/** A comparable form of the kubelet's time, which has nanoseconds and may drop trailing zeros. */
function instant(stamp: string): string {
  const nanoseconds = (/\.(\d+)/.exec(stamp)?.[1] ?? '').padEnd(9, '0');
  return `${String(Math.floor(Date.parse(stamp) / 1000)).padStart(12, '0')}.${nanoseconds}`;
}

/** The kubelet's `sinceTime` is in whole seconds, so a later read starts with lines that were already counted. */
function after(lines: string[], cursor: string | undefined): string[] {
  if (!cursor) return lines;
  const start = lines.findIndex((line) => {
    const { stamp } = splitStamp(line);
    return stamp !== undefined && instant(stamp) > instant(cursor);
  });
  return start < 0 ? [] : lines.slice(start);
}

/** Folds a log as it arrives, or what is new in it since `before`, into a digest of bounded size. */
export class Digester {
  private readonly batches = new Batches((text) => this.take(text));
  private signatures: Map<string, Signature>;
  private entries: number;
  private election: LogDigest['election'];
  private from?: number;
  private until?: number;
  /** The newest lines, not yet masked. Empty until a line that `before` has not counted. */
  private lastLines: string[] = [];

  constructor(
    private readonly readAt: string,
    private readonly before?: LogDigest,
  ) {
    this.signatures = new Map(before?.signatures.map((signature) => [signature.key, signature]));
    this.entries = before?.entries ?? 0;
    this.election = before?.election;
  }

  write(text: string): void {
    this.batches.write(text);
  }

  end(): LogDigest {
    this.batches.end();
    const { readAt, before, entries, election, lastLines, from, until } = this;
    if (before && lastLines.length === 0) return { ...before, readAt };
    // Copied, since V8 keeps a whole batch of the log for as long as any part of its text is in use.
    return structuredClone({
      ...before,
      readAt,
      entries,
      cursor: splitStamp(lastLines.at(-1) ?? '').stamp ?? before?.cursor,
      from: before?.from ?? (from ? toIso(from) : undefined),
      until: until ? toIso(until) : before?.until,
      signatures: this.mostTelling(MAX_SIGNATURES),
      election,
      tail: [...(before?.tail ?? []), ...lastLines.map((line) => maskAndClip(line, 600))].slice(-TAIL_LINES),
    });
  }

  private take(text: string): void {
    const lines = after(logLines(text), this.lastLines.length > 0 ? undefined : this.before?.cursor);
    this.lastLines = [...this.lastLines, ...lines.slice(-TAIL_LINES)].slice(-TAIL_LINES);
    for (const entry of parseEntries(this.worthParsing(lines), toMs(this.readAt))) {
      this.entries += 1;
      this.from ||= entry.time;
      this.until = entry.time || this.until;
      this.election = electionStep(entry, this.election);
      // client-go reports a lost election at the info level, as some operators do a refusal, a panic or a removed API.
      if (
        entry.level !== 'info' ||
        /failed to renew|Stopped leading|failed calling|is forbidden|Observed a panic|panic serving|\+, unavailable in v1\./i.test(
          entry.message,
        )
      ) {
        fold(this.signatures, entry, this.entries);
      }
    }
    if (this.signatures.size > 2 * MAX_OPEN_SIGNATURES)
      this.signatures = new Map(this.mostTelling(MAX_OPEN_SIGNATURES).map((each) => [each.key, each]));
  }

  /** Only counts the inner lines of a run of routine ones, which are most of a log and most of the time spent on it. */
  private *worthParsing(lines: string[]): Generator<string> {
    const isRoutine = lines.map((line) => AT_INFO_LEVEL.test(line) && !MAY_MATTER.test(line));
    for (const [index, line] of lines.entries()) {
      if (isRoutine[index - 1] && isRoutine[index] && isRoutine[index + 1]) this.entries += 1;
      else yield line;
    }
  }

  /** One-off lines go first, so that a flood of them cannot push out an error that persists. */
  private mostTelling(limit: number): Signature[] {
    return sortBy(
      this.signatures.values(),
      (s) => s.count < 3 && this.entries - s.position > 10,
      (s) => -s.position,
    ).slice(0, limit);
  }
}

export function digestLog(log: string, readAt: string, before?: LogDigest): LogDigest {
  const digester = new Digester(readAt, before);
  digester.write(log);
  return digester.end();
}

const SHORTEST_PAUSE = 5 * MINUTE;
/** controller-runtime retries at least every 17 minutes. */
const LONGEST_PAUSE = 40 * MINUTE;

/** Whether an error is still going on. Retries back off by doubling, so the pause that it is allowed grows with its own. */
export function isOngoing(signature: Signature, digest: LogDigest): boolean {
  if (!signature.last) return digest.entries - signature.position < 20;
  const patience = Math.min(Math.max(2.5 * signature.longestPause, SHORTEST_PAUSE), LONGEST_PAUSE);
  return toMs(digest.readAt) - toMs(signature.last) <= patience;
}
