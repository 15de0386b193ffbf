import { toIso } from '@/lib/text/time';

/** A log line, or a function of the time at which it is written. */
export type Line = string | ((at: number) => string);

export function klog(level: 'I' | 'W' | 'E' | 'F', text: string, source = 'main.go:87'): (at: number) => string {
  return (at) => toIso(at).replace(/^\d+-(\d+)-(\d+)T(.*)Z$/, `${level}$1$2 $3000       1 ${source}] `) + text;
}

export function zap(level: 'info' | 'error', msg: string, fields: object = {}): (at: number) => string {
  return (at) => JSON.stringify({ level, ts: toIso(at), msg, ...fields });
}

/** Go's standard logger, which net/http uses. */
export function goLog(text: string): (at: number) => string {
  return (at) => `${toIso(at).slice(0, 19).replaceAll('-', '/').replace('T', ' ')} ${text}`;
}

export function render(line: Line, at = Date.now()): string {
  return typeof line === 'string' ? line : line(at);
}
