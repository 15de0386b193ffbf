import { readFileSync } from 'node:fs';
import path from 'node:path';
import pLimit from 'p-limit';
import type { Lab } from '@/e2e/lab';
import type { Capture } from './layouts';

/** What kubectl prints, through a file, since it can be larger than a pipe's buffer. */
export async function kubectlOutput(lab: Lab, words: string): Promise<string> {
  const file = path.join(lab.plane.workspace.folder, `output-${crypto.randomUUID()}`);
  await lab.shell(`kubectl ${words} > ${file}`);
  return readFileSync(file, 'utf8');
}

/** Every object and log in the lab. */
export async function capture(lab: Lab): Promise<Capture> {
  const at = new Date();
  // An aggregated API that is down makes kubectl fail after it has printed the rest.
  const resources = (await lab.shell('kubectl api-resources --verbs=list,watch -o name || true'))
    .split('\n')
    .filter((name) => name && name !== 'events.events.k8s.io');
  const { items: objects } = JSON.parse(await kubectlOutput(lab, `get ${resources.join(',')} -A -o json`));
  const runs = objects
    .filter(({ kind }) => kind === 'Pod')
    .flatMap(({ metadata: { namespace, name: pod }, status }) =>
      [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])].flatMap(({ name, lastState }) =>
        [false, ...(lastState?.terminated ? [true] : [])].map((previous) => ({
          namespace,
          pod,
          container: name,
          previous,
        })),
      ),
    );
  const logs = await pLimit(4).map(runs, async (run) => {
    const words = `logs -n ${run.namespace} ${run.pod} -c ${run.container} --timestamps --previous=${run.previous}`;
    // A container that has never started has no log.
    return { ...run, text: await kubectlOutput(lab, words).catch(() => '') };
  });
  return { at, objects, logs };
}
