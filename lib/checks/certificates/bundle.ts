import { Kinds } from '@/lib/snapshot/kinds';
import { lastEdited, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { isUnread } from '@/lib/snapshot/snapshot';
import { uniqueBy } from '@/lib/text/collections';
import { formatTime, latest } from '@/lib/text/time';
import type { Certificate } from '@/lib/x509/certificate';
import type { Evidence, Fix } from '../finding';
import { Link } from '../links';
import { type BackendFault, callersInWords } from '../webhooks/impact';
import { patchClients } from '../webhooks/registration';
import { injectionOf } from './injector';
import { managerOf, secretsIn, storedIn } from './stored';
import { judge, type Trial } from './trial';

export function bundleEvidence({ scene, callers: [{ object }], roots }: Trial): Evidence {
  const each = roots
    .slice(0, 3)
    .map(
      ({ subject, notAfter, fingerprint }) =>
        `${subject} (until ${formatTime(notAfter)}; SHA-256 ${fingerprint.slice(0, 23)}…)`,
    );
  return scene.fact(object, `caBundle: ${each.join('; ') || 'no certificate'}`);
}

function makesItsOwn({ inspection: { secrets } }: Trial): boolean {
  return !secrets.some(({ read }) => isUnread(read)) && secretsIn(secrets).flatMap(storedIn).length === 0;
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
    ? patchClients(scene, callers, { caBundle: right.secret.data[right.key] ?? '' })
    : [scene.kubectl.on(object, 'edit')];
  const byHand = right
    ? `the CA under ${right.key} in ${titleOf(right.secret)}`
    : 'the CA that signed the serving certificate';
  const [leaf, intermediate] = chain ?? [];
  const mayLackLink =
    !right &&
    leaf &&
    !intermediate &&
    leaf.issuer !== leaf.subject &&
    trial.roots.every(({ subject }) => subject !== leaf.issuer);
  const orChain =
    mayLackLink && trial.roots.length > 0
      ? ` If ${leaf.issuer} is an intermediate, have the server send it after its own certificate instead.`
      : '';
  const [server] = inspection.backend.workloads;
  if (!injection && server && chain && makesItsOwn(trial))
    return {
      summary: `No Secret holds this certificate, so ${titleOf(server)} probably makes it at start and writes the caBundle itself. Restart it, and keep the caBundle out of what is applied over it. Otherwise set the caBundle to ${byHand}.`,
      commands: [scene.kubectl.restart(server)],
    };
  if (!injection) return { summary: `Set the caBundle to ${byHand}.${orChain}`, commands, edits: object };
  const secret = trial.stored?.secret;
  const meant = injection.misdirected && secret && managerOf(scene, namespaceOf(secret), secret.metadata.name);
  if (meant) {
    const reference = `${namespaceOf(meant)}/${meant.metadata.name}`;
    return {
      summary: `${injection.text} Name ${reference}, which issues the serving certificate.`,
      commands: uniqueBy(callers, (caller) => caller.object).map((caller) =>
        scene.kubectl.on(caller.object, 'annotate', '--overwrite', `${injection.misdirected}=${reference}`),
      ),
      edits: object,
    };
  }
  const look = injection.workload ? [scene.kubectl.on(injection.workload, 'logs', '--tail=100')] : [];
  return {
    summary: `Get the injector working: ${injection.text} As a stopgap, set the caBundle to ${byHand}.`,
    commands: [...look, ...commands],
  };
}

export function atBundle(trial: Trial, chain: Certificate[] | undefined) {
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

export function missingBundle(trial: Trial, chain: Certificate[] | undefined): BackendFault {
  const isEmpty = !trial.callers[0].caBundle;
  const who = callersInWords({ ...trial.inspection.backend, callers: trial.callers });
  const fault = atBundle(trial, chain);
  // An operator that fills its own caBundle cannot while it is down, and does not where it runs no server.
  const selves = trial.inspection.operator?.workloads ?? [];
  const { key, service } = trial.inspection.backend;
  const serverless = chain ? [] : [Link.listener(key), Link.sight(Kinds.Service, service?.namespace)];
  return {
    ...fault,
    code: isEmpty ? 'certificate/ca-bundle-empty' : 'certificate/ca-bundle-invalid',
    summary: `The caBundle of ${who} ${isEmpty ? 'is empty' : 'holds no certificate that can be parsed'}, so the API server cannot verify its certificate.`,
    needs: fault.needs ?? (trial.stored ? [] : [...selves.map(Link.working), ...serverless]),
  };
}
