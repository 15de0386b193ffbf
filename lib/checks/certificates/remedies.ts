import { namespaceOf, titleOf } from '@/lib/snapshot/objects';
import type { ManagedCertificate, Secret } from '@/lib/snapshot/schemas/secrets';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import type { Certificate } from '@/lib/x509/certificate';
import type { Fix } from '../finding';
import type { Model } from '../scene';
import { managerOf, renewalOf } from './stored';

/** Gets a new certificate into a Secret. A restart alone cannot help here: it would load the same one. */
export function reissue(
  model: Model,
  certificate: Certificate,
  secret: Secret | undefined,
  users: Workload[],
  need = 'a new certificate',
): Fix {
  const { kubectl } = model;
  const restarts = users.map((workload) => kubectl.restart(workload));
  if (!secret) {
    return {
      summary: `Give it ${need}. The stored one was not seen, so a restart helps only if that is already good, or if the process makes its own.`,
      commands: [...users.map((workload) => kubectl.on(workload, 'describe')), ...restarts],
    };
  }
  const renewer = managerOf(model, namespaceOf(secret), secret.metadata.name)
    ? 'cert-manager'
    : renewalOf(model, certificate, secret).by;
  if (renewer && !certificate.isCa) {
    return {
      summary: `Delete ${titleOf(secret)} so that ${renewer} issues ${need}, then restart what serves it. The old private key is lost.`,
      commands: [kubectl.on(secret, 'delete'), ...restarts],
    };
  }
  return {
    summary: `Put ${need} and its key into ${titleOf(secret)}${restarts.length > 0 ? ', then restart what serves it. A restart alone would load the same one' : ''}.`,
    commands: [kubectl.on(secret, 'edit'), ...restarts],
    edits: secret,
  };
}

/** For a Certificate that writes the same Secret as another. Deleting that Secret would only change which one wins. */
export function ownSecret({ kubectl }: Model, certificate: ManagedCertificate): Fix {
  return {
    summary: `Give ${titleOf(certificate)} a secretName of its own, and mount that Secret in the pods that serve it.`,
    commands: [kubectl.on(certificate, 'edit')],
    edits: certificate,
  };
}
