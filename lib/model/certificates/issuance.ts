import type { Operator } from '@/lib/discovery/inventory';
import { Kinds, resourceName } from '@/lib/snapshot/kinds';
import { conditionOf, namespaceOf } from '@/lib/snapshot/objects';
import type { ManagedCertificate } from '@/lib/snapshot/schemas/secrets';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue, isUnread } from '@/lib/snapshot/snapshot';
import { unique } from '@/lib/text/collections';
import { toMs } from '@/lib/text/time';
import { type Model, once } from '../model';
import { isRenewalDisabled, managerOf, managersOf } from './stored';

/** The controllers that reconcile Certificates, whatever they are called here. */
export function issuingControllers({ inventory }: Model): Workload[] {
  const issuers = inventory.operators.filter(({ crds }) =>
    crds.some(({ metadata }) => metadata.name === resourceName(Kinds.Certificate)),
  );
  return issuers.flatMap(({ workloads }) => workloads.slice(0, 1));
}

export function issuerOf(model: Model, certificate: ManagedCertificate) {
  const { name, kind = 'Issuer', group = Kinds.Issuer.group } = certificate.spec.issuerRef;
  const ref = { kind, name, namespace: kind.includes('Cluster') ? undefined : namespaceOf(certificate) };
  const read =
    group === Kinds.Issuer.group
      ? model.lookUp(kind === 'Issuer' ? Kinds.Issuer : Kinds.ClusterIssuer, ref.namespace, name)
      : undefined;
  return { ref, read };
}

/** Why a Certificate waits, if it does. Ready stays True while a renewal is failing, so the renewal time counts too. */
export function delayOf(model: Model, certificate: ManagedCertificate) {
  const { status, metadata, spec } = certificate;
  // A manifest that was never applied has no status for a good reason.
  if (!metadata.uid) return undefined;
  const ready = conditionOf(certificate, 'Ready');
  const isOverdue = !isRenewalDisabled(certificate) && toMs(status.renewalTime) < model.now;
  const secret = ready ? undefined : model.view.get(Kinds.Secret, metadata.namespace, spec.secretName);
  const isUnissued = ready ? ready.status !== 'True' : secret?.state !== 'found' && secret?.state !== 'not-collected';
  return isUnissued || isOverdue
    ? { ready, isUnissued, isOverdue, isSecretUnread: secret !== undefined && isUnread(secret) }
    : undefined;
}

/** Where several Certificates write one Secret, an operator's own are those that name one of its backends. */
function certificatesOf(model: Model, { secrets, backends }: Operator): ManagedCertificate[] {
  const isOwn = ({ spec }: ManagedCertificate) => backends.some(({ host }) => spec.dnsNames.includes(host));
  return unique(
    secrets.flatMap(({ namespace, name }) => {
      const managers = managersOf(model, namespace, name);
      return managers.some(isOwn) ? managers.filter(isOwn) : managers;
    }),
  );
}

/** These Certificates where they wait, and those that issue their issuers' CAs. */
export function withIssuers(model: Model, certificates: ManagedCertificate[]): ManagedCertificate[] {
  const waiting = new Set(certificates.filter((each) => delayOf(model, each)));
  for (const certificate of waiting) {
    const { read } = issuerOf(model, certificate);
    const issuer = read && foundValue(read);
    const caSecret = issuer && conditionOf(issuer, 'Ready')?.status === 'False' && issuer.spec.ca?.secretName;
    const parent = caSecret ? managerOf(model, namespaceOf(certificate), caSecret) : undefined;
    if (parent && delayOf(model, parent)) waiting.add(parent);
  }
  return [...waiting];
}

export const waitingCertificates = once((model) =>
  model.inventory.operators.flatMap((operator) =>
    withIssuers(model, certificatesOf(model, operator)).map((certificate) => ({ operator, certificate })),
  ),
);
