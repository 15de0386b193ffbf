import { addDatabase } from './pods';

// Staging for what a tenant runs: a database of the fixture's resource, and a Certificate.

/** The fixture's resource has a pod that waits for a claim, whose StorageClass does not exist. */
export function lacksStorageClass(f) {
  const message = '0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.';
  const conditions = [{ type: 'PodScheduled', status: 'False', message, lastTransitionTime: f.ago('1h') }];
  const { pod, claim } = addDatabase(f, { phase: 'Pending', conditions, containerStatuses: [] });
  delete pod.spec.nodeName;
  claim.spec.storageClassName = 'gp3-encrypted';
  claim.status.phase = 'Pending';
  f.warn(pod, 'FailedScheduling', message);
}

const KINDS = {
  'cert-manager.io': ['Certificate', 'CertificateRequest', 'Issuer'],
  'acme.cert-manager.io': ['Order', 'Challenge'],
};

/** Adds cert-manager's CRDs, and returns each kind's type, for `add`. */
export function addCertManagerKinds(f) {
  const types = {};
  for (const [group, kinds] of Object.entries(KINDS))
    for (const kind of kinds) {
      const plural = `${kind.toLowerCase()}s`;
      f.add('apiextensions.k8s.io/v1/CustomResourceDefinition', undefined, `${plural}.${group}`, {
        spec: { ...f.crd.spec, group, names: { kind, plural } },
      });
      types[kind] = `${group}/v1/${kind}`;
    }
  return types;
}

/** Adds cert-manager, and two Certificates in `shop`: `api`, which is valid, and `www`, with 9 days left after six failed renewals. */
export function addShopCertificates(f) {
  const types = addCertManagerKinds(f);
  const manager = f.operator('certs', 'cert-manager');
  f.remove(manager.crd, manager.resource);
  manager.role.rules = [{ apiGroups: Object.keys(KINDS), resources: ['*'], verbs: ['*'] }];
  const ready = { type: 'Ready', status: 'True', lastTransitionTime: f.ago('81d') };
  f.add(types.Issuer, 'shop', 'acme', { status: { conditions: [ready] } });
  const add = (name, daysLeft, status) =>
    f.add(types.Certificate, 'shop', name, {
      spec: { secretName: `${name}-tls`, dnsNames: [`${name}.example.com`], issuerRef: { name: 'acme' } },
      status: {
        notBefore: f.ago(`${90 - daysLeft}d`),
        notAfter: f.ago(`-${daysLeft}d`),
        renewalTime: f.ago(`${30 - daysLeft}d`),
        conditions: [ready],
        ...status,
      },
    });
  return { api: add('api', 60), www: add('www', 9, { failedIssuanceAttempts: 6 }) };
}
