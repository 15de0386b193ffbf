import type { Caller } from '@/lib/discovery/backends';
import { lastEdited, namespaceOf, podStart, refOf, statusesOf, titleOf } from '@/lib/snapshot/objects';
import { groupBy, present, type Some } from '@/lib/text/collections';
import { formatTime, latest, toIso, toMs } from '@/lib/text/time';
import { listOf } from '@/lib/text/words';
import { type Certificate, parseBase64Certificates } from '@/lib/x509/certificate';
import { type Refusal, verifyChain } from '@/lib/x509/verify';
import type { Check, Evidence, Fix } from '../finding';
import { Link } from '../links';
import type { Scene } from '../scene';
import { asOutage, type BackendFault, callersInWords } from '../webhooks/impact';
import { apiAnswers, type Inspection, inspections, type Server } from '../webhooks/inspection';
import { handshakeEvidence } from '../webhooks/listeners';
import { injectionOf } from './injector';
import { reissue, setCaBundle } from './remedies';
import {
  describeCertificate,
  managerOf,
  type Stored,
  secretsIn,
  servedBy,
  storedEvidence,
  storedFor,
  storedIn,
} from './stored';

/** One caBundle of one backend, against what is served and what is stored. */
interface Trial {
  scene: Scene;
  inspection: Inspection;
  callers: Some<Caller>;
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
      return `is not signed by a CA in the caBundle${refusal.namesake ? ', which holds another CA of the same name' : ''}`;
    case 'unusable':
      return `${subject(refusal.certificate)}${refusal.reason}`;
  }
}

function judge({ scene, inspection, roots }: Trial, chain: Certificate[], against = roots): Refusal | undefined {
  return verifyChain(chain, { host: inspection.backend.host, roots: against, now: scene.now }).refusal;
}

function bundleEvidence({ scene, callers: [{ object }], roots }: Trial): Evidence {
  const each = roots
    .slice(0, 3)
    .map(
      ({ subject, notAfter, fingerprint }) =>
        `${subject} (until ${formatTime(notAfter)}; SHA-256 ${fingerprint.slice(0, 23)}…)`,
    );
  return scene.fact(object, `caBundle: ${each.join('; ') || 'no certificate'}`);
}

/** Puts the right CA into the caBundle, if a Secret holds one that vouches for this chain. */
function bundleFix(trial: Trial, chain: Certificate[] | undefined): Fix {
  const { scene, inspection, callers } = trial;
  const [{ object }] = callers;
  const injection = injectionOf(scene, callers[0]);
  const authorities = secretsIn(inspection.secrets)
    .flatMap(storedIn)
    .filter(({ leaf }) => leaf.isCa || leaf.subject === leaf.issuer);
  const right = authorities.find((authority) => chain && !judge(trial, chain, authority.chain));
  const commands = right
    ? setCaBundle(scene, callers, right.secret.data[right.key] ?? '')
    : [scene.kubectl.on(object, 'edit')];
  const byHand = right
    ? `the CA under ${right.key} in ${titleOf(right.secret)}`
    : 'the CA that signed the serving certificate';
  if (!injection) return { summary: `Set the caBundle to ${byHand}.`, commands, edits: object };
  const look = injection.workload ? [scene.kubectl.on(injection.workload, 'logs', '--tail=100')] : [];
  return {
    summary: `Get the injector working: ${injection.text} As a stopgap, set the caBundle to ${byHand}.`,
    commands: [...look, ...commands],
  };
}

function atBundle(trial: Trial, chain: Certificate[] | undefined) {
  const [caller] = trial.callers;
  const injection = injectionOf(trial.scene, caller);
  return {
    object: refOf(caller.object),
    variant: trial.inspection.backend.key,
    since: latest([lastEdited(caller.object), trial.stored && lastEdited(trial.stored.secret)]),
    transient: true,
    needs: injection?.needs,
    fix: bundleFix(trial, chain),
    evidence: [bundleEvidence(trial), ...(injection ? [trial.scene.fact(caller.object, injection.text)] : [])],
  };
}

function missingBundle(trial: Trial, chain: Certificate[] | undefined): BackendFault {
  const isEmpty = !trial.callers[0].caBundle;
  const who = callersInWords({ ...trial.inspection.backend, callers: trial.callers });
  const fault = atBundle(trial, chain);
  // An operator that fills its own caBundle cannot while it is down.
  const selves = trial.inspection.operator?.workloads ?? [];
  return {
    ...fault,
    code: isEmpty ? 'certificate/ca-bundle-empty' : 'certificate/ca-bundle-invalid',
    summary: `The caBundle of ${who} ${isEmpty ? 'is empty' : 'holds no certificate that can be parsed'}, so the API server trusts nothing that it serves.`,
    needs: fault.needs ?? (trial.stored ? [] : selves.map(Link.working)),
  };
}

function staleServed(trial: Trial, server: Server, refusal: Refusal, evidence: Evidence[]): BackendFault {
  const { scene, inspection, stored, callers } = trial;
  const owner = scene.inventory.workloads.ownerOf(server.pod) ?? server.pod;
  const old = refusalInWords(refusal, servedBy(server)[0] as Certificate, inspection.backend.host);
  return {
    code: 'certificate/stale',
    object: refOf(owner),
    likely: !stored,
    summary: `${titleOf(owner)} still serves a certificate from before the last rotation, which ${old}${stored ? `; the one in ${titleOf(stored.secret)} is good` : ''}.`,
    // The kubelet takes a minute or two to refresh a mounted Secret.
    since: lastEdited(stored?.secret ?? callers[0].object),
    transient: true,
    evidence,
    fix: {
      summary: `Restart ${titleOf(owner)} so that it loads the current certificate.`,
      commands: [scene.kubectl.restart(owner)],
    },
  };
}

function badCertificate(
  trial: Trial,
  chain: Certificate[],
  refusal: Refusal,
  evidence: Evidence[],
  server?: Server,
): BackendFault {
  const { scene, inspection, roots } = trial;
  const { backend } = inspection;
  const leaf = chain[0] as Certificate;
  // A Secret is blamed only if what it holds is refused too.
  const secret = trial.stored?.secret;
  const manager = secret && managerOf(scene, namespaceOf(secret), secret.metadata.name);
  const owner =
    (server && scene.inventory.workloads.ownerOf(server.pod)) ?? backend.workloads[0] ?? backend.callers[0].object;
  const summary = `The certificate ${secret ? `in ${titleOf(secret)}` : `that ${titleOf(owner)} serves`} for ${callersInWords(backend)} ${refusalInWords(refusal, leaf, backend.host)}.`;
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
    const fault = atBundle(trial, chain);
    return {
      ...fault,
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
    needs: secret && refusal.type === 'expired' ? [Link.object(secret)] : [],
  };
  if (refusal.type === 'wrong-name' && manager && !manager.spec.dnsNames.includes(backend.host)) {
    const dnsNames = [...manager.spec.dnsNames, backend.host];
    const fix = {
      summary: `Add ${backend.host} to the Certificate's dnsNames. cert-manager then issues a new one.`,
      commands: [scene.kubectl.merge(manager, { spec: { dnsNames } })],
      edits: manager,
    };
    return {
      ...common,
      object: refOf(manager),
      fix,
      evidence: [...evidence, scene.fact(manager, `dnsNames: ${manager.spec.dnsNames.join(', ') || 'none'}`)],
    };
  }
  const need = refusal.type === 'wrong-name' ? `a certificate with the DNS SAN ${backend.host}` : undefined;
  const fix = reissue(scene, leaf, secret, backend.workloads, need);
  return {
    ...common,
    fix:
      refusal.type === 'not-yet-valid'
        ? { ...fix, summary: `Check the clock of whatever issued it, then wait, or: ${fix.summary}` }
        : fix,
  };
}

function tryBundle(trial: Trial): { fault: BackendFault; failsCalls: boolean } | undefined {
  const { scene, inspection, roots, stored } = trial;
  const serving = inspection.servers.filter((server) => servedBy(server).length > 0);
  if (roots.length === 0)
    return { fault: missingBundle(trial, serving[0] ? servedBy(serving[0]) : stored?.chain), failsCalls: true };

  const storedRefusal = stored && judge(trial, stored.chain);
  const refused = serving
    .map((server) => ({ server, refusal: judge(trial, servedBy(server)) }))
    .find(({ refusal }) => refusal);
  const server = refused?.server ?? serving[0];
  const evidence = [
    server && handshakeEvidence(scene, server, describeCertificate(servedBy(server)[0] as Certificate)),
    stored && storedEvidence(scene, stored),
    bundleEvidence(trial),
  ].filter(present);

  if (refused?.refusal) {
    const started =
      latest(statusesOf(refused.server.pod).map(({ state }) => state.running?.startedAt)) ??
      podStart(refused.server.pod);
    const predatesCa =
      refused.refusal.type === 'unknown-authority' && roots.every(({ notBefore }) => notBefore > toMs(started));
    const isStale = stored ? !storedRefusal : predatesCa;
    const fault = isStale
      ? staleServed(trial, refused.server, refused.refusal, evidence)
      : badCertificate(trial, servedBy(refused.server), refused.refusal, evidence, refused.server);
    return { fault, failsCalls: true };
  }
  if (stored && storedRefusal) {
    const fault = badCertificate(trial, stored.chain, storedRefusal, evidence);
    if (serving.length === 0)
      return {
        fault: { ...fault, likely: inspection.witnesses.length === 0 && storedRefusal.type !== 'expired' },
        failsCalls: true,
      };
    return {
      fault: {
        ...fault,
        severity: 'warning',
        impact:
          'Calls still pass, because the pods serve an earlier certificate. They fail from the next reload or restart.',
      },
      failsCalls: false,
    };
  }
  const [root] = roots;
  if (root && serving.length === 0 && !stored && roots.every(({ notAfter }) => notAfter < scene.now)) {
    const summary = `Every CA in the caBundle of ${callersInWords(inspection.backend)} has expired, ${root.subject} at ${formatTime(root.notAfter)}.`;
    return {
      fault: {
        ...atBundle(trial, undefined),
        code: 'certificate/expired',
        summary,
        since: toIso(root.notAfter),
        transient: false,
      },
      failsCalls: true,
    };
  }
  return undefined;
}

/** Judges each backend's certificate as the API server does. */
export const trust: Check = function* (scene) {
  for (const inspection of inspections(scene)) {
    const { backend, service, servers, operator } = inspection;
    if (service?.state === 'absent') continue;
    const candidate = storedFor(inspection);
    // A guess at which Secret is the server's is not held against a server that shows a certificate of its own.
    const stored = candidate?.isSure || !servers.some((server) => servedBy(server).length > 0) ? candidate : undefined;
    // With no caBundle a URL is judged by the API server's system roots, which we cannot see.
    const verifying = backend.callers.filter(
      ({ skipsVerification, caBundle, type }) =>
        !skipsVerification && (caBundle || backend.service) && !(type === 'api' && !caBundle && apiAnswers(inspection)),
    );
    // A manifest that was never applied has had no chance to be injected.
    const applied = verifying.filter(
      ({ caBundle, object }) => caBundle || object.metadata.uid || inspection.endpoints.length > 0,
    );
    const trials = [...groupBy(applied, ({ caBundle }) => caBundle ?? '')].map(([caBundle, callers]) => ({
      scene,
      inspection,
      callers,
      stored,
      roots: parseBase64Certificates(caBundle),
    }));
    for (const trial of trials) {
      const verdict = tryBundle(trial);
      if (!verdict) continue;
      const { fault, failsCalls } = verdict;
      const affected =
        trials.length > 1 && fault.variant
          ? { ...inspection, backend: { ...backend, callers: trial.callers } }
          : inspection;
      yield failsCalls ? asOutage(scene, affected, fault) : { ...fault, operator, severity: 'warning' };
      break;
    }
  }
};
