import type { Registration } from '@/lib/discovery/backends';
import type { Some } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import type { Certificate } from '@/lib/x509/certificate';
import { type Refusal, verifyChain } from '@/lib/x509/verify';
import type { Model } from '../scene';
import type { Inspection } from '../webhooks/inspection';
import type { Stored } from './stored';

/** One caBundle of one backend, against what is served and what is stored. */
export interface TlsCheck {
  model: Model;
  inspection: Inspection;
  registrations: Some<Registration>;
  roots: Certificate[];
  stored?: Stored;
}

export function refusalInWords(refusal: Refusal, leaf: Certificate, host: string): string {
  const subject = (link: Certificate) =>
    link.fingerprint === leaf.fingerprint ? '' : `has an issuer (${link.subject}) that `;
  switch (refusal.type) {
    case 'expired':
      return `${subject(refusal.certificate)}expired at ${formatTime(refusal.certificate.notAfter)}`;
    case 'not-yet-valid':
      return `${subject(refusal.certificate)}is not valid before ${formatTime(refusal.certificate.notBefore)}`;
    case 'wrong-name':
      if (refusal.onlyInCommonName)
        return `has ${host} only in its Common Name, which the API server ignores, and no SAN`;
      return leaf.dnsNames.length > 0
        ? `is for ${listOf(leaf.dnsNames, 2)}, and not for ${host}`
        : `has no DNS name, and must have ${host}`;
    case 'unknown-authority':
      return `is not signed by a CA in the caBundle${refusal.namesake ? ' (that holds another CA of the same name)' : ''}`;
    case 'unusable':
      return `${subject(refusal.certificate)}${refusal.reason}`;
  }
}

export function verify(
  { model, inspection, roots }: TlsCheck,
  chain: Certificate[],
  against = roots,
): Refusal | undefined {
  return verifyChain(chain, { host: inspection.backend.host, roots: against, now: model.now }).refusal;
}
