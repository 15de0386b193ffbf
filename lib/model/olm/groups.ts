import type { Operator } from '@/lib/discovery/inventory';
import { Kinds } from '@/lib/snapshot/kinds';
import { keyOf, namespaceOf, type Ref, refOf } from '@/lib/snapshot/objects';
import type { Csv, OperatorGroup } from '@/lib/snapshot/schemas/olm';
import { isEmptySelector } from '@/lib/snapshot/selectors';
import { groupBy, sortBy } from '@/lib/text/collections';
import { once } from '../model';

/** The reasons with which a CSV blames its OperatorGroup. */
export const GROUP_REASON = /^(No|TooMany|Unsupported)OperatorGroups?$|^NoTargetNamespaces$/;

export const supportedModes = ({ spec }: Csv) =>
  spec.installModes.filter(({ supported }) => supported).map(({ type }) => type);

/** The install modes that a CSV must support in this group. Undefined where the group selects no namespace. */
function modesAskedBy(group: OperatorGroup): string[] | undefined {
  const { targetNamespaces, selector } = group.spec;
  const selects = targetNamespaces.length === 0 && selector && !isEmptySelector(selector);
  const targets = selects ? group.status.namespaces : targetNamespaces;
  if (targets.length === 0 || targets.includes(''))
    return selects && targets.length === 0 ? undefined : ['AllNamespaces'];
  const own = targets.includes(namespaceOf(group)) ? ['OwnNamespace'] : [];
  return targets.length > 1 ? ['MultiNamespace', ...own] : [own[0] ?? 'SingleNamespace'];
}

/** Why OLM does not install under a namespace's OperatorGroups. `csvs` are those that blame them. */
export type GroupTrouble = { namespace: string; object: Ref; operators: Operator[]; csvs: Csv[] } & (
  | { type: 'missing'; waiting: Operator[] }
  | { type: 'doubled'; groups: OperatorGroup[] }
  | { type: 'no-service-account'; group: OperatorGroup }
  /** `lacking` is unset where the group selects no namespace. */
  | { type: 'unfit'; group: OperatorGroup; misfit: Csv; lacking?: string[] }
);

export const managedByNamespace = once(({ inventory }) =>
  groupBy(
    inventory.operators.filter(({ subscription, csvs }) => subscription || csvs?.length),
    ({ namespace }) => namespace,
  ),
);

/** From the OperatorGroups themselves: a Subscription shows no error for any of this. */
export const groupTroubleIn = once((model, namespace: string): GroupTrouble | undefined => {
  const operators = managedByNamespace(model).get(namespace) ?? [];
  const { items, unread } = model.view.list(Kinds.OperatorGroup, namespace);
  const groups = sortBy(items, ({ metadata }) => metadata.creationTimestamp ?? '', keyOf);
  const csvs = operators
    .flatMap((operator) => operator.csvs ?? [])
    .filter(({ status }) => GROUP_REASON.test(status.reason ?? ''));
  const common = { namespace, operators, csvs };
  const [group, second] = groups;
  if (second) return { ...common, type: 'doubled', object: refOf(second), groups };
  if (!group) {
    const waiting = operators.filter((operator) => operator.subscription?.metadata.uid && !operator.csvs?.length);
    const object = { kind: Kinds.Namespace.kind, name: namespace };
    return !unread && csvs.length + waiting.length > 0 ? { ...common, type: 'missing', object, waiting } : undefined;
  }
  const name = group.spec.serviceAccountName;
  if (name && model.lookUp(Kinds.ServiceAccount, namespace, name).state === 'absent')
    return {
      ...common,
      type: 'no-service-account',
      object: { kind: Kinds.ServiceAccount.kind, namespace, name },
      group,
    };
  const lackingIn = (csv: Csv) => modesAskedBy(group)?.filter((mode) => !supportedModes(csv).includes(mode));
  const misfits = csvs.filter((csv) => lackingIn(csv)?.length !== 0);
  const [misfit] = misfits;
  const affected = operators.filter((each) => each.csvs?.some((csv) => csvs.includes(csv)));
  return (
    misfit && {
      ...common,
      type: 'unfit',
      object: refOf(group),
      operators: affected,
      group,
      misfit,
      lacking: lackingIn(misfit),
    }
  );
});
