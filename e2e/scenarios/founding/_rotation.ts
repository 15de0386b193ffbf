import { AggregatedApi, crashLoop, Election, grant, klog, type Lab, render, until, Workload } from '@/e2e/lab';
import { NODE } from '@/e2e/lab/kubelet';
import type { Answer } from '@/e2e/lab/scenario';

interface Cast {
  server: { name: string; namespace: string; image: string };
  groupVersion: string;
  victim: { name: string; namespace: string; image: string };
}

/** An aggregated API that `rotate` breaks, and a DaemonSet with a ConfigMap lock that crashes while it is down. */
export async function stageRotation(
  lab: Lab,
  cast: Cast,
  code: string,
  rotate: (api: AggregatedApi) => Promise<unknown>,
) {
  const server = new Workload(lab, { ...cast.server, container: { name: cast.server.name } });
  const api = await new AggregatedApi(server, cast.groupVersion).deploy();
  const victim = new Workload(lab, {
    ...cast.victim,
    kind: 'DaemonSet',
    container: { name: 'controller-manager' },
    podSpec: { nodeSelector: { 'kubernetes.io/hostname': NODE.name } },
  });
  const lock = new Election(victim, { kind: 'ConfigMap', bareIdentity: true });
  await victim.deploy();
  await grant(
    victim,
    [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'create', 'update'] }],
    victim.namespace,
  );
  await lock.begin();

  await rotate(api);
  await until(`${cast.groupVersion} to fail`, async () => !(await api.answers()));
  const error = `unable to retrieve the complete list of server APIs: ${cast.groupVersion}: the server is currently unable to handle the request`;
  const lastError = `error running controllers: failed to get api versions from server: ${error}`;
  const crashing = crashLoop([render(klog('F', lastError, 'controller_manager.go:237'))], 255);
  await victim.setState(async (pod) =>
    pod.state.restarts && (await api.answers()) ? { restarts: 8 } : pod.state.restarts === 8 ? pod.state : crashing,
  );

  return {
    roots: [
      {
        code,
        object: server.ref,
        severity: 'critical',
        says: [/from before the last (certificate )?rotation/],
        fix: [`rollout restart deployment/${server.name}`],
        symptoms: ['apiservice/unavailable', 'workload/crash-loop'],
      },
    ],
    repair: 'suggested',
  } satisfies Answer;
}
