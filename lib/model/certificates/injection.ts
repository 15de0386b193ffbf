import type { Registration } from '@/lib/discovery/backends';
import { splitReference } from '@/lib/discovery/secrets';
import { PRODUCTS } from '@/lib/knowledge/products';
import { Kinds } from '@/lib/snapshot/kinds';
import { type Ref, replicasOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue, isUnread } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { listOf } from '@/lib/text/words';
import type { Model } from '../model';

export interface Injection {
  /** A sentence on who should fill the caBundle, and what stops them where that can be seen. */
  text: string;
  /** The workloads that could fill it. Empty where something else is known to stop them. */
  injectors: Workload[];
  /** Where the CA is to come from. */
  secret?: Ref;
  /** The annotation that asks for it, where that names a Certificate which does not exist. */
  misdirected?: string;
}

function sourceOf(
  model: Model,
  annotation: string,
  value: string,
): { obstacle?: string; secret?: Ref; isAbsent?: boolean } {
  const source = splitReference(value);
  if (!source) return {};
  const fromSecret = annotation.endsWith('-secret');
  const certificate = fromSecret ? undefined : model.lookUp(Kinds.Certificate, source.namespace, source.name);
  if (certificate?.state === 'absent') return { obstacle: `Certificate ${value} does not exist`, isAbsent: true };
  const name = (certificate && foundValue(certificate)?.spec.secretName) ?? source.name;
  const secret = { kind: Kinds.Secret.kind, namespace: source.namespace, name };
  const found =
    certificate && isUnread(certificate) ? undefined : model.view.find(Kinds.Secret, source.namespace, name);
  if (found && !found.data['ca.crt']) return { obstacle: `${titleOf(secret)} has no ca.crt`, secret };
  const isBarred =
    fromSecret && found && found.metadata.annotations['cert-manager.io/allow-direct-injection'] !== 'true';
  return {
    obstacle: isBarred ? `${titleOf(secret)} lacks the annotation cert-manager.io/allow-direct-injection` : undefined,
    secret,
  };
}

/** Follows a caBundle to the controller that is asked to fill it. */
export function injectionOf(model: Model, { object }: Registration): Injection | undefined {
  for (const { name, injectsCa } of [...model.settings.config.products, ...PRODUCTS]) {
    const annotation = injectsCa?.annotations.find((key) => key in object.metadata.annotations);
    if (!injectsCa || !annotation) continue;
    const value = object.metadata.annotations[annotation] ?? '';
    const { all, readable } = model.inventory.workloads;
    const injectors = sortBy(
      all.filter(({ metadata }) => new RegExp(injectsCa.workload).test(metadata.name)),
      (injector) => replicasOf(injector).ready > 0,
    );
    const { obstacle, secret, isAbsent } = sourceOf(model, annotation, value);
    const isMissing = injectors.length === 0 && readable && !model.view.snapshot.namespaces;
    const but = obstacle ?? (isMissing ? 'no such injector runs in this cluster' : undefined);
    return {
      text: `${annotation}: ${value} asks ${name}'s injector${injectors.length > 0 ? ` (${listOf(injectors.map(titleOf))})` : ''} to fill it${but ? `, but ${but}` : ''}.`,
      injectors: obstacle ? [] : injectors,
      secret,
      misdirected: isAbsent ? annotation : undefined,
    };
  }
  return undefined;
}
