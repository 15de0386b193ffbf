import { format, known } from '../cause';

/** OLM's controllers. The resolver's own grammar is in `../resolver.ts`. */
export const olm = [
  format(
    /sync (?:\{"\w+" )?"(?<namespace>[a-z\d-]+)"\}? failed: (?<detail>(?:constraints not satisfiable|error using catalog|failed to populate resolver).*)/s,
    ({ namespace = '', detail = '' }) => ({ type: 'resolution', reason: 'resolution', namespace, detail }),
  ),
  known('unlistable', /error listing resources in/, 'olm'),
  known(
    'schema-misfit',
    /error validating existing CRs against new CRD's schema(?!.*error listing resources in)/s,
    'olm',
  ),
  known('no-kind', /no longer available|not found on the cluster|api-server resource not found/, 'olm'),
  known('forbidden', /pre-authorization failed.*|is forbidden(?!: (?:exceeded|failed) quota)/s, 'olm'),
  known('invalid', /is invalid/, 'olm'),
  known('operator-group', /operator ?groups?/i, 'olm'),
  known('catalog-down', /^catalog \S+: .*/s, 'olm'),
  known(
    'upgrade-graph',
    /no channel heads|multiple channel heads|unique replacement chain|cycle exists in the chain/,
    'olm',
  ),
  known('unsafe-crd-change', /(?:CRD ?Upgrade ?Safety|validating upgrade for CRD).*/is, 'olm'),
  known('already-exists', /already exists|collision/i, 'olm'),
  known('unsupported-bundle', /unsupported bundle|has a dependency declared|do not support targeting/i, 'olm'),
  known('several-catalogs', /multiple catalogs/, 'olm'),
];
