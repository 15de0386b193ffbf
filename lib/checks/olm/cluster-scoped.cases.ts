import { fires, quiet } from '../testing';

const V1 = 'olm.operatorframework.io/v1';

/** Conditions written as `Type=Status/Reason: message`. */
const statusOf = (f, lines, ago = '30m') => ({
  conditions: lines.map((line) => {
    const [, type, status, reason, message] = /^(\w+)=(\w+)(?:\/(\w+))?(?:: (.*))?$/.exec(line);
    return { type, status, reason, message, lastTransitionTime: f.ago(ago) };
  }),
});

const extension =
  (conditions, catalog = {}) =>
  (f) =>
    f.add(`${V1}/ClusterExtension`, undefined, 'gadget', {
      spec: {
        namespace: 'widgets',
        serviceAccount: { name: 'widget-operator' },
        source: { catalog: { packageName: 'gadget', ...catalog } },
      },
      status: statusOf(f, conditions),
    });
const catalog =
  (...conditions) =>
  (f) =>
    f.add(`${V1}/ClusterCatalog`, undefined, 'main', { status: statusOf(f, conditions) });
const clusterOperator = (conditions, ago) => (f) =>
  f.add('config.openshift.io/v1/ClusterOperator', undefined, 'widget', {
    status: { ...statusOf(f, conditions, ago), relatedObjects: [{ resource: 'namespaces', name: 'widgets' }] },
  });

const NO_BUNDLES = 'Progressing=True/Retrying: no bundles found for package "gadget"';
const WELL = ['Available=True', 'Degraded=False', 'Progressing=True', 'Upgradeable=True'];

export default [
  fires(
    'olm/extension-failed',
    'its installer lacks rights',
    extension(['Installed=False/Failed', 'Progressing=True/Retrying: pre-authorization failed: create deployments']),
    { severity: 'critical', summary: /lacks rights/ },
  ),
  fires(
    'olm/extension-failed',
    'blocked, which is Progressing=False',
    extension(['Installed=True/Succeeded', 'Progressing=False/Blocked: unsupported bundle']),
  ),
  quiet(
    'olm/extension-failed',
    'Progressing=True is the resting state',
    extension(['Installed=True/Succeeded', 'Progressing=True/Succeeded']),
  ),

  fires(
    'olm/version-not-found',
    'an extension that skips a step',
    extension(
      [
        'Progressing=True/Retrying: error upgrading from currently installed version "1.0.0": no bundles found for package "gadget" matching version "1.0.2"',
      ],
      { version: '1.0.2' },
    ),
    { summary: /as an upgrade from 1.0.0/ },
  ),
  fires(
    'olm/package-not-found',
    'beneath a ClusterCatalog that serves nothing',
    (f) => {
      extension([NO_BUNDLES])(f);
      catalog('Serving=False/Unavailable', 'Progressing=True/Retrying: manifest unknown')(f);
    },
    { causedBy: ['olm/catalog-unreachable'] },
  ),

  fires(
    'olm/catalog-unreachable',
    'a ClusterCatalog that serves old content',
    catalog('Serving=True/Available', 'Progressing=True/Retrying: unauthorized'),
    { summary: /serves old content/ },
  ),
  quiet(
    'olm/catalog-unreachable',
    'a ClusterCatalog that is turned off',
    catalog('Serving=False/UserSpecifiedUnavailable'),
  ),

  fires(
    'olm/cluster-operator-unavailable',
    'beneath the crash of its Deployment',
    (f) => {
      clusterOperator(['Available=False/NoPods: no pods', 'Degraded=True'])(f);
      f.crashLoop();
    },
    { severity: 'critical', causedBy: ['workload/crash-loop'] },
  ),
  quiet('olm/cluster-operator-unavailable', 'a blip', clusterOperator(['Available=False'], '10s')),
  fires(
    'olm/cluster-operator-degraded',
    'Degraded is True',
    clusterOperator(['Available=True', 'Degraded=True/Sync: one route is down']),
    { severity: 'warning', summary: /one route is down/ },
  ),
  quiet('olm/cluster-operator-degraded', 'it only progresses', clusterOperator(WELL)),
  fires(
    'olm/not-upgradeable',
    'Upgradeable is False',
    clusterOperator(['Available=True', 'Upgradeable=False/AdminAck']),
    { severity: 'info' },
  ),
  quiet('olm/not-upgradeable', 'Upgradeable is True', clusterOperator(WELL)),
];
