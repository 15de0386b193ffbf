import { fires, quiet } from '@/lib/testing';
import { withOlm } from '@/lib/testing/olm';
import { CRASH_LOOP, LIVENESS_FAILED, OOM_KILLED } from '@/lib/testing/pods';

const MANAGER = { limits: { cpu: '2', memory: '4Gi' }, requests: { cpu: '500m', memory: '1Gi' } };
const SIDECAR = {
  name: 'proxy',
  image: 'example.com/proxy:1',
  resources: { limits: { memory: '128Mi' }, requests: { memory: '64Mi' } },
};

const killedUnderOlm = (name, sidecar) =>
  withOlm((f, { csv }) => {
    f.deployment.metadata.labels['olm.owner'] = csv.metadata.name;
    f.container.resources = MANAGER;
    if (sidecar) f.pod.spec.containers.push(sidecar);
    csv.spec.install.spec.deployments[0].spec = f.deployment.spec;
    f.crashLoop(OOM_KILLED);
    f.status.name = name;
  });

const killedAddOn = (metadata) => (f) => {
  Object.assign(f.deployment.metadata, metadata);
  f.crashLoop(OOM_KILLED);
};

export default [
  fires(
    'workload/oom-killed',
    'at its own limit, whatever its probes say',
    (f) => {
      f.crashLoop({ reason: 'OOMKilled', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', LIVENESS_FAILED);
    },
    { summary: /own 128Mi memory limit/, fix: /--limits=memory=512Mi/ },
  ),
  fires(
    'workload/oom-killed',
    'with no limit',
    (f) => {
      f.container.resources = {};
      f.crashLoop({ reason: 'OOMKilled', exitCode: 137 });
    },
    { summary: /on its node/, fix: /--requests=memory/ },
  ),
  quiet(
    'workload/oom-killed',
    'exit code 137 alone',
    (f) => f.crashLoop({ reason: 'Error', exitCode: 137 }),
    CRASH_LOOP,
  ),

  fires(
    'workload/oom-killed',
    'under OLM, the Subscription gets all that the container has',
    killedUnderOlm('manager'),
    {
      fix: /^(?!.*set resources).*patch subscription\S*\/widget .*"resources":\{"limits":\{"cpu":"2","memory":"8192Mi"\},"requests":\{"cpu":"500m","memory":"1Gi"\}\}/s,
    },
  ),
  fires(
    'workload/oom-killed',
    "under OLM, a sidecar's limit leaves the manager alone",
    killedUnderOlm('proxy', SIDECAR),
    {
      fix: /^(?!.*(patch subscription|containers\/0)).*patch clusterserviceversion\S*\/widget.v1.0.0 .*containers\/1\/resources","value":\{"limits":\{"memory":"512Mi"\},"requests":\{"memory":"64Mi"\}\}/s,
    },
  ),
  fires(
    'workload/oom-killed',
    'under OLM, containers with the same resources are raised together',
    killedUnderOlm('proxy', { ...SIDECAR, resources: MANAGER }),
    { fix: /patch subscription\S*\/widget .*"memory":"8192Mi"/ },
  ),
  fires(
    'workload/oom-killed',
    'an add-on of AKS',
    killedAddOn({ labels: { 'kubernetes.azure.com/managedby': 'aks' } }),
    { fix: /^(?!.*set resources).*add-on of AKS.*add-on's setting/s },
  ),
  fires(
    'workload/oom-killed',
    'an add-on that AKS installs with Helm',
    killedAddOn({ annotations: { 'meta.helm.sh/release-name': 'aks-managed-keda' } }),
    { fix: /^(?!.*(set resources|Helm)).*add-on of AKS/s },
  ),
  fires(
    'workload/oom-killed',
    'an add-on of GKE',
    killedAddOn({
      labels: { 'addonmanager.kubernetes.io/mode': 'Reconcile' },
      annotations: { 'components.gke.io/component-name': 'widgets' },
    }),
    { fix: /^(?!.*set resources).*add-on of GKE.*add-on's setting/s },
  ),
  fires(
    'workload/oom-killed',
    'an add-on of EKS',
    killedAddOn({ managedFields: [{ manager: 'eks', operation: 'Apply' }] }),
    { fix: /EKS add-on.*configuration values/ },
  ),
  fires(
    'workload/oom-killed',
    'an add-on that is only created, and keeps edits',
    killedAddOn({ labels: { 'addonmanager.kubernetes.io/mode': 'EnsureExists' } }),
    { fix: /^(?!.*add-on).*set resources/s },
  ),

  fires(
    'workload/oom-killed',
    'under OLM, another Deployment of the CSV keeps its resources',
    (f) => {
      killedUnderOlm('manager')(f);
      f.container.resources = SIDECAR.resources;
      const { deployment, container } = f.operator('gadget', 'widgets');
      deployment.metadata.labels['olm.owner'] = 'widget.v1.0.0';
      container.resources = MANAGER;
    },
    { fix: /^(?!.*patch subscription).*patch clusterserviceversion.*deployments\/0\/.*"memory":"512Mi"/s },
  ),
  fires(
    'workload/oom-killed',
    'a limit that the API server wrote in thousandths',
    (f) => {
      f.container.resources.limits.memory = '1288490188800m';
      f.crashLoop(OOM_KILLED);
    },
    { fix: /--limits=memory=2458Mi/ },
  ),
  fires(
    'workload/oom-killed',
    'an injected container is not in the pod template',
    (f) => {
      f.pod.spec.containers = [f.container, SIDECAR];
      f.crashLoop(OOM_KILLED);
      f.status.name = SIDECAR.name;
    },
    { fix: /^(?!.*set resources).*whatever injects it/s },
  ),
];
