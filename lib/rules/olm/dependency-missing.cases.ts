import { fires, quiet } from '@/lib/testing';
import { CONFLICT, gadget, unsatisfiable, WANTS } from '@/lib/testing/olm';

const NEEDS = 'bundle gadget.v2.0.0 requires an operator with package: gear and with version in range: >=1.2.0 <2.0.0';

export default [
  fires('olm/dependency-missing', 'a package in a range of versions', gadget(unsatisfiable(NEEDS, WANTS)), {
    object: { name: 'gadget' },
    summary: /package: gear.*<2.0.0/,
  }),
  fires(
    'olm/dependency-missing',
    'the end of a chain',
    gadget(unsatisfiable(NEEDS, WANTS, 'bundle gear.v1.2.0 requires an operator with label: oil')),
    { summary: /gear.v1.2.0 needs an operator with label: oil/ },
  ),
  quiet('olm/dependency-missing', 'a dependency that leads to a conflict', gadget(`${CONFLICT}, ${NEEDS}`), [
    'olm/api-conflict',
    'olm/subscription-blocked',
  ]),
];
