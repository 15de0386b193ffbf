import { fires, quiet } from '../testing';

const waiting = (reason, message) => (f) => {
  f.pod.status.phase = 'Pending';
  f.down({ state: { waiting: { reason, message } } });
};

const crashesWith =
  (...lines) =>
  (f) => {
    f.crashLoop();
    for (const [index, line] of lines.entries()) f.log(line, { previous: true, ago: `${90 - index}s` });
  };

const restarted = (f, restartCount, ago, terminated = {}) =>
  Object.assign(f.status, {
    restartCount,
    state: { running: { startedAt: f.ago(ago) } },
    lastState: { terminated: { exitCode: 1, startedAt: f.ago(`${ago}20s`), finishedAt: f.ago(ago), ...terminated } },
  });

const refused = (message) => (f) => {
  f.down();
  f.remove(f.pod);
  f.deployment.status.conditions = [
    { type: 'ReplicaFailure', status: 'True', message, lastTransitionTime: f.ago('10m') },
  ];
};

const onNode = (status) => (f) => {
  f.down();
  const ready = {
    type: 'Ready',
    status,
    message: 'Kubelet stopped posting node status.',
    lastTransitionTime: f.ago('9m'),
  };
  f.add('v1/Node', undefined, 'node-1', { status: { conditions: [ready] } });
};

const unscheduled = (since) => (f) => {
  f.down();
  delete f.pod.spec.nodeName;
  const message = '0/3 nodes are available: 3 Insufficient cpu. preemption: not helpful.';
  f.pod.status = {
    phase: 'Pending',
    conditions: [{ type: 'PodScheduled', status: 'False', message, lastTransitionTime: f.ago(since) }],
  };
  f.pod.metadata.creationTimestamp = f.ago(since);
  f.remove(f.webhooks);
};

const long = (f) => ({ firstTimestamp: f.ago('51m'), lastTimestamp: f.ago('49m') });

/** A loop under kubebuilder's default probe, which gives up after 55 to 75 seconds. */
const loopsAfter =
  (seconds, { exitCode = 0, podAge = '5h', probe = 'livenessProbe' } = {}) =>
  (f) => {
    f.crashLoop({ reason: 'Error', exitCode, startedAt: f.ago(`${60 + seconds}s`) });
    f.pod.status.startTime = f.pod.metadata.creationTimestamp = f.ago(podAge);
    f.pod.spec.containers[0][probe] = { initialDelaySeconds: 15, periodSeconds: 20, failureThreshold: 3 };
  };

const failedMount = (message) => (f) => {
  waiting('ContainerCreating')(f);
  f.warn(f.pod, 'FailedMount', `MountVolume.SetUp failed for volume "config" : ${message}`);
};

const LIVENESS = 'Liveness probe failed: HTTP probe failed with statuscode: 500';
const QUOTA = 'pods "x" is forbidden: exceeded quota: budget, requested: pods=1, used: pods=4, limited: pods=4';
const SECURITY = 'pods "x" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true';

export default [
  fires(
    'workload/liveness-killed',
    'while it waits for a cache that it may not fill',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: connection refused');
      const refusal =
        'pods is forbidden: User "system:serviceaccount:widgets:widget-operator" cannot list resource "pods" in API group "" at the cluster scope';
      f.log(`E0101 10:00:00.000000       1 reflector.go:1] Failed to watch *v1.Pod: ${refusal}`, {
        previous: true,
        times: 3,
      });
    },
    { causedBy: ['reconcile/forbidden'] },
  ),
  fires(
    'workload/crash-loop',
    'a Go panic, with its trace',
    crashesWith(
      'panic: runtime error: invalid memory address or nil pointer dereference',
      'goroutine 1 [running]:',
      'main.main()',
      '\t/src/main.go:12 +0x1d',
    ),
    {
      severity: 'critical',
      summary: /because of a bug in the operator: panic: runtime error/,
      causedBy: [],
    },
  ),
  fires(
    'workload/crash-loop',
    'a flag that the image does not know',
    crashesWith('flag provided but not defined: -metrics-addr', 'Usage of /manager:', '  -leader-elect'),
    {
      summary: /flag that this version does not have.*-metrics-addr/,
    },
  ),
  fires(
    'workload/crash-loop',
    'a Python traceback',
    crashesWith('Traceback (most recent call last):', '  File "op.py", line 3, in <module>', "KeyError: 'REGION'"),
    { summary: /KeyError: 'REGION'/ },
  ),
  fires(
    'workload/crash-loop',
    'last words that give no reason',
    crashesWith(
      'level=error msg="open store" error="mkdir /data: read-only file system"',
      'level=fatal msg="cannot go on"',
    ),
    {
      summary: /read-only file system/,
      fix: /writable volume/,
    },
  ),
  fires(
    'workload/crash-loop',
    'an init container',
    (f) => {
      f.crashLoop();
      f.pod.status.initContainerStatuses = [{ ...f.status, name: 'migrate' }];
      Object.assign(f.status, { restartCount: 0, lastState: {}, state: { waiting: { reason: 'PodInitializing' } } });
    },
    { summary: /Container migrate/ },
  ),
  fires('workload/crash-loop', 'caught while it passes through Ready, even with no grace', (f) => {
    f.graceMs = 0;
    restarted(f, 9, '5s');
  }),
  quiet('workload/crash-loop', 'it crashed at first, and has run since', (f) => restarted(f, 4, '20m')),

  fires('workload/restarted', 'one restart within the hour', (f) => restarted(f, 1, '20m'), { severity: 'info' }),
  fires(
    'workload/restarted',
    'after a restart of its node',
    (f) => restarted(f, 1, '20m', { reason: 'Unknown', exitCode: 255 }),
    { summary: /node was restarted/ },
  ),
  quiet('workload/restarted', 'restarts of long ago', (f) => restarted(f, 30, '3h')),

  fires(
    'workload/oom-killed',
    'at its own limit, whatever its probes say',
    (f) => {
      f.crashLoop({ reason: 'OOMKilled', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', LIVENESS);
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
  quiet('workload/oom-killed', 'exit code 137 alone', (f) => f.crashLoop({ reason: 'Error', exitCode: 137 })),

  fires(
    'workload/liveness-killed',
    'stopped cleanly after failed probes',
    (f) => {
      f.crashLoop({ reason: 'Completed', exitCode: 0 });
      f.warn(f.pod, 'Unhealthy', LIVENESS);
    },
    { summary: /liveness probe fails.*statuscode: 500/ },
  ),
  fires(
    'workload/liveness-killed',
    'between two kills',
    (f) => {
      restarted(f, 6, '4m', { exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', LIVENESS);
    },
    { severity: 'warning' },
  ),
  fires(
    'workload/liveness-killed',
    'the probe asks another port than its flag names',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.container.args.push('--health-probe-bind-address=:8081');
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: Get "http://192.0.2.7:9440/healthz": connection refused');
    },
    { fix: /asks port 9440.*"port":8081/s },
  ),
  fires(
    'workload/liveness-killed',
    'the probe asks the right port, too early',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.container.args.push('--health-probe-bind-address=:8081');
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: Get "http://192.0.2.7:8081/healthz": connection refused');
    },
    { fix: /"initialDelaySeconds":60/ },
  ),
  fires(
    'workload/liveness-killed',
    'the probe asks a path that is not served',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', 'Liveness probe failed: HTTP probe failed with statuscode: 404');
    },
    { fix: /^(?!.*initialDelay).*Correct the path/s },
  ),
  fires(
    'workload/liveness-killed',
    'only its first kills are on record',
    (f) => {
      f.crashLoop({ reason: 'Error', exitCode: 137 });
      f.warn(f.pod, 'Unhealthy', LIVENESS, long(f));
    },
    { confidence: 'likely', summary: /statuscode: 500/ },
  ),
  fires(
    'workload/liveness-killed',
    'its events have expired, and each run lasts as long as the probe',
    loopsAfter(60),
    { confidence: 'likely', summary: /liveness probe fails \(7 restarts\)\.$/ },
  ),
  fires(
    'workload/liveness-killed',
    'it sits out the grace period after a startup probe',
    loopsAfter(90, { exitCode: 137, probe: 'startupProbe' }),
    { summary: /startup probe/, fix: /startupProbe/ },
  ),
  quiet('workload/liveness-killed', 'a run of the right length that ends on an error of its own', (f) => {
    loopsAfter(60)(f);
    f.log('{"level":"error","msg":"giving up","error":"the licence has expired"}', { previous: true });
  }),
  quiet('workload/liveness-killed', 'a run too short for the probe', loopsAfter(20)),
  quiet('workload/liveness-killed', 'a run too long for the probe', loopsAfter(300)),
  quiet(
    'workload/liveness-killed',
    'a run of the right length, whose events would still be there',
    loopsAfter(60, { podAge: '30m' }),
  ),
  quiet('workload/liveness-killed', 'a probe that failed long before its one restart', (f) => {
    restarted(f, 1, '4m', { exitCode: 137 });
    f.warn(f.pod, 'Unhealthy', LIVENESS, long(f));
  }),
  quiet('workload/liveness-killed', 'it ended by itself, and the probe failed after', (f) => {
    f.crashLoop();
    f.warn(f.pod, 'Unhealthy', LIVENESS);
  }),

  fires('workload/image-pull', 'a tag that does not exist', waiting('ErrImagePull', 'manifest unknown'), {
    summary: /no such image or tag/,
  }),
  fires(
    'workload/image-pull',
    'refused credentials, told by the event',
    (f) => {
      waiting('ImagePullBackOff', 'Back-off pulling image')(f);
      f.warn(f.pod, 'Failed', 'Failed to pull image "x": 401 Unauthorized');
    },
    { fix: /imagePullSecrets/ },
  ),
  fires(
    'workload/image-pull',
    'the reason was last recorded long ago',
    (f) => {
      waiting('ImagePullBackOff', 'Back-off pulling image')(f);
      f.warn(f.pod, 'Failed', 'Failed to pull image "x": 401 Unauthorized', long(f));
      f.warn(f.pod, 'Failed', 'Error: ImagePullBackOff');
    },
    { summary: /refuses the credentials/ },
  ),
  fires(
    'workload/missing-config',
    'the failed mount was last recorded long ago',
    (f) => {
      waiting('ContainerCreating')(f);
      f.warn(
        f.pod,
        'FailedMount',
        'MountVolume.SetUp failed for volume "config" : configmap "settings" not found',
        long(f),
      );
    },
    { object: { kind: 'ConfigMap', name: 'settings' } },
  ),
  quiet('workload/missing-config', 'an old failed mount, where the pod now waits for its network', (f) => {
    waiting('ContainerCreating')(f);
    f.warn(
      f.pod,
      'FailedMount',
      'MountVolume.SetUp failed for volume "config" : configmap "settings" not found',
      long(f),
    );
    f.warn(f.pod, 'FailedCreatePodSandBox', 'failed to assign an IP address to container');
  }),
  quiet('workload/image-pull', 'an old event on a pod that runs', (f) =>
    f.warn(f.pod, 'Failed', 'Failed to pull image "x": i/o timeout'),
  ),

  fires(
    'workload/missing-config',
    'a key',
    waiting('CreateContainerConfigError', "couldn't find key region in ConfigMap widgets/settings"),
    {
      object: { kind: 'ConfigMap', name: 'settings' },
      summary: /has no key region/,
    },
  ),
  fires('workload/missing-config', 'a mounted Secret', failedMount('secret "licence" not found'), {
    object: { kind: 'Secret', name: 'licence' },
  }),
  quiet('workload/missing-config', 'it has been created since the event', (f) => {
    failedMount('secret "licence" not found')(f);
    f.add('v1/Secret', 'widgets', 'licence');
  }),

  fires(
    'workload/cannot-start',
    'a root image under runAsNonRoot',
    waiting('CreateContainerConfigError', 'container has runAsNonRoot and image will run as root'),
    { summary: /runAsNonRoot/, fix: /Set runAsUser/ },
  ),
  ...[
    ['container has runAsNonRoot and image has non-numeric user (nobody)', /that user's number/],
    ['container init was OOM-killed (memory limit too low?)', /Raise the limit/],
    ['cannot load seccomp profile "audit.json"', /RuntimeDefault/],
    ['plugin type="aws-cni" failed (add): failed to assign an IP address to container', /add addresses/],
    ['failed to setup network for sandbox "9f": plugin type="calico" failed', /network plugin's pod/],
    ['Multi-Attach error for volume "pvc-1"', /Recreate/],
    ['references non-existent secret key: ca.crt', /Add the key/],
    ['hostPath type check failed: /run/x.sock is not a socket file', /Correct the hostPath/],
    ['driver name csi.example.com not found in the list of registered CSI drivers', /node plugin/],
    ['exec: "/manager": executable file not found in $PATH', /Correct the command/],
  ].map(([message, fix]) => fires('workload/cannot-start', message, waiting('CreateContainerError', message), { fix })),
  quiet('workload/cannot-start', 'a mount that failed once, before it ran', (f) =>
    f.warn(f.pod, 'FailedMount', 'timed out'),
  ),

  fires('workload/unschedulable', 'no node has room', unscheduled('10m'), {
    summary: /Insufficient cpu\.$/,
    fix: /Add capacity/,
  }),
  quiet('workload/unschedulable', 'within the grace', unscheduled('20s')),

  fires('workload/node-not-ready', 'its kubelet is silent', onNode('Unknown'), {
    object: { kind: 'Node' },
    severity: 'critical',
    causedBy: [],
  }),
  quiet('workload/node-not-ready', 'an unready pod on a ready node', onNode('True')),

  fires(
    'workload/not-ready',
    'a failing readiness probe',
    (f) => {
      f.down();
      f.warn(f.pod, 'Unhealthy', 'Readiness probe failed: connection refused');
    },
    { summary: /Readiness probe failed/ },
  ),
  fires(
    'workload/not-ready',
    'pods that cannot be read',
    (f) => {
      f.down();
      f.unread.Pod = 'forbidden';
    },
    { confidence: 'likely' },
  ),
  quiet('workload/not-ready', 'a standby beside the leader', (f) => {
    const standby = structuredClone(f.pod);
    standby.metadata.name = 'widget-operator-6d5f7b9c4-b2c4d';
    standby.status.conditions[0].status = 'False';
    standby.status.containerStatuses[0].ready = false;
    f.objects.push(standby);
    f.log('attempting to acquire leader lease widgets/widget-operator-lock...', { pod: standby });
  }),

  fires('workload/pods-refused', 'by Pod Security', refused(SECURITY), {
    summary: /violates PodSecurity/,
    fix: /securityContext/,
  }),
  fires(
    'workload/pods-refused',
    'for a missing account',
    refused('pods "x" is forbidden: error looking up service account widgets/a: serviceaccount "a" not found'),
    {
      object: { kind: 'ServiceAccount', name: 'a' },
    },
  ),
  quiet('workload/pods-refused', 'an event from before its pod was made', (f) =>
    f.warn(f.deployment, 'FailedCreate', SECURITY),
  ),

  fires('workload/quota-exceeded', 'no room for one more pod', refused(QUOTA), {
    object: { kind: 'ResourceQuota', name: 'budget' },
    causedBy: [],
  }),
  quiet('workload/quota-exceeded', 'another refusal', refused(SECURITY)),

  fires(
    'workload/scaled-to-zero',
    'with nothing that depends on it',
    (f) => {
      f.deployment.spec.replicas = 0;
      f.down();
      f.remove(f.pod, f.webhooks);
    },
    { severity: 'info' },
  ),
  quiet('workload/scaled-to-zero', 'replicas left unset', (f) => delete f.deployment.spec.replicas),
];
