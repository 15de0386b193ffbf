import { fires, quiet } from '@/lib/testing';
import { disconnect, gadget, NO_PACKAGE, withOlm } from '@/lib/testing/olm';

export default [
  fires('olm/subscription-blocked', "by a neighbour's mistake", gadget(NO_PACKAGE), {
    severity: 'warning',
    object: { name: 'widget' },
    causedBy: ['olm/package-not-found'],
  }),
  fires('olm/subscription-blocked', 'by its catalog, with no condition to say so', withOlm(disconnect), {
    causedBy: ['olm/catalog-unreachable'],
  }),
  quiet(
    'olm/subscription-blocked',
    'a dead catalog in another namespace',
    withOlm((_, olm) => olm.addCatalog('shop', 'extra', 'TRANSIENT_FAILURE')),
    ['olm/catalog-unreachable'],
  ),
];
