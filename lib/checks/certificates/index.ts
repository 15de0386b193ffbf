import { Kinds, resourceName } from '@/lib/snapshot/kinds';
import { isRefused, isUnread } from '@/lib/snapshot/snapshot';
import { present, sortBy, unique } from '@/lib/text/collections';
import { formatTime } from '@/lib/text/time';
import { count } from '@/lib/text/words';
import type { SignalChecks } from '../finding';
import { whyUnread } from '../scene';
import { inspections } from '../webhooks/inspection';
import { staleClientCa } from './client-ca';
import { certificateUsesOf } from './holdings';
import { issuance } from './issuance';
import { lifetimes } from './lifetime';
import { outlivedItsCertificate } from './stale';
import { secretsIn, servedBy, storedFor } from './stored';
import { trust } from './trust';

export const certificates: SignalChecks = {
  checks: [issuance, trust, staleClientCa, lifetimes],
  baseline(model, operator) {
    const verified = inspections(model, operator).filter(
      ({ backend }) => backend.service && backend.registrations.some((registration) => !registration.skipsVerification),
    );
    const isServed = (inspection: (typeof verified)[number]) =>
      inspection.servers.some((server) => servedBy(server).length > 0);
    const unreadSecret = operator.secrets.map(({ read }) => read).find(isUnread);
    const unseen = verified.find((inspection) => !isServed(inspection) && !storedFor(inspection)?.isSure);
    if (unseen) {
      const unprobed = unseen.servers.map(({ handshake }) => handshake).find(isUnread);
      const reasons = [
        `Secrets: ${unreadSecret ? whyUnread(unreadSecret, 'get secrets') : 'none holds it'}`,
        `pods: ${unprobed ? whyUnread(unprobed, 'pods/portforward') : 'none served it'}`,
      ];
      return { status: 'unknown', summary: `The serving certificate was not seen. ${reasons.join('; ')}` };
    }
    const outlived = verified.map((inspection) => outlivedItsCertificate(model, inspection)).find(present);
    if (outlived && isUnread(outlived.server.handshake)) {
      const { server, since } = outlived;
      return {
        status: 'unknown',
        summary: `The stored certificate is valid, but ${server.pod.metadata.name} has run since ${formatTime(since)}, before it was issued. Whether it has loaded it was not probed: ${whyUnread(outlived.server.handshake, 'pods/portforward')}`,
      };
    }
    const unlistedManagers = secretsIn(operator.secrets)
      .filter(({ metadata }) => metadata.annotations['cert-manager.io/certificate-name'])
      .map(({ metadata }) => model.view.list(Kinds.Certificate, metadata.namespace).unread)
      .find(isRefused);
    if (unlistedManagers) {
      return {
        status: 'unknown',
        summary: `Valid now, but whether cert-manager can renew it was not read: ${whyUnread(unlistedManagers, `list ${resourceName(Kinds.Certificate)}`)}`,
      };
    }
    const uses = model.shared(certificateUsesOf, operator);
    const [soonest] = sortBy(
      uses.filter(({ certificate }) => certificate.notAfter > model.now),
      ({ certificate }) => certificate.notAfter,
    );
    if (!soonest) {
      const unlisted = model.view.list(Kinds.ValidatingWebhooks).unread;
      if (unreadSecret) return { status: 'unknown', summary: `Secrets: ${whyUnread(unreadSecret, 'get secrets')}` };
      if (unlisted && unlisted.state !== 'not-collected')
        return {
          status: 'unknown',
          summary: `Webhook configurations: ${whyUnread(unlisted, 'list validatingwebhookconfigurations')}`,
        };
      return { status: 'none', summary: 'No certificate to verify' };
    }
    const total = unique(uses.map(({ certificate }) => certificate.fingerprint)).length;
    const caveat = !verified.every(isServed) ? '; served one not probed' : unreadSecret ? '; Secrets not read' : '';
    return {
      status: 'healthy',
      summary: `${count(total, 'certificate')} valid, next expiry ${formatTime(soonest.certificate.notAfter).slice(0, 10)}${caveat}`,
    };
  },
};
