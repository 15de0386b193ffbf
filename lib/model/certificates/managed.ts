import { Kinds, resourceName } from '@/lib/snapshot/kinds';
import { conditionOf, keyOf } from '@/lib/snapshot/objects';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { ManagedCertificate } from '@/lib/snapshot/schemas/secrets';
import type { Listing } from '@/lib/snapshot/view';
import { sortBy } from '@/lib/text/collections';
import { formatTime, toMs } from '@/lib/text/time';
import { count, excerpt } from '@/lib/text/words';
import { type Model, once } from '../model';

// cert-manager's Certificates, whoever uses them. Their status gives their lifetime, so no Secret is read.

export function isManagedCertificate({ kind, apiVersion }: CustomResource): boolean {
  return kind === Kinds.Certificate.kind && apiVersion?.split('/')[0] === Kinds.Certificate.group;
}

/** Undefined where their CRD is not known to exist. */
export function listCertificates({ view }: Model): Listing<ManagedCertificate> | undefined {
  const isDefined = view
    .list(Kinds.Crd)
    .items.some(({ metadata }) => metadata.name === resourceName(Kinds.Certificate));
  return isDefined ? view.list(Kinds.Certificate) : undefined;
}

const byKey = once((model) => new Map(model.view.known(Kinds.Certificate).map((each) => [keyOf(each), each])));

/** A renewal that is due and not done. Ready stays True until the old certificate expires, so the conditions do not show it. */
export function lateRenewalOf(model: Model, certificate: ManagedCertificate) {
  const { renewalTime: since, notAfter, failedIssuanceAttempts: failures = 0 } = certificate.status;
  if (!(toMs(since) < model.now)) return undefined;
  const reason = excerpt(conditionOf(certificate, 'Issuing')?.message);
  const what = failures > 0 ? `renewal has failed ${count(failures, 'time')}` : 'renewal is due';
  const detail = `${what}, and it expires at ${formatTime(notAfter)}${reason && `: ${reason}`}`;
  return {
    state: failures > 0 ? ('failing' as const) : ('progressing' as const),
    detail,
    since,
    messages: [detail],
    failures,
  };
}

export function lateRenewalOfResource(model: Model, resource: CustomResource) {
  const certificate = isManagedCertificate(resource) && byKey(model).get(keyOf(resource));
  return certificate ? lateRenewalOf(model, certificate) : undefined;
}

/** The Certificates that were read and whose Secret no operator uses, the first to expire first. */
export const applicationCertificates = once((model): ManagedCertificate[] => {
  const ofOperators = new Set(
    model.inventory.operators.flatMap(({ secrets }) => secrets.map(({ namespace, name }) => `${namespace}/${name}`)),
  );
  return sortBy(
    model.view
      .known(Kinds.Certificate)
      .filter(
        ({ metadata: { namespace }, spec }) =>
          model.view.inScope(namespace) && !ofOperators.has(`${namespace}/${spec.secretName}`),
      ),
    ({ status }) => toMs(status.notAfter) || 0,
    keyOf,
  );
});
