import { fires, quiet } from '@/lib/testing';
import { withOlm } from '@/lib/testing/olm';

export default [
  fires(
    'olm/operator-group-doubled',
    'the newer one is to go',
    withOlm((f, olm) => Object.assign(olm.addGroup('a-late-one').metadata, { creationTimestamp: f.ago('1h') })),
    { object: { name: 'a-late-one' } },
  ),
  quiet(
    'olm/operator-group-doubled',
    'one in each of two namespaces',
    withOlm((_, olm) => Object.assign(olm.addGroup('other').metadata, { namespace: 'shop' })),
  ),
];
