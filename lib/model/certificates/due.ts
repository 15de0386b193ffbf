import { uniqueBy } from '@/lib/text/collections';
import { once } from '../model';
import type { TlsFailure } from './tls';
import { tlsFailures } from './tls';
import type { CertificateUse } from './uses';
import { certificateUsesOf } from './uses';

/** The copy of an old CA beside a leaf is not what anybody verifies against. */
function isSpareCa({ certificate, role }: CertificateUse, uses: CertificateUse[]): boolean {
  const bundled = uses.filter((use) => use.role === 'caBundle').map((use) => use.certificate.fingerprint);
  return certificate.isCa && role === 'stored' && bundled.length > 0 && !bundled.includes(certificate.fingerprint);
}

function isPartOf({ tls, chain = [] }: TlsFailure, { certificate, holder }: CertificateUse): boolean {
  const { roots, stored } = tls;
  return (
    holder === stored?.secret || [...chain, ...roots].some(({ fingerprint }) => fingerprint === certificate.fingerprint)
  );
}

/** Certificates that are past the point at which their manager renews them, apart from those that a backend fails on. */
export const dueCertificates = once((model) =>
  model.inventory.operators.flatMap((operator) => {
    const uses = certificateUsesOf(model, operator);
    return uniqueBy(uses, (use) => use.certificate.fingerprint)
      .filter((use) => use.renewal.at <= model.now && !isSpareCa(use, uses))
      .filter((use) => !tlsFailures(model).some((failure) => isPartOf(failure, use)))
      .map((use) => ({ use, operator }));
  }),
);
