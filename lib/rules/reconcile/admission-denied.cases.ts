import { fires, quiet } from '@/lib/testing';
import { reports } from '@/lib/testing/resources';

const CODE = 'reconcile/admission-denied';
const deniedBy = (webhook) => reports(`admission webhook "${webhook}" denied the request: images need a digest`);

export default [
  fires(
    CODE,
    'a ValidatingAdmissionPolicy',
    (f) => {
      f.add('admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy', undefined, 'digests', { spec: {} });
      reports(
        `statefulsets.apps "first-db" is forbidden: ValidatingAdmissionPolicy 'digests' with binding 'all' denied request: images need a digest`,
      )(f);
    },
    {
      confidence: 'confirmed',
      object: { kind: 'ValidatingAdmissionPolicy', name: 'digests' },
      summary: /images need a digest/,
    },
  ),
  fires(
    CODE,
    'a LimitRange',
    (f) => {
      f.add('v1/LimitRange', 'widgets', 'small', { spec: {} });
      reports('pods "first-0" is forbidden: maximum memory usage per Container is 1Gi, but limit is 4Gi')(f);
    },
    { object: { kind: 'LimitRange', name: 'small' }, summary: /is 1Gi, but limit is 4Gi/ },
  ),
  quiet(CODE, "the operator's own webhook", deniedBy('validate.widget.example.com'), ['reconcile/resource-failing']),
  quiet(CODE, 'a webhook that is not registered here', deniedBy('policy.example.com'), ['reconcile/resource-failing']),
];
