import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { toIso } from '@/lib/text/time';
import type { Certificate } from '@/lib/x509/certificate';
import type { Refusal } from '@/lib/x509/verify';
import type { Evidence } from '../finding';
import { Link } from '../links';
import { type BackendFault, registrationsInWords } from '../webhooks/impact';
import type { Server } from '../webhooks/inspection';
import { atBundle } from './bundle';
import { ownSecret, reissue } from './remedies';
import { managersOf, secretsIn, storedIn } from './stored';
import { refusalInWords, type TlsCheck, verify } from './trial';

/** Unless a newer CA vouches for the same chain, no change to the caBundle helps: the CA itself has to be renewed. */
function expiredAuthority(
  tls: TlsCheck,
  chain: Certificate[],
  authority: Certificate,
): Pick<BackendFault, 'object' | 'fix'> | undefined {
  const { model, inspection, registrations } = tls;
  const stored = secretsIn(inspection.secrets).flatMap(storedIn);
  if (stored.some((each) => each.leaf.isCa && !verify(tls, chain, each.chain))) return undefined;
  const copies = stored.filter(({ leaf }) => leaf.fingerprint === authority.fingerprint);
  const home = (copies.find(({ secret }) => secret !== tls.stored?.secret) ?? copies[0])?.secret;
  const object = home ?? registrations[0].object;
  return {
    object: refOf(object),
    fix: {
      summary: `Renew the CA${home ? ` in ${titleOf(home)}` : ''}, have it sign a new serving certificate, and put it into the caBundle. An operator that makes its own does all that when its certificate Secrets are deleted and it is restarted.`,
      commands: [
        model.kubectl.on(object, 'edit'),
        ...inspection.backend.workloads.map((workload) => model.kubectl.restart(workload)),
      ],
    },
  };
}

export function badCertificate(
  tls: TlsCheck,
  chain: Certificate[],
  refusal: Refusal,
  evidence: Evidence[],
  server?: Server,
): BackendFault {
  const { model, inspection, roots } = tls;
  const { backend } = inspection;
  const leaf = chain[0] as Certificate;
  // A Secret is blamed only if what it holds is refused too.
  const secret = tls.stored?.secret;
  const managers = secret ? managersOf(model, namespaceOf(secret), secret.metadata.name) : [];
  const manager = managers.find(({ spec }) => spec.dnsNames.includes(backend.host)) ?? managers[0];
  const owner =
    (server && model.inventory.workloads.ownerOf(server.pod)) ??
    backend.workloads[0] ??
    backend.registrations[0].object;
  // Others that call the same server may have a caBundle that is right.
  const refusers = refusal.type === 'unknown-authority' ? { ...backend, registrations: tls.registrations } : backend;
  const summary = `The certificate ${secret ? `in ${titleOf(secret)}` : `that ${titleOf(owner)} serves`} for ${registrationsInWords(refusers)} ${refusalInWords(refusal, leaf, backend.host)}.`;
  const culprit = 'certificate' in refusal ? refusal.certificate : leaf;
  const code = (
    {
      expired: 'certificate/expired',
      'not-yet-valid': 'certificate/not-yet-valid',
      'wrong-name': 'certificate/name-mismatch',
      'unknown-authority': 'certificate/untrusted',
      unusable: 'certificate/unusable',
    } as const
  )[refusal.type];
  const since = refusal.type === 'expired' ? toIso(culprit.notAfter) : undefined;

  if (refusal.type === 'unknown-authority' || (culprit !== leaf && roots.includes(culprit))) {
    const fault = atBundle(tls, chain);
    return {
      ...fault,
      ...(refusal.type === 'expired' && expiredAuthority(tls, chain, culprit)),
      code,
      summary,
      evidence: [...evidence, ...fault.evidence.slice(1)],
      ...(since && { since, transient: false }),
    };
  }
  const common = {
    code,
    summary,
    evidence,
    since,
    object: refOf(secret ?? owner),
    needs: secret
      ? [
          ...(refusal.type === 'expired' ? [Link.object(secret)] : []),
          Link.sight(Kinds.Certificate, namespaceOf(secret)),
        ]
      : [],
  };
  if (refusal.type === 'wrong-name' && secret && manager && managers.length > 1)
    return { ...common, needs: [Link.object(secret)], fix: ownSecret(model, manager) };
  if (refusal.type === 'wrong-name' && manager && !manager.spec.dnsNames.includes(backend.host)) {
    const dnsNames = [...manager.spec.dnsNames, backend.host];
    const fix = {
      summary: `Add ${backend.host} to the Certificate's dnsNames. cert-manager then issues a new one.`,
      commands: [model.kubectl.merge(manager, { spec: { dnsNames } })],
      edits: manager,
    };
    return {
      ...common,
      object: refOf(manager),
      fix,
      evidence: [...evidence, model.fact(manager, `dnsNames: ${manager.spec.dnsNames.join(', ') || 'none'}`)],
    };
  }
  const need = refusal.type === 'wrong-name' ? `a certificate with the DNS SAN ${backend.host}` : undefined;
  const fix = reissue(model, leaf, secret, backend.workloads, need);
  return {
    ...common,
    fix:
      refusal.type === 'not-yet-valid'
        ? { ...fix, summary: `Check the clock of whatever issued it, then wait, or: ${fix.summary}` }
        : fix,
  };
}
