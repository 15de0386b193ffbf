import { settingsOf } from '@/lib/discovery/settings';
import type { Model } from '@/lib/model/model';
import { isWorkload } from '@/lib/model/pods/owners';
import type { ProbeKill } from '@/lib/model/pods/probe-kills';
import { containersOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Pod } from '@/lib/snapshot/schemas/workloads';
import { foundValue } from '@/lib/snapshot/snapshot';
import type { Fix } from './fix';

const PATIENCE = { initialDelaySeconds: 60, timeoutSeconds: 10, failureThreshold: 6 };

/** Where controller-runtime serves its health checks, by its flag or else by what it logs at its start. */
function healthPortOf(model: Model, owner: KubeObject, pod: Pod, container: string): number | undefined {
  const settings = isWorkload(owner) ? settingsOf(owner) : [];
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
  owner: KubeObject,
  pod: Pod,
  container: string,
  { probe, failure = '' }: ProbeKill,
): Fix {
  const change = (summary: string, fields?: object): Fix => {
    const patch = { spec: { template: { spec: { containers: [{ name: container, [`${probe}Probe`]: fields }] } } } };
    // A patch for an injected or an init container would add a container of that name.
    const isDeclared = isWorkload(owner) && owner.spec.template.spec.containers.some(({ name }) => name === container);
    const patches = fields && isDeclared ? [model.kubectl.mergeByName(owner, patch)] : [];
    return { summary, commands: [model.kubectl.on(pod, 'describe'), ...patches], edits: owner };
  };
  const asked = Number(/"https?:\/\/[^/"]+:(\d+)/.exec(failure)?.[1]);
  const served = asked ? healthPortOf(model, owner, pod, container) : undefined;
  if (served && served !== asked) {
    const summary = `The probe asks port ${asked}, but the process serves its health checks on ${served}. Point the probe there.`;
    return change(summary, { httpGet: { path: '/healthz', port: served, scheme: 'HTTP' } });
  }
  if (/statuscode: 40\d|HTTP response to HTTPS client|malformed HTTP response/.test(failure))
    return change(
      'The process answers, but does not take that request. Correct the path, port or scheme of the probe.',
    );
  const current = containersOf(pod).find(({ name }) => name === container)?.[`${probe}Probe`];
  // No field may come out shorter than it is.
  const patience = Object.entries(PATIENCE).map(([field, least]) => [
    field,
    Math.max(least, 2 * (current?.[field as keyof typeof PATIENCE] ?? 0)),
  ]);
  return change(
    'Check that the probe names the port and path that the process serves. If it is only slow to start or to answer, give it more time.',
    Object.fromEntries(patience),
  );
}
