import type { Manifest } from '@/e2e/lab';
import type { Backend } from '@/e2e/lab/backend';

/** Deploys a server that has these volumes in place of the lab's TLS Secret. Each is mounted at its `mountPath`. */
export async function deployWithVolumes(backend: Backend, volumes: Manifest[] = []): Promise<void> {
  const { lab, podSpec, onStart } = backend.workload;
  podSpec.volumes = volumes.map(({ mountPath: _, ...volume }) => volume);
  podSpec.containers[0].volumeMounts = volumes.map(({ name, mountPath }) => ({ name, mountPath }));
  onStart.splice(-1, 1, (pod) => backend.serve(backend.stored, [pod]));
  await backend.deploy();
  await lab.api.delete(backend.secret);
}
