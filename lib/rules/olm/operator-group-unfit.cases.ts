import { fires, quiet } from '@/lib/testing';
import { csvIs } from '@/lib/testing/olm';

const UNSUPPORTED = { phase: 'Failed', reason: 'UnsupportedOperatorGroup' };

export default [
  fires(
    'olm/operator-group-unfit',
    'several targets',
    csvIs(UNSUPPORTED, (_, olm) => Object.assign(olm.group.spec, { targetNamespaces: ['a', 'b'] })),
    { summary: /MultiNamespace.*offers AllNamespaces/ },
  ),
  fires(
    'olm/operator-group-unfit',
    'a selector that matches nothing',
    csvIs({ phase: 'Failed', reason: 'NoTargetNamespaces' }, (_, olm) =>
      Object.assign(olm.group.spec, { selector: { matchLabels: { team: 'x' } } }),
    ),
    { summary: /matches no namespace/ },
  ),
  quiet('olm/operator-group-unfit', 'it has been made to fit since', csvIs(UNSUPPORTED), ['olm/csv-not-ready']),

  fires(
    'olm/operator-group-unfit',
    'widening it to all namespaces carries a warning',
    csvIs(UNSUPPORTED, (_, olm) => Object.assign(olm.group.spec, { targetNamespaces: ['widgets'] })),
    { fix: /permissions in every namespace.*"targetNamespaces":null/s },
  ),
];
