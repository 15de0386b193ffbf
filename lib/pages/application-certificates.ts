import { applicationCertificates, lateRenewalOf, listCertificates } from '@/lib/model/certificates/managed';
import type { Model } from '@/lib/model/model';
import type { Status } from '@/lib/report/schema';
import { Kinds, resourceName } from '@/lib/snapshot/kinds';
import { conditionOf, refOf } from '@/lib/snapshot/objects';
import type { ManagedCertificate } from '@/lib/snapshot/schemas/secrets';
import { sortBy } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { PageQuery } from './moment';
import { pageOf } from './paging';

function verdictOf(model: Model, certificate: ManagedCertificate): { status: Status; verdict: string } {
  const ready = conditionOf(certificate, 'Ready');
  const late = lateRenewalOf(model, certificate);
  if (toMs(certificate.status.notAfter) < model.now) return { status: 'failing', verdict: 'Expired' };
  if (late?.failures) return { status: 'degraded', verdict: `Renewal failed ${count(late.failures, 'time')}` };
  if (ready?.status !== 'True') {
    const since = ready?.lastTransitionTime ?? certificate.metadata.creationTimestamp;
    return {
      status: model.hasSettled(since) ? 'degraded' : 'unknown',
      verdict: certificate.status.notAfter ? 'Not ready' : 'Not issued',
    };
  }
  return late ? { status: 'unknown', verdict: 'Past its renewal point' } : { status: 'healthy', verdict: 'Valid' };
}

/** One page of applications' Certificates: those at fault first, then by how soon they expire. */
export function applicationLifetimes(model: Model, query: PageQuery) {
  const rows = applicationCertificates(model).map((certificate) => {
    const { spec, status } = certificate;
    const [notBefore, notAfter, renewAt] = [status.notBefore, status.notAfter, status.renewalTime].map(toMs);
    return {
      resource: refOf(certificate),
      names: spec.dnsNames,
      secret: spec.secretName,
      issuer: `${spec.issuerRef.kind ?? 'Issuer'} ${spec.issuerRef.name}`,
      expires: status.notAfter,
      span: notBefore && notAfter && renewAt ? { notBefore, notAfter, renewAt } : undefined,
      ...verdictOf(model, certificate),
    };
  });
  return {
    type: resourceName(Kinds.Certificate),
    unread: listCertificates(model)?.unread,
    ...pageOf(
      sortBy(rows, ({ status }) => status === 'healthy'),
      query.page,
    ),
  };
}
