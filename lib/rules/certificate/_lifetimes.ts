import type { Operator } from '@/lib/discovery/inventory';
import { reissue } from '@/lib/fixes/certificates';
import type { Fix } from '@/lib/fixes/fix';
import { restart } from '@/lib/fixes/workloads';
import type { Node } from '@/lib/graph/nodes';
import { nodeOf } from '@/lib/graph/nodes';
import { issuingControllers } from '@/lib/model/certificates/issuance';
import { describeCertificate, storedEvidence } from '@/lib/model/certificates/stored';
import type { CertificateUse } from '@/lib/model/certificates/uses';
import { certificateUsesOf } from '@/lib/model/certificates/uses';
import type { Model } from '@/lib/model/model';
import { titleOf } from '@/lib/snapshot/objects';

// Shared by certificate/expired and certificate/renewal-overdue.

export interface Due {
  use: CertificateUse;
  operator: Operator;
}

/** What should have renewed it, where that is a workload. */
export function renewersOf(model: Model, { use: { renewal }, operator }: Due): Node[] {
  const workloads = renewal.by === 'cert-manager' ? issuingControllers(model) : renewal.by ? operator.workloads : [];
  return workloads.map((workload) => nodeOf('reconciling', workload));
}

/** The renewal that is stored, and that the serving process has not loaded. */
export function successorOf(model: Model, { use: { role, certificate }, operator }: Due): CertificateUse | undefined {
  const isSuccessor = ({ role: own, certificate: { notAfter, dnsNames } }: CertificateUse) =>
    own === 'stored' && notAfter > certificate.notAfter && dnsNames.join() === certificate.dnsNames.join();
  return role === 'served' ? certificateUsesOf(model, operator).find(isSuccessor) : undefined;
}

export function describeDue(model: Model, due: Due) {
  const { certificate, role, where, holder, stored, users } = due.use;
  const fix: Fix = successorOf(model, due)
    ? { summary: 'Restart it so that it loads the renewed certificate.', commands: [restart(model, holder)] }
    : role === 'caBundle'
      ? {
          summary:
            'Rotate the CA: issue a new serving certificate from a new one, and put both CAs in the caBundle meanwhile.',
          commands: [model.kubectl.on(holder, 'edit')],
          edits: holder,
        }
      : reissue(model, certificate, stored?.secret, users, { stillWorks: certificate.notAfter >= model.now });
  return {
    subject: stored
      ? `The certificate under ${stored.key} in ${titleOf(holder)}`
      : role === 'served'
        ? `The certificate that ${titleOf(holder)} serves`
        : `The CA in the caBundle of ${titleOf(holder)}`,
    evidence: [
      stored
        ? storedEvidence(model, { ...stored, leaf: certificate })
        : { source: where, text: describeCertificate(certificate) },
    ],
    fix,
  };
}
