import { fires, quiet } from '@/lib/testing';
import { failing, repeats } from '@/lib/testing/resources';

const CODE = 'reconcile/crd-missing';
const noKind = (version) => failing(`no matches for kind "Widget" in version "widget.example.com/${version}"`);

export default [
  fires(CODE, 'a version that the CRD does not serve', repeats(noKind('v2')), {
    summary: /does not serve that version/,
    fix: /^Apply the CRDs of the version that runs \(1\.0\.0\)/,
  }),
  fires(
    CODE,
    'an API that Kubernetes has removed',
    repeats(failing('no matches for kind "PodDisruptionBudget" in version "policy/v1beta1"')),
    { fix: /Upgrade the operator/, object: { kind: 'Deployment' } },
  ),
  quiet(CODE, 'installed since', (f) => {
    f.crd.metadata.creationTimestamp = f.ago('5s');
    repeats(noKind('v1'))(f);
  }),
  quiet(CODE, 'served all along', repeats(noKind('v1')), ['reconcile/persistent-error']),
];
