import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, titleOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { present, sieve, sortBy, uniqueBy } from '@/lib/text/collections';
import { type Certificate, parseBase64Certificates } from '@/lib/x509/certificate';
import { resourcesOf } from '../reconcile/resources';
import type { Scene } from '../scene';
import { inspections } from '../webhooks/inspection';
import { renewalOf, type Stored, secretsIn, servedBy, storedIn } from './stored';

/** A certificate that an operator depends on, and where it was found. */
export interface Holding {
  certificate: Certificate;
  role: 'served' | 'stored' | 'caBundle' | 'resource';
  where: string;
  /** The Secret, the serving workload, or the configuration. */
  holder: KubeObject;
  stored?: Stored;
  users: Workload[];
  renewal: { at: number; by?: string };
}

/** Secrets are fetched one by one, so an operator with thousands of resources has only some of theirs read. */
const MAX_RESOURCE_SECRETS = 20;

const namingSecrets = sieve(({ tlsSecrets }: CustomResource) => tlsSecrets.length > 0);

/** Of a bundle of CAs, the one that lasts longest: old ones are left in on purpose. */
function mostDurable(certificates: Certificate[]): Certificate | undefined {
  return sortBy(certificates, ({ notAfter }) => -notAfter)[0];
}

export function storedForResource(scene: Scene, { metadata, tlsSecrets }: CustomResource): Stored[] {
  return tlsSecrets
    .map((name) => metadata.namespace && scene.view.find(Kinds.Secret, metadata.namespace, name))
    .filter(present)
    .flatMap(storedIn);
}

export function holdingsOf(scene: Scene, operator: Operator): Holding[] {
  const fromSecret = (stored: Stored, role: Holding['role'], users: Workload[], suffix = ''): Holding => {
    const certificate = (stored.leaf.isCa && mostDurable(stored.chain)) || stored.leaf;
    const renewal = renewalOf(scene, certificate, stored.secret);
    return {
      certificate,
      role,
      where: `${titleOf(stored.secret)}, ${stored.key}${suffix}`,
      holder: stored.secret,
      stored,
      users,
      renewal,
    };
  };
  const stored = secretsIn(operator.secrets).flatMap((secret) => {
    const users = operator.secrets
      .filter(({ name }) => name === secret.metadata.name)
      .map(({ workload }) => workload)
      .filter(present);
    return storedIn(secret).map((each) => fromSecret(each, 'stored', users));
  });
  const named = scene.shared(resourcesOf, operator).flatMap(({ items }) => namingSecrets(items));
  const ofResources = sortBy(named, keyOf)
    .slice(0, MAX_RESOURCE_SECRETS)
    .flatMap((resource) =>
      storedForResource(scene, resource).map((each) =>
        fromSecret(each, 'resource', [], ` (named by ${titleOf(resource)})`),
      ),
    );
  const inUse = inspections(scene, operator).flatMap(({ backend, servers }) => {
    const verifying = backend.callers.filter(({ skipsVerification }) => !skipsVerification);
    const sibling = stored.find(({ users }) => users.some((user) => backend.workloads.includes(user)))?.stored?.secret;
    const holding = (certificate: Certificate | undefined, role: Holding['role'], where: string, holder: KubeObject) =>
      certificate && {
        certificate,
        role,
        where,
        holder,
        users: backend.workloads,
        renewal: renewalOf(scene, certificate, sibling),
      };
    return [
      ...(verifying.length > 0 ? servers : []).map((server) =>
        holding(
          servedBy(server)[0],
          'served',
          `Served by ${server.pod.metadata.name}:${server.port}`,
          scene.inventory.workloads.ownerOf(server.pod) ?? server.pod,
        ),
      ),
      ...verifying.map(({ caBundle = '', object }) =>
        holding(mostDurable(parseBase64Certificates(caBundle)), 'caBundle', `caBundle of ${titleOf(object)}`, object),
      ),
    ];
  });
  return uniqueBy(
    [...stored, ...ofResources, ...inUse.filter(present)],
    ({ certificate, role }) => `${certificate.fingerprint} ${role}`,
  );
}

/** Where a certificate is, in words that outlive a pod. */
export function placeOf({ role, holder, where }: Holding): string {
  return role === 'served' ? `Served by ${titleOf(holder)}` : where;
}
