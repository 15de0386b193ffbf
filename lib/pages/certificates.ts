import type { Operator } from '@/lib/discovery/inventory';
import type { Diagnosis } from '@/lib/engine/diagnose';
import { certificateUsesOf } from '@/lib/model/certificates/uses';
import type { Status } from '@/lib/report/schema';
import { statusOf } from '@/lib/report/status';
import { keyOf } from '@/lib/snapshot/objects';
import { groupBy, sortBy } from '@/lib/text/collections';

export interface Lifetime {
  operator: string;
  fingerprint: string;
  name: string;
  isCa: boolean;
  names: string[];
  issuer: string;
  /** Everywhere that this one certificate was found. */
  places: string[];
  notBefore: number;
  notAfter: number;
  renewAt: number;
  renewedBy?: string;
  status: Status;
  verdict: string;
}

/** The certificates that operators depend on: those at fault first, then by how soon they end. */
export function lifetimesOf({ model, report }: Diagnosis, operators: Operator[]): Lifetime[] {
  // A stale client CA is a fault of what the server trusts, and not of any certificate listed here.
  const faults = report.findings.filter(
    ({ signal, severity, code }) =>
      signal === 'certificates' && severity !== 'info' && code !== 'certificate/stale-client-ca',
  );
  const rows = operators.flatMap((operator) =>
    [...groupBy(certificateUsesOf(model, operator), ({ certificate }) => certificate.fingerprint).values()].map(
      (same): Lifetime => {
        const [{ certificate, renewal }] = same;
        const { fingerprint, isCa, dnsNames, issuer, notBefore, notAfter } = certificate;
        const fault = faults.find(({ object }) => same.some(({ holder }) => keyOf(holder) === keyOf(object)));
        const lapse =
          (notAfter < model.now && 'Expired') ||
          (notBefore > model.now && 'Not yet valid') ||
          (renewal.at < model.now && 'Past its renewal point');
        return {
          ...{ fingerprint, isCa, issuer, notBefore, notAfter },
          operator: operator.id,
          name: dnsNames[0] ?? (certificate.commonName || certificate.subject || 'Unnamed'),
          names: dnsNames,
          places: same.map(({ where }) => where),
          renewAt: renewal.at,
          renewedBy: renewal.by,
          status: fault ? statusOf(fault) : lapse ? 'unknown' : 'healthy',
          verdict: fault?.title ?? (lapse || 'Valid'),
        };
      },
    ),
  );
  return sortBy(
    rows,
    ({ status }) => status === 'healthy',
    ({ notAfter }) => notAfter,
    ({ operator }) => operator,
  );
}
