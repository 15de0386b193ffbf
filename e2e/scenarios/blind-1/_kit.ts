import { ago, type Lab, type LabPod, type Manifest, manifest, render } from '@/e2e/lab';
import { warningEvent } from '@/e2e/lab/kubelet';
import type { Line } from '@/e2e/lab/log-formats';
import { MINUTE, toIso } from '@/lib/text/time';

export function condition(type: string, status: string, reason?: string, message?: string, age = 40 * MINUTE) {
  return { type, status, reason, message, lastTransitionTime: ago(age) };
}

/** Metadata that makes an object the child of one that exists. */
export function ownedBy({ apiVersion, kind, metadata: { name, uid } }: Manifest): Manifest {
  return { ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] };
}

export function logrus(level: string, msg: string, rest = ''): (at: number) => string {
  return (at) => `time="${toIso(at).slice(0, 19)}Z" level=${level} msg=${JSON.stringify(msg)} ${rest}`.trim();
}

/** zap's console format. */
export function plain(level: string, text: string, fields?: object, trace = ''): (at: number) => string {
  const pairs = Object.entries(fields ?? {}).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  return (at) => `${toIso(at).slice(0, 19)}Z\t${level}\t${text}${fields ? `\t{${pairs.join(', ')}}` : ''}${trace}`;
}

/** Rook's format. */
export function capnslog(level: string, text: string): (at: number) => string {
  return (at) => `${toIso(at).replace('T', ' ').replace('Z', '000')} ${level} | ${text}`;
}

export function leaderLine(msg: string, fields: object = {}): (at: number) => string {
  return (at) => JSON.stringify({ level: 'info', ts: at / 1000, logger: 'leader', msg, ...fields });
}

/** The log of a run that has just ended. */
export function lastRun(...lines: Line[]): string[] {
  return lines.map((line) => render(line, Date.now() - 22_000));
}

export function say(pod: LabPod, line: Line, age = 0): void {
  pod.log(render(line, Date.now() - age), { ago: age });
}

/** Logs in one pod only, over the past ten minutes and from now on. */
export function keepSaying(lab: Lab, pod: LabPod, ...lines: Line[]): void {
  for (let age = 10 * MINUTE; age >= 0; age -= 16_000) for (const line of lines) say(pod, line, age);
  lab.every(8000, async () => {
    for (const line of lines) say(pod, line);
  });
}

export function note(lab: Lab, about: Manifest, reason: string, message: string, count = 1): Promise<Manifest> {
  return lab.apply({ ...warningEvent(about, reason, message, { count }), type: 'Normal' });
}

/** The lock of operator-sdk's leader-for-life. */
export function lockForLife(lab: Lab, name: string, { object: { metadata } }: LabPod): Promise<Manifest> {
  const ownerReferences = [{ apiVersion: 'v1', kind: 'Pod', name: metadata.name, uid: metadata.uid }];
  return lab.apply(manifest('v1/ConfigMap', metadata.namespace, name, { metadata: { ownerReferences } }));
}

export const TRACE = `
sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller).processNextWorkItem
\t/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.12.3/pkg/internal/controller/controller.go:273
sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller).Start.func2.2
\t/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.12.3/pkg/internal/controller/controller.go:234`;
