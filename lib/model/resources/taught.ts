import type { StatusRule } from '@/lib/knowledge/product';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import { groupBy } from '@/lib/text/collections';
import { type Model, once } from '../model';
import { decidedBy, type Health, healthOf, type Statement, statementsOf } from './health';

/** The rules of each operator's products, by `group/Kind` of its CRDs. */
const rulesByKind = once(({ inventory }) =>
  groupBy(
    inventory.operators.flatMap(({ crds, products }) =>
      products
        .flatMap(({ statuses = [] }) => statuses)
        .flatMap((rule) =>
          crds.filter(({ spec }) => spec.names.kind === rule.kind).map(({ spec }) => ({ rule, group: spec.group })),
        ),
    ),
    ({ rule, group }) => `${group}/${rule.kind}`,
  ),
);

function isAbout({ condition, field }: StatusRule, { source, name }: Statement): boolean {
  return source === 'condition' || source === 'nested' ? name === condition : `status.${name}` === field;
}

/** A resource's health by the config file's rules for its kind, or else by the conventions. */
export function healthIn(model: Model, resource: CustomResource): Health {
  const rules = rulesByKind(model).get(`${resource.apiVersion?.split('/')[0]}/${resource.kind}`);
  if (!rules) return healthOf(resource);
  const all = statementsOf(resource);
  for (const state of ['failing', 'progressing', 'healthy'] as const) {
    const match = all.find((each) =>
      rules.some(
        ({ rule }) =>
          isAbout(rule, each) && rule[state]?.some((word) => word.toLowerCase() === each.value.toLowerCase()),
      ),
    );
    if (match)
      return state === 'healthy' ? { state: 'ok', detail: match.detail } : decidedBy(resource, state, match, all);
  }
  return healthOf(resource);
}
