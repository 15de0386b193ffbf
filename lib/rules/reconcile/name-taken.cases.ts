import { fires, quiet } from '@/lib/testing';
import { both, ownedBy, reports } from '@/lib/testing/resources';

const CODE = 'reconcile/name-taken';
const TAKEN = reports('services "first-api" already exists');
const service = (metadata) => (f) => f.add('v1/Service', 'widgets', 'first-api', { metadata: metadata(f), spec: {} });

export default [
  fires(
    CODE,
    'by a Helm release',
    both(
      service(() => ({ annotations: { 'meta.helm.sh/release-name': 'shop' } })),
      TAKEN,
    ),
    {
      object: { kind: 'Service', name: 'first-api' },
      summary: /belongs to Helm release shop/,
      fix: /^Rename one of the two/,
    },
  ),
  quiet(
    CODE,
    "by the resource's own object",
    both(
      service((f) => ownedBy(f.resource)),
      TAKEN,
    ),
    ['reconcile/resource-failing'],
  ),
];
