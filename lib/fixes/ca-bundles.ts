import { injectionOf } from '@/lib/model/certificates/injection';
import type { Stored } from '@/lib/model/certificates/stored';
import { managerOf, secretsIn, servedBy, storedIn } from '@/lib/model/certificates/stored';
import { type TlsCheck, verify } from '@/lib/model/certificates/tls';
import { namespaceOf, titleOf } from '@/lib/snapshot/objects';
import { isUnread } from '@/lib/snapshot/snapshot';
import { present, uniqueBy } from '@/lib/text/collections';
import type { Certificate } from '@/lib/x509/certificate';
import type { Fix } from './fix';
import { patchClients } from './registrations';
import { restart } from './workloads';

function makesItsOwn({ inspection: { secrets } }: TlsCheck): boolean {
  return !secrets.some(({ read }) => isUnread(read)) && secretsIn(secrets).flatMap(storedIn).length === 0;
}

/** The CA is added to the caBundle, and does not replace it, while a pod serves a certificate that passes with it. */
function bundleWith(tls: TlsCheck, { secret, key }: Stored): string {
  const isInUse = tls.inspection.servers.map(servedBy).some((chain) => chain.length > 0 && !verify(tls, chain));
  const parts = [secret.data[key], isInUse && tls.registrations[0].caBundle].filter(present);
  const pem = parts.map((part) => Buffer.from(part, 'base64').toString().trim()).join('\n');
  return Buffer.from(`${pem}\n`).toString('base64');
}

/** Puts the right CA into the caBundle, if a Secret holds one that signs this chain. */
export function bundleFix(tls: TlsCheck, chain: Certificate[] | undefined): Fix {
  const { model, inspection, registrations } = tls;
  const [{ object }] = registrations;
  const injection = injectionOf(model, registrations[0]);
  const authorities = secretsIn(inspection.secrets)
    .flatMap(storedIn)
    .filter(({ leaf }) => leaf.isCa || leaf.subject === leaf.issuer);
  const right = authorities.find((authority) => chain && !verify(tls, chain, authority.chain));
  const commands = right
    ? patchClients(model, registrations, { caBundle: bundleWith(tls, right) })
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
      commands: [restart(model, server)],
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
  const look = injection.injectors.slice(0, 1).map((injector) => model.kubectl.on(injector, 'logs', '--tail=100'));
  return {
    summary: `Get the injector working: ${injection.text} As a stopgap, set the caBundle to ${byHand}.`,
    commands: [...look, ...commands],
  };
}
