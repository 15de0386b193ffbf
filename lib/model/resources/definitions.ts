import { type ServedKind, servedKindsProbe } from '@/lib/probes/served-kinds';
import { isBuiltInGroup, Kinds, pluralOf } from '@/lib/snapshot/kinds';
import type { CustomResource } from '@/lib/snapshot/schemas/custom';
import type { Crd } from '@/lib/snapshot/schemas/extensions';
import { foundValue, isRefused } from '@/lib/snapshot/snapshot';
import { uniqueBy } from '@/lib/text/collections';
import { type Model, once } from '../model';

function asCrd({ group, version, kind, plural, shortNames, namespaced, hasStatus }: ServedKind): Crd {
  return Kinds.Crd.schema.parse({
    kind: Kinds.Crd.kind,
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: { kind, plural, shortNames },
      versions: [{ name: version, subresources: hasStatus ? { status: {} } : undefined }],
    },
  });
}

/** A dump may hold resources without their CRD. */
function kindsHeld({ view }: Model): ServedKind[] {
  return view.snapshot.collections.flatMap(({ kind: id, items: [first] }) => {
    const [kind = '', ...rest] = id.split('.');
    if (!first || rest.length === 0) return [];
    const version = (first as CustomResource).apiVersion?.split('/')[1] ?? 'v1';
    const namespaced = first.metadata.namespace !== undefined;
    return {
      group: rest.join('.'),
      version,
      kind,
      plural: pluralOf(kind),
      shortNames: [],
      namespaced,
      hasStatus: false,
    };
  });
}

/** Every custom kind: from its CRD, or else from discovery, or else from its resources. */
export const definitionsOf = once((model): Crd[] => {
  const { items, unread } = model.view.list(Kinds.Crd);
  const served = (isRefused(unread) && foundValue(model.view.probe(servedKindsProbe({})))) || [];
  const others = uniqueBy([...served, ...kindsHeld(model)], ({ kind, group }) => `${kind}.${group}`);
  return uniqueBy(
    [...items, ...others.filter(({ group }) => !isBuiltInGroup(group)).map(asCrd)],
    ({ spec }) => `${spec.names.kind}.${spec.group}`,
  );
});

/** The kinds that kubectl would take this for: a kind, plural or short name, then perhaps a version and a group. */
export function definitionsNamed(model: Model, text: string): Crd[] {
  const [name = '', ...rest] = text.toLowerCase().split('.');
  const suffix = rest.join('.');
  const named = definitionsOf(model).filter(({ spec: { names } }) =>
    [names.kind.toLowerCase(), names.plural, ...names.shortNames].includes(name),
  );
  const exact = named.filter(({ spec: { group, versions } }) =>
    [group, ...versions.map((version) => `${version.name}.${group}`)].includes(suffix),
  );
  return exact.length > 0 ? exact : named.filter(({ spec }) => spec.group.startsWith(suffix));
}
