import type { Finding } from '@/lib/report/schema';
import { DAY, toIso, toMs } from '@/lib/text/time';

const WHERE = String.raw`(?:(?:--context|-n) (?:'[^']*'|\S+) )*`;
const READING = new RegExp(
  `^kubectl ${WHERE}(get|describe|logs|events|top|explain|wait|port-forward|api-resources|auth can-i|rollout (status|history)) `,
);
const FILTER = /^(grep|jq|base64|openssl|head|tail|sort) /;

/** Whether a suggested command only reads. One that is not recognised is taken to change something. */
export function isReadOnly(command: string): boolean {
  const unquoted = command.replace(/'[^']*'/g, "''");
  return unquoted.split(/\s*(?:\|\|?|&&|;|\n)\s*/).every((part) => READING.test(`${part} `) || FILTER.test(`${part} `));
}

const SILENCE_MS = 7 * DAY;

/** The lines of the config file that silence a finding for a week. A JSON string is a YAML string too. */
export function silenceLines({ code, object }: Finding, now: string): string {
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  return [
    'silences:',
    `  - code: ${code}`,
    `    object: { ${fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(', ')} }`,
    '    reason: "Say why here"',
    `    until: "${toIso(toMs(now) + SILENCE_MS).slice(0, 13)}:00:00Z"`,
  ].join('\n');
}
