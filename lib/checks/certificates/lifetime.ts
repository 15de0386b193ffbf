import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { uniqueBy } from '@/lib/text/collections';
import { formatDuration, formatTime, toIso } from '@/lib/text/time';
import type { Check } from '../finding';
import { Link } from '../links';
import { certificateUsesOf } from './holdings';
import { issuingControllers } from './issuance';
import { reissue } from './remedies';
import { describeCertificate, storedEvidence } from './stored';

/** Certificates that have run out, or are past the point at which their own manager renews them. */
export const lifetimes: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    const uses = model.shared(certificateUsesOf, operator);
    const earlier = model.drafts.filter(
      (draft) => draft.operator === operator && draft.code.startsWith('certificate/'),
    );
    const isReported = (fingerprint: string) =>
      earlier.some(({ evidence }) => evidence.some(({ text }) => text.includes(fingerprint.slice(0, 23))));
    for (const { certificate, role, where, holder, stored, users, renewal } of uniqueBy(
      uses,
      (use) => use.certificate.fingerprint,
    )) {
      const isExpired = certificate.notAfter < model.now;
      const isBlamed =
        earlier.some(({ object }) => keyOf(object) === keyOf(holder)) ||
        (!isExpired && model.isBroken(Link.object(holder)));
      // The copy of an old CA beside a leaf is not what anybody verifies against.
      const isSpareCa =
        certificate.isCa &&
        role === 'stored' &&
        uses.some((other) => other.role === 'caBundle') &&
        !uses.some((other) => other.role === 'caBundle' && other.certificate.fingerprint === certificate.fingerprint);
      if (renewal.at > model.now || isBlamed || isSpareCa || isReported(certificate.fingerprint)) continue;
      const successor =
        role === 'served' &&
        uses.find(
          (other) =>
            other.role === 'stored' &&
            other.certificate.notAfter > certificate.notAfter &&
            other.certificate.dnsNames.join() === certificate.dnsNames.join(),
        );
      const what = stored
        ? `The certificate under ${stored.key} in ${titleOf(holder)}`
        : role === 'served'
          ? `The certificate that ${titleOf(holder)} serves`
          : `The CA in the caBundle of ${titleOf(holder)}`;
      const overdue = successor
        ? 'its renewal is stored, but the process has not loaded it'
        : renewal.by
          ? `${renewal.by} should have renewed it at ${formatTime(renewal.at)}`
          : 'nothing is known to renew it';
      const renewers =
        renewal.by === 'cert-manager'
          ? issuingControllers(model)
          : renewal.by
            ? operator.workloads.map(Link.working)
            : [];
      yield {
        code: isExpired ? 'certificate/expired' : 'certificate/renewal-overdue',
        object: refOf(holder),
        operator,
        severity: 'warning',
        summary: `${what} ${isExpired ? `expired at ${formatTime(certificate.notAfter)}` : `expires at ${formatTime(certificate.notAfter)}, and ${overdue}`}.`,
        impact: isExpired
          ? 'Any client that verifies it fails.'
          : `Nothing fails yet. It was issued for ${formatDuration(certificate.notAfter - certificate.notBefore)}.`,
        since: toIso(isExpired ? certificate.notAfter : renewal.at),
        transient: !isExpired,
        evidence: [
          stored
            ? storedEvidence(model, { ...stored, leaf: certificate })
            : { source: where, text: describeCertificate(certificate) },
        ],
        needs: [
          Link.object(holder),
          ...renewers,
          Link.sight(stored ? Kinds.Certificate : Kinds.Secret, holder.metadata.namespace ?? operator.namespace),
        ],
        fix: successor
          ? {
              summary: 'Restart it so that it loads the renewed certificate.',
              commands: [model.kubectl.restart(holder)],
            }
          : role === 'caBundle'
            ? {
                summary:
                  'Rotate the CA: issue a new serving certificate from a new one, and put both CAs in the caBundle meanwhile.',
                commands: [model.kubectl.on(holder, 'edit')],
                edits: holder,
              }
            : reissue(model, certificate, stored?.secret, users),
      };
    }
  }
};
