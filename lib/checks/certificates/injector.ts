import type { Registration } from '@/lib/discovery/backends';
import { splitReference } from '@/lib/discovery/secrets';
import { PRODUCTS } from '@/lib/knowledge/products';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, titleOf } from '@/lib/snapshot/objects';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import { sortBy } from '@/lib/text/collections';
import { Link } from '../links';
import type { Model } from '../scene';

export interface Injection {
  /** A sentence on who should fill the caBundle, and what stops them where that can be seen. */
  text: string;
  needs: Link[];
  workload?: Workload;
  /** The annotation that asks for it, where that names a Certificate which does not exist. */
  misdirected?: string;
}

function obstacleIn(
  model: Model,
  annotation: string,
  value: string,
): { text?: string; needs: Link[]; isAbsent?: boolean } {
  const source = splitReference(value);
  if (!source) return { needs: [] };
  const fromSecret = annotation.endsWith('-secret');
  const certificate = fromSecret ? undefined : model.view.get(Kinds.Certificate, source.namespace, source.name);
  if (certificate?.state === 'absent')
    return { text: `Certificate ${value} does not exist`, needs: [], isAbsent: true };
  const name = certificate ? foundValue(certificate)?.spec.secretName : source.name;
  const needs = [
    name
      ? Link.object({ kind: 'Secret', namespace: source.namespace, name })
      : Link.sight(Kinds.Certificate, source.namespace),
  ];
  const secret = name ? model.view.find(Kinds.Secret, source.namespace, name) : undefined;
  if (secret && !secret.data['ca.crt']) return { text: `${titleOf(secret)} has no ca.crt`, needs };
  const isBarred =
    fromSecret && secret && secret.metadata.annotations['cert-manager.io/allow-direct-injection'] !== 'true';
  return {
    text: isBarred ? `${titleOf(secret)} lacks the annotation cert-manager.io/allow-direct-injection` : undefined,
    needs,
  };
}

/** An injector that does nothing can have every pod green, and say why only in its log. */
function workOf(injector: Workload): Link[] {
  const { namespace } = injector.metadata;
  return [Link.working(injector), Link.sight(Kinds.Pod, namespace), Link.sight('log', namespace)];
}

/** Follows a caBundle to the controller that is asked to fill it. */
export function injectionOf(model: Model, { object }: Registration): Injection | undefined {
  for (const { name, injectsCa } of [...model.settings.config.products, ...PRODUCTS]) {
    const annotation = injectsCa?.annotations.find((key) => key in object.metadata.annotations);
    if (!injectsCa || !annotation) continue;
    const value = object.metadata.annotations[annotation] ?? '';
    const { all, readable } = model.inventory.workloads;
    // Any of several could fill it, so the one that is known to be broken says most.
    const injectors = sortBy(
      all.filter(({ metadata }) => new RegExp(injectsCa.workload).test(metadata.name)),
      (injector) => !model.isBroken(Link.working(injector)),
      keyOf,
    );
    const [workload] = injectors;
    const obstacle = obstacleIn(model, annotation, value);
    const isMissing = !workload && readable && !model.view.snapshot.namespaces;
    const but = obstacle.text ?? (isMissing ? 'no such injector runs in this cluster' : undefined);
    return {
      text: `${annotation}: ${value} asks ${name}'s injector${workload ? ` (${titleOf(workload)})` : ''} to fill it${but ? `, but ${but}` : ''}.`,
      needs: [...(obstacle.text ? [] : injectors.flatMap(workOf)), ...obstacle.needs],
      workload,
      misdirected: obstacle.isAbsent ? annotation : undefined,
    };
  }
  return undefined;
}
