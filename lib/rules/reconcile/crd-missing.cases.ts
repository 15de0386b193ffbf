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
  fires(
    CODE,
    'a 404 with no kind, after words that name a kind whose beta is removed',
    repeats(failing('could not create pod disruption budget: the server could not find the requested resource')),
    { confidence: 'likely', object: { kind: 'Deployment' }, summary: /PodDisruptionBudget in policy\/v1beta1/ },
  ),
  fires(
    CODE,
    "a sidecar that waits for another project's kind is a note",
    (f) => {
      f.pod.spec.containers = [f.container, { name: 'snapshotter', image: 'example.com/snapshotter:1' }];
      f.pod.status.containerStatuses.push({ ...f.status, name: 'snapshotter' });
      const msg =
        'failed to list *v1.Snap: the server could not find the requested resource (get snaps.other.example.org)';
      repeats(JSON.stringify({ level: 'error', msg }), { container: 'snapshotter' })(f);
    },
    { severity: 'info' },
  ),
];
