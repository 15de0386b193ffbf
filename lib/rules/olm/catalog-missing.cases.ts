import { fires, quiet } from '@/lib/testing';
import { withOlm } from '@/lib/testing/olm';

export default [
  fires(
    'olm/catalog-missing',
    'the wrong sourceNamespace',
    withOlm((_, olm) => olm.subscribe('gadget', {}, { sourceNamespace: 'marketplace' })),
    { fix: /"sourceNamespace":"olm"/ },
  ),
  fires(
    'olm/catalog-missing',
    'a catalog in a namespace that is not global',
    withOlm((_, olm) => {
      olm.addCatalog('shop', 'extra', 'READY');
      const conditions = [
        olm.condition(
          'CatalogSourcesUnhealthy',
          'UnhealthyCatalogSourceFound',
          'targeted catalogsource shop/extra missing',
        ),
      ];
      olm.subscribe('gadget', { conditions }, { source: 'extra', sourceNamespace: 'shop' });
    }),
    { summary: /neither in its namespace/ },
  ),
  quiet(
    'olm/catalog-missing',
    'catalogs cannot be read',
    withOlm((f) => Object.assign(f.unread, { CatalogSource: 'forbidden' })),
  ),
];
