import { fires, quiet } from '@/lib/testing';
import { failPlan, withOlm } from '@/lib/testing/olm';

const DATA_LOSS =
  'risk of data loss updating "widgets.widget.example.com": new CRD removes version v1beta1 that is listed as a stored version on the existing CRD';

export default [
  fires(
    'olm/stored-version',
    'still listed',
    withOlm((f, olm) => {
      f.crd.status = { storedVersions: ['v1beta1', 'v1'] };
      failPlan(olm, DATA_LOSS);
    }),
    { fix: /replace.*"storedVersions":\["v1"\].*delete installplan/s },
  ),
  quiet(
    'olm/stored-version',
    'taken out since',
    withOlm((_, olm) => failPlan(olm, DATA_LOSS)),
    ['olm/plan-failed', 'olm/subscription-blocked'],
  ),
];
