import { Kinds } from '@/lib/snapshot/kinds';
import { lastEdited, namespaceOf, refOf, titleOf } from '@/lib/snapshot/objects';
import { isUnread } from '@/lib/snapshot/snapshot';
import { uniqueBy } from '@/lib/text/collections';
import { formatTime, latest } from '@/lib/text/time';
import type { Certificate } from '@/lib/x509/certificate';
import type { Evidence, Fix } from '../finding';
import { Link } from '../links';
import { type BackendFault, registrationsInWords } from '../webhooks/impact';
import { patchClients } from '../webhooks/registration';
import { injectionOf } from './injector';
import { managerOf, secretsIn, storedIn } from './stored';
import { type TlsCheck, verify } from './trial';

export function bundleEvidence({ model, registrations: [{ object }], roots }: TlsCheck): Evidence {
  const each = roots
    .slice(0, 3)
    .map(
      ({ subject, notAfter, fingerprint }) =>
        `${subject} (until ${formatTime(notAfter)}; SHA-256 ${fingerprint.slice(0, 23)}…)`,
    );
  return model.fact(object, `caBundle: ${each.join('; ') || 'no certificate'}`);
}

function makesItsOwn({ inspection: { secrets } }: TlsCheck): boolean {
  return !secrets.some(({ read }) => isUnread(read)) && secretsIn(secrets).flatMap(storedIn).length === 0;
}

/** Puts the right CA into the caBundle, if a Secret holds one that vouches for this chain. */
function bundleFix(tls: TlsCheck, chain: Certificate[] | undefined): Fix {
  const { model, inspection, registrations } = tls;
  const [{ object }] = registrations;
  const injection = injectionOf(model, registrations[0]);
  const authorities = secretsIn(inspection.secrets)
    .flatMap(storedIn)
    .filter(({ leaf }) => leaf.isCa || leaf.subject === leaf.issuer);
  const right = authorities.find((authority) => chain && !verify(tls, chain, authority.chain));
  const commands = right
    ? patchClients(model, registrations, { caBundle: right.secret.data[right.key] ?? '' })
    : [model.kubectl.on(object, 'edit')];
  const byHand = right
    ? `the CA under ${right.key} in ${titleOf(right.secret)}`
    : 'the CA that signed the serving certificate';
  const [leaf, intermediate] = chain ?? [];
  const mayLackLink =
    !right &&
    leaf &&
    !intermediate &&
    leaf.issuer !== leaf.subject &&
    tls.roots.every(({ subject }) => subject !== leaf.issuer);
  const orChain =
    mayLackLink && tls.roots.length > 0
      ? ` If ${leaf.issuer} is an intermediate, have the server send it after its own certificate instead.`
      : '';
  const [server] = inspection.backend.workloads;
  if (!injection && server && chain && makesItsOwn(tls))
    return {
      summary: `No Secret holds this certificate, so ${titleOf(server)} probably makes it at start and writes the caBundle itself. Restart it, and keep the caBundle out of what is applied over it. Otherwise set the caBundle to ${byHand}.`,
      commands: [model.kubectl.restart(server)],
    };
  if (!injection) return { summary: `Set the caBundle to ${byHand}.${orChain}`, commands, edits: object };
  const secret = tls.stored?.secret;
  const meant = injection.misdirected && secret && managerOf(model, namespaceOf(secret), secret.metadata.name);
  if (meant) {
    const reference = `${namespaceOf(meant)}/${meant.metadata.name}`;
    return {
      summary: `${injection.text} Name ${reference}, which issues the serving certificate.`,
      commands: uniqueBy(registrations, (registration) => registration.object).map((registration) =>
        model.kubectl.on(registration.object, 'annotate', '--overwrite', `${injection.misdirected}=${reference}`),
      ),
      edits: object,
    };
  }
  const look = injection.workload ? [model.kubectl.on(injection.workload, 'logs', '--tail=100')] : [];
  return {
    summary: `Get the injector working: ${injection.text} As a stopgap, set the caBundle to ${byHand}.`,
    commands: [...look, ...commands],
  };
}

export function atBundle(tls: TlsCheck, chain: Certificate[] | undefined) {
  const [registration] = tls.registrations;
  const injection = injectionOf(tls.model, registration);
  return {
    object: refOf(registration.object),
    variant: tls.inspection.backend.key,
    since: latest([lastEdited(registration.object), tls.stored && lastEdited(tls.stored.secret)]),
    transient: true,
    needs: injection?.needs,
    fix: bundleFix(tls, chain),
    evidence: [bundleEvidence(tls), ...(injection ? [tls.model.fact(registration.object, injection.text)] : [])],
  };
}

export function missingBundle(tls: TlsCheck, chain: Certificate[] | undefined): BackendFault {
  const isEmpty = !tls.registrations[0].caBundle;
  const who = registrationsInWords({ ...tls.inspection.backend, registrations: tls.registrations });
  const fault = atBundle(tls, chain);
  // An operator that fills its own caBundle cannot while it is down, and does not where it runs no server.
  const selves = tls.inspection.operator?.workloads ?? [];
  const { key, service } = tls.inspection.backend;
  const serverless = chain ? [] : [Link.listener(key), Link.sight(Kinds.Service, service?.namespace)];
  return {
    ...fault,
    code: isEmpty ? 'certificate/ca-bundle-empty' : 'certificate/ca-bundle-invalid',
    summary: `The caBundle of ${who} ${isEmpty ? 'is empty' : 'holds no certificate that can be parsed'}, so the API server cannot verify its certificate.`,
    needs: fault.needs ?? (tls.stored ? [] : [...selves.map(Link.working), ...serverless]),
  };
}
