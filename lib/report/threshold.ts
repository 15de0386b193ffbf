import type { Finding, Report } from './schema';

export const FAIL_LEVELS = ['critical', 'warning', 'unknown', 'never'] as const;
export type FailLevel = (typeof FAIL_LEVELS)[number];

export function findingFails({ severity, silenced }: Finding, level: FailLevel): boolean {
  return (
    !silenced && level !== 'never' && (severity === 'critical' || (severity === 'warning' && level !== 'critical'))
  );
}

/** Whether anything is at this level or worse. */
export function reportFails({ findings, operators, status }: Report, level: FailLevel): boolean {
  const isUnknown = (each: { status: string }) => each.status === 'unknown';
  const hasUnknown = isUnknown({ status }) || operators.some(({ signals }) => Object.values(signals).some(isUnknown));
  return findings.some((finding) => findingFails(finding, level)) || (level === 'unknown' && hasUnknown);
}
