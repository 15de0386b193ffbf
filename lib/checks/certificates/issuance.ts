import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { conditionOf, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import type { ManagedCertificate } from '@/lib/snapshot/schemas/secrets';
import { isUnread } from '@/lib/snapshot/snapshot';
import { present, sortBy, unique } from '@/lib/text/collections';
import { formatTime, toMs } from '@/lib/text/time';
import { excerpt } from '@/lib/text/words';
import { needsOf } from '../complaints';
import type { Check, Draft } from '../finding';
import { Link } from '../links';
import type { Model } from '../scene';
import { ownSecret } from './remedies';
import { managerOf, managersOf } from './stored';

/** The controllers that reconcile Certificates, whatever they are called here. */
export function issuingControllers(model: Model): Link[] {
  const issuers = model.inventory.operators.filter(({ crds }) =>
    crds.some(({ metadata }) => metadata.name === 'certificates.cert-manager.io'),
  );
  return issuers.flatMap(({ workloads }) => workloads.slice(0, 1).map(Link.working));
}

function failingIssuer(model: Model, certificate: ManagedCertificate): Draft | undefined {
  const { name, kind = 'Issuer', group = 'cert-manager.io' } = certificate.spec.issuerRef;
  if (group !== 'cert-manager.io') return undefined;
  const object = { kind, name, namespace: kind === 'Issuer' ? namespaceOf(certificate) : undefined };
  const read = model.view.get(kind === 'Issuer' ? Kinds.Issuer : Kinds.ClusterIssuer, object.namespace, name);
  const ready = read.state === 'found' ? conditionOf(read.value, 'Ready') : undefined;
  if (read.state !== 'absent' && ready?.status !== 'False') return undefined;
  const caSecret = read.state === 'found' ? read.value.spec.ca?.secretName : undefined;
  return {
    code: 'certificate/issuer-not-ready',
    object,
    severity: 'warning',
    summary: `${titleOf(object)} ${ready ? `is not ready: ${excerpt(ready.message ?? ready.reason)}` : 'does not exist'}.`,
    since: ready?.lastTransitionTime ?? certificate.metadata.creationTimestamp,
    transient: true,
    evidence: [
      read.state === 'found' && ready
        ? model.condition(read.value, ready)
        : model.fact(certificate, `issuerRef names ${kind} ${name}, which was not found.`),
    ],
    breaks: [Link.object(object)],
    needs: caSecret ? [Link.object({ kind: 'Secret', namespace: object.namespace, name: caSecret })] : [],
    fix: {
      summary: ready
        ? 'Remove what the issuer reports. cert-manager then issues the certificate by itself.'
        : 'Create the issuer, or correct issuerRef.',
      commands: ready
        ? [model.kubectl.on(object, 'describe')]
        : [
            model.kubectl.run(namespaceOf(certificate), 'get', 'issuers,clusterissuers'),
            model.kubectl.on(certificate, 'edit'),
          ],
    },
  };
}

/** cert-manager found a key in the Secret that is not the one that it would have put there. */
const FOREIGN_KEY = /invalid private key|invalid key-pair|private key (is not up to date|that does not match)/i;

/** Ready stays True while a renewal is failing, so the renewal time has to be read too. */
function notIssued(model: Model, certificate: ManagedCertificate): Draft | undefined {
  const { status, metadata, spec } = certificate;
  const [ready, issuing] = [conditionOf(certificate, 'Ready'), conditionOf(certificate, 'Issuing')];
  const isOverdue = toMs(status.renewalTime) < model.now;
  const secret = ready ? undefined : model.view.get(Kinds.Secret, metadata.namespace, spec.secretName);
  const isUnissued = ready ? ready.status !== 'True' : secret?.state !== 'found' && secret?.state !== 'not-collected';
  if (!isUnissued && !isOverdue) return undefined;
  const requests = model.view
    .list(Kinds.CertificateRequest, metadata.namespace)
    .items.filter(
      (request) =>
        request.metadata.annotations['cert-manager.io/certificate-name'] === metadata.name ||
        request.metadata.ownerReferences.some(({ name }) => name === metadata.name),
    );
  const [request] = sortBy(
    requests,
    (each) => -Number(each.metadata.annotations['cert-manager.io/certificate-revision'] ?? 0),
    (each) => -toMs(each.metadata.creationTimestamp),
  );
  const refusal = request?.status.conditions.find(({ type, status: value }) =>
    type === 'Ready' ? value === 'False' : /Denied|Invalid/.test(type) && value === 'True',
  );
  const reason = refusal?.message ?? issuing?.message ?? (isUnissued ? ready?.message : undefined);
  const { kind = 'Issuer', name } = spec.issuerRef;
  const isUntouched = status.conditions.length === 0 && !request;
  const silence = isUntouched
    ? 'it has no status, so cert-manager has never seen it'
    : 'no request for it has succeeded';
  const fault: Draft = {
    code: 'certificate/not-issued',
    object: refOf(certificate),
    severity: 'warning',
    likely: secret && isUnread(secret),
    summary: `${titleOf(certificate)} ${isUnissued ? 'is not issued' : `was due for renewal at ${formatTime(status.renewalTime)} and expires at ${formatTime(status.notAfter)}`}: ${excerpt(reason) || silence}.`,
    since: isOverdue ? status.renewalTime : (ready?.lastTransitionTime ?? metadata.creationTimestamp),
    transient: true,
    evidence: [
      model.fact(
        certificate,
        `renewalTime: ${status.renewalTime ?? 'unset'}; failed attempts: ${status.failedIssuanceAttempts ?? 0}`,
      ),
      ...[ready, issuing].filter(present).map((condition) => model.condition(certificate, condition)),
      ...(request && refusal ? [model.condition(request, refusal)] : []),
    ],
    breaks: [Link.object({ kind: 'Secret', namespace: metadata.namespace, name: spec.secretName })],
    needs: [
      Link.object({ kind, name, namespace: kind === 'Issuer' ? metadata.namespace : undefined }),
      kind === 'Issuer' ? Link.sight(Kinds.Issuer, metadata.namespace) : Link.sight(Kinds.ClusterIssuer),
      ...(refusal ? [] : issuingControllers(model)),
      ...needsOf(model, reason),
    ],
    fix: isUntouched
      ? {
          summary:
            'Install cert-manager, if only its CRDs are there. Otherwise see that its controller runs, and that --namespace does not keep it from this one.',
          commands: [
            model.kubectl.run(undefined, 'get', 'deployments', '-A', '-l', 'app.kubernetes.io/name=cert-manager'),
          ],
        }
      : {
          summary: refusal
            ? 'Remove what the request reports. cert-manager tries again by itself, within an hour at first.'
            : FOREIGN_KEY.test(reason ?? '')
              ? `Something else may write Secret ${spec.secretName}, such as an operator that makes its own certificate. Leave it one writer, or have privateKey match what the other writes.`
              : "Find in its events, and in cert-manager's log, why no request succeeds.",
          commands: [model.kubectl.on(request && refusal ? request : certificate, 'describe')],
        },
  };
  const rival = managersOf(model, namespaceOf(certificate), spec.secretName).find((other) => other !== certificate);
  if (!rival) return fault;
  return {
    ...fault,
    summary: `${titleOf(certificate)} is not issued, because ${titleOf(rival)} writes the same Secret, ${spec.secretName}.`,
    needs: [],
    fix: ownSecret(model, certificate),
  };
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

/** Follows each operator's cert-manager Certificates to the link that fails. */
export const issuance: Check = function* (model) {
  for (const operator of model.inventory.operators) {
    const pending = certificatesOf(model, operator);
    // The loop also visits what it adds: a CA issuer's own Secret can come from another Certificate.
    for (const certificate of pending) {
      const fault = certificate.metadata.uid ? notIssued(model, certificate) : undefined;
      if (!fault) continue;
      const issuer = failingIssuer(model, certificate);
      yield { ...fault, operator };
      if (issuer) yield { ...issuer, operator: issuer.object.namespace ? operator : undefined };
      const caSecret = model.view.find(Kinds.Issuer, namespaceOf(certificate), certificate.spec.issuerRef.name)?.spec.ca
        ?.secretName;
      const parent = issuer && caSecret ? managerOf(model, namespaceOf(certificate), caSecret) : undefined;
      if (parent && !pending.includes(parent)) pending.push(parent);
    }
  }
};
