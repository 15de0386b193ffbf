import { settingsOf } from '@/lib/discovery/settings';
import { WORKLOAD_KINDS } from '@/lib/snapshot/kinds';
import type { Pod, Workload } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import type { Fix } from '../finding';
import type { Model } from '../scene';
import type { PodOwner } from './site';

const PATIENCE = { initialDelaySeconds: 60, timeoutSeconds: 10, failureThreshold: 6 };

/** Where controller-runtime serves its health checks, by its flag or else by what it logs at its start. */
function healthPortOf(model: Model, { owner }: PodOwner, pod: Pod, container: string): number | undefined {
  const settings = WORKLOAD_KINDS.some(({ kind }) => kind === owner.kind) ? settingsOf(owner as Workload) : [];
  const flag = settings.find((each) => each.container.name === container && /^--health-probe-.*addr/.test(each.name));
  const logged = foundValue(model.log(pod, container, true))?.tail.find((line) =>
    /starting server.*health probe/.test(line),
  );
  const port = /:(\d+)$/.exec(flag?.value ?? '') ?? /addr\W+[\w.:[\]]*:(\d+)/.exec(logged ?? '');
  return port ? Number(port[1]) : undefined;
}

/** `failure` is the kubelet's event. More time helps only a probe that asks in the right place. */
export function probeFix(
  model: Model,
  site: PodOwner,
  pod: Pod,
  container: string,
  probe: 'liveness' | 'startup',
  failure: string,
): Fix {
  const { owner } = site;
  const change = (summary: string, fields?: object): Fix => {
    const patch = { spec: { template: { spec: { containers: [{ name: container, [`${probe}Probe`]: fields }] } } } };
    const patches = fields && owner.kind !== 'CatalogSource' ? [model.kubectl.mergeByName(owner, patch)] : [];
    return { summary, commands: [model.kubectl.on(pod, 'describe'), ...patches], edits: owner };
  };
  const asked = Number(/"https?:\/\/[^/"]+:(\d+)/.exec(failure)?.[1]);
  const served = asked ? healthPortOf(model, site, pod, container) : undefined;
  if (served && served !== asked) {
    return change(
      `The probe asks port ${asked}, but the process serves its health checks on ${served}. Point the probe there.`,
      {
        httpGet: { path: '/healthz', port: served, scheme: 'HTTP' },
      },
    );
  }
  if (/statuscode: 40\d|HTTP response to HTTPS client|malformed HTTP response/.test(failure))
    return change(
      'The process answers, but does not take that request. Correct the path, port or scheme of the probe.',
    );
  return change(
    'Check that the probe names the port and path that the process serves. If it is only slow to start or to answer, give it more time.',
    PATIENCE,
  );
}
