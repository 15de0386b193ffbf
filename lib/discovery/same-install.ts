import { namespaceOf, serviceAccountNameOf } from '@/lib/snapshot/objects';
import type { KubeObject } from '@/lib/snapshot/schemas/common';
import type { Workload } from '@/lib/snapshot/schemas/workloads';
import { overlap, repositoryOf, wordsOf } from './names';

const RELEASE_LABELS = [
  'app.kubernetes.io/instance',
  'app.kubernetes.io/part-of',
  'app.kubernetes.io/name',
  'release',
  'app',
];
/** Values that a scaffold leaves in every project. */
const SCAFFOLD_VALUES = ['controller-manager', 'deployment', 'controller', 'operator', 'manager', 'webhook'];

export function samePublisher(a: Workload, b: Workload): boolean {
  const publisherOf = (workload: Workload) => repositoryOf(workload).replace(/\/[^/]*$/, '');
  return publisherOf(a) === publisherOf(b);
}

export function sameImage(a: Workload, b: Workload): boolean {
  return repositoryOf(a) !== '' && repositoryOf(a) === repositoryOf(b);
}

function stemOf({ metadata }: Workload): string {
  return wordsOf(metadata.name).join('-');
}

/** An umbrella chart or an Argo CD application puts one label on unrelated products, so the label needs a second sign. */
export function sameRelease(a: Workload, b: Workload): boolean {
  const chartOf = ({ metadata }: Workload) => metadata.labels['helm.sh/chart'] ?? metadata.labels.chart;
  if (chartOf(a) && chartOf(b) && chartOf(a) !== chartOf(b)) return false;
  const shared = RELEASE_LABELS.some((label) => {
    const value = a.metadata.labels[label];
    return value && value === b.metadata.labels[label] && !SCAFFOLD_VALUES.includes(value);
  });
  return shared && (samePublisher(a, b) || overlap(wordsOf(a.metadata.name), wordsOf(b.metadata.name)) > 0);
}

export function releaseOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels['app.kubernetes.io/instance'] ?? metadata.annotations['meta.helm.sh/release-name'];
}

/** Whether each says which release it came with, and they differ. */
export function otherRelease(a: Workload, b: Workload): boolean {
  const releases = [a, b].map(releaseOf);
  return releases.every((release) => release && !SCAFFOLD_VALUES.includes(release)) && releases[0] !== releases[1];
}

/** One program in one role, installed twice. Shards and helpers share an account, or differ in their role. */
export function areCopies(a: Workload, b: Workload): boolean {
  if (!sameImage(a, b) || sameAccount(a, b)) return false;
  const [own, theirs] = [a, b].map(({ metadata }) => metadata.labels['app.kubernetes.io/component']);
  const [name, otherName] = [a, b].map(({ metadata }) => metadata.labels['app.kubernetes.io/name']);
  return own === theirs && name === otherName && (otherRelease(a, b) || own === 'controller');
}

export function sameAccount(a: Workload, b: Workload): boolean {
  const account = serviceAccountNameOf(a.spec.template);
  return account !== 'default' && account === serviceAccountNameOf(b.spec.template);
}

/** How many signs there are that two workloads were installed as one product. */
export function sameInstallScore(a: Workload, b: Workload): number {
  if (namespaceOf(a) !== namespaceOf(b)) return 0;
  const namedAfter = (x: Workload, y: Workload) =>
    stemOf(y) !== '' && (stemOf(x) === stemOf(y) || x.metadata.name.startsWith(`${y.metadata.name}-`));
  return [sameRelease(a, b), sameAccount(a, b), sameImage(a, b), namedAfter(a, b) || namedAfter(b, a)].filter(Boolean)
    .length;
}
