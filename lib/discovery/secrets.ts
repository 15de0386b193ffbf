import type { Product } from '@/lib/knowledge/product';
import { Kinds } from '@/lib/snapshot/kinds';
import { namespaceOf } from '@/lib/snapshot/objects';
import type { Secret } from '@/lib/snapshot/schemas/secrets';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue, type Read } from '@/lib/snapshot/snapshot';
import type { View } from '@/lib/snapshot/view';
import { present, sortBy, uniqueBy } from '@/lib/text/collections';
import type { Backend } from './backends';
import type { Rbac } from './rbac';
import { settingsOf } from './settings';

/** A Secret that holds, or is meant to hold, an operator's certificates. */
export interface CertSecret {
  namespace: string;
  name: string;
  read: Read<Secret>;
  /** The workload that mounts or names it. */
  workload?: Workload;
  /** The backend whose own objects name it as the source of its certificate. */
  backend?: Backend;
}

type Mention = Omit<CertSecret, 'read'> & { looksLikeTls: boolean };

const TLS_WORD = /cert|tls|(^|[-._])ca([-._]|$)|webhook|admission|serving/i;
const SECRET_NAME = /^[a-z\d]([a-z\d.-]{0,251}[a-z\d])?$/;

function mentionsBy(workload: Workload, rbac: Rbac): Mention[] {
  const mention = (name: string | undefined, context = '') =>
    name &&
    SECRET_NAME.test(name) && {
      namespace: namespaceOf(workload),
      name,
      workload,
      looksLikeTls: TLS_WORD.test(`${context}-${name}`),
    };
  const mounted = workload.spec.template.spec.volumes.flatMap(({ name, secret, projected }) => [
    mention(secret?.secretName, name),
    ...(projected?.sources.map((source) => mention(source.secret?.name, name)) ?? []),
  ]);
  const named = settingsOf(workload)
    .filter(({ name, value }) => /secret(.?name)?$/i.test(name) && value !== 'true' && value !== 'false')
    .map(({ name, value }) => mention(value, name));
  const granted = rbac
    .ownGrants(workload)
    .flatMap(({ rule, binding }) =>
      rule.resources.includes('secrets') && binding.metadata.namespace === namespaceOf(workload)
        ? rule.resourceNames
        : [],
    )
    .map((name) => mention(name));
  // What is not mounted is fetched only if it sounds like a certificate.
  return [
    ...mounted.filter(present),
    ...[...named, ...granted].filter(present).filter(({ looksLikeTls }) => looksLikeTls),
  ];
}

export function splitReference(reference: string | undefined): { namespace: string; name: string } | undefined {
  const [namespace, name] = reference?.split('/') ?? [];
  return namespace && name ? { namespace, name } : undefined;
}

function mentionsOf(view: View, backend: Backend): Mention[] {
  const annotations = backend.registrations.map(({ object }) => object.metadata.annotations);
  const injected = annotations.flatMap((all) => {
    const source = splitReference(all['cert-manager.io/inject-ca-from']);
    const certificate = source && view.find(Kinds.Certificate, source.namespace, source.name);
    return [
      source && certificate && { ...source, name: certificate.spec.secretName },
      splitReference(all['cert-manager.io/inject-ca-from-secret']),
    ];
  });
  const { service } = backend;
  const onService = service && view.find(Kinds.Service, service.namespace, service.name)?.metadata.annotations;
  const generated = Object.entries(onService ?? {}).find(([key]) => key.endsWith('/serving-cert-secret-name'))?.[1];
  const references = [...injected, service && generated && { namespace: service.namespace, name: generated }];
  return references.filter(present).map((reference) => ({ ...reference, backend, looksLikeTls: true }));
}

export function holdsCertificates(secret: Secret): boolean {
  return Object.values(secret.data).some(Boolean);
}

/** Fetches, by name, each Secret that an operator or a backend points at, and keeps those that are about certificates. */
export function findCertSecrets(
  view: View,
  rbac: Rbac,
  workloads: Workload[],
  backends: Backend[],
  products: Product[],
): CertSecret[] {
  const [controller] = workloads;
  const fromTable = products
    .flatMap(({ certSecrets = [] }) => certSecrets)
    .map((name) => controller && { namespace: namespaceOf(controller), name, looksLikeTls: true });
  const mentions: Mention[] = [
    ...backends.flatMap((backend) => mentionsOf(view, backend)),
    ...workloads.flatMap((workload) => mentionsBy(workload, rbac)),
    ...fromTable.filter(present),
  ];
  const distinct = uniqueBy(mentions, ({ namespace, name, workload, backend }) =>
    [namespace, name, workload?.metadata.name, backend?.key].join(' '),
  );
  return sortBy(distinct, ({ name }) => name).flatMap(({ looksLikeTls, ...mention }) => {
    const read = view.get(Kinds.Secret, mention.namespace, mention.name);
    const secret = foundValue(read);
    const isStillEmpty = !secret || Object.keys(secret.data).every((key) => /\.(crt|key|pem)$/.test(key));
    return (secret && holdsCertificates(secret)) || (looksLikeTls && isStillEmpty) ? [{ ...mention, read }] : [];
  });
}
