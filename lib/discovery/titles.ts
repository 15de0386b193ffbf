import { groupBy, present } from '@/lib/text/collections';
import type { Operator } from './inventory';
import { domainOf, repositoryOf, wordsOf } from './names';

/** The product that an operator is, where its controller is named only for a role or for one part. */
function productNameOf({ name, namespace, workloads, products, crdGroups, fallback }: Operator): string | undefined {
  const [controller] = workloads;
  const own = wordsOf(name);
  if (!controller || (own.length > 0 && /(^|-)(operator|controller-manager)$/.test(name))) return undefined;
  // An umbrella chart's label, or a CRD that it only seems to own, would give it the name of another product.
  const marks = [namespace, ...workloads.map(repositoryOf)].join(' ');
  const isBorne = (text: string | undefined) => wordsOf(text ?? '').some((word) => marks.includes(word));
  const known = products.find(({ name, group, image }) => image || isBorne(name) || isBorne(group && domainOf(group)));
  const partOf = controller.metadata.labels['app.kubernetes.io/part-of'];
  if (known) return known.name;
  if (isBorne(partOf) && (own.length === 0 || workloads.length > 1 || name.includes(`${partOf}-`))) return partOf;
  const whole = workloads.find(({ metadata }) => name.startsWith(`${metadata.name}-`));
  if (whole) return whole.metadata.name;
  const vendor = crdGroups.map((group) => wordsOf(domainOf(group))[0]).find(isBorne);
  if (own.length === 0) return fallback?.name ?? vendor;
  return workloads.length > 1 && !own.some((word) => vendor?.includes(word)) ? vendor : undefined;
}

/** Operators that would share a title in one namespace keep their own names. */
export function productTitles(operators: Operator[]): Map<Operator, string> {
  const named = operators.flatMap((operator) =>
    [productNameOf(operator)].filter(present).map((title) => [operator, title] as const),
  );
  const alike = groupBy(named, ([{ namespace }, title]) => `${namespace}/${title}`);
  return new Map([...alike.values()].filter(({ length }) => length === 1).flat());
}
