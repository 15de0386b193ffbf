import { causeOfType, hasReason } from '@/lib/errors/parse';
import { Kinds } from '@/lib/snapshot/kinds';
import { containersOf, keyOf, type Ref } from '@/lib/snapshot/objects';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { sortBy, uniqueBy } from '@/lib/text/collections';
import type { ObservedError } from './observed';

type Volume = Pod['spec']['volumes'][number];

/** The volume that holds the file which an error names. */
export function volumeNamedBy({ causes, reporter }: ObservedError): Volume | undefined {
  const path = causeOfType(causes, 'fs')?.path;
  const { pod, container } = reporter ?? {};
  if (!path || !pod) return undefined;
  const mounts = containersOf(pod).flatMap(({ name, volumeMounts }) =>
    (container ?? name) === name ? volumeMounts : [],
  );
  const holding = mounts.filter(({ mountPath }) => `${path}/`.startsWith(mountPath.replace(/\/?$/, '/')));
  const [deepest] = sortBy(holding, ({ mountPath }) => -mountPath.length);
  return pod.spec.volumes.find(({ name }) => name === deepest?.name);
}

/** The Secrets whose content an error is about: the one at its path, or else the certificates that its pod has. */
export function secretsBehind(error: ObservedError): Ref[] {
  const { causes, reporter, operator } = error;
  const namespace = reporter?.owner.metadata.namespace;
  const mounted = volumeNamedBy(error)?.secret?.secretName;
  const isAboutCertificate = hasReason(causes, 'no-certificate-file', 'key-mismatch', 'no-pem');
  const ofPod = (operator?.secrets ?? []).filter(
    ({ workload }) => isAboutCertificate && (workload ?? reporter?.owner) === reporter?.owner,
  );
  const secrets = mounted ? [{ namespace, name: mounted }] : ofPod;
  return uniqueBy(
    secrets.map((each) => ({ kind: Kinds.Secret.kind, namespace: each.namespace, name: each.name })),
    keyOf,
  );
}
