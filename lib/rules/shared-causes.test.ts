import { describe, expect, test } from 'vitest';
import { hasSharedData, sharedPath } from '@/e2e/shared-data';
import { diagnoseRecording } from '@/lib/monitor/source';

const findingsIn = async (...parts) => (await diagnoseRecording({ from: sharedPath(...parts) })).report.findings;

describe.skipIf(!hasSharedData)('one cause for many operators, in real dumps', () => {
  test('four ClusterOperators that name one NotReady Node have that Node as their root', async () => {
    const [root, ...rest] = await findingsIn('inputs', 'dead-master.json');
    expect(root).toMatchObject({ code: 'workload/node-not-ready', object: { kind: 'Node' }, causedBy: [] });
    expect(rest.map(({ object, causedBy }) => [object.kind, causedBy])).toEqual(
      Array(4).fill(['ClusterOperator', [root.id]]),
    );
  });

  test('controllers that lost their Leases together give one note, on the API server', async () => {
    const findings = await findingsIn('dumps', 'openshift-must-gather-4.8.tar.gz');
    const ofLeases = findings.filter(({ signal }) => signal === 'lease');
    expect(ofLeases.filter(({ causedBy }) => causedBy.length === 0)).toMatchObject([
      { code: 'lease/api-server-outage', severity: 'info', object: { namespace: 'default', name: 'kubernetes' } },
    ]);
    expect(ofLeases.filter(({ code }) => code === 'lease/lost').length).toBeGreaterThanOrEqual(17);
  });
});
