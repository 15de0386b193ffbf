import { beforeAll, describe, expect, test } from 'vitest';
import { hasSharedData, sharedPath } from '@/e2e/shared-data';
import { checkOnce } from '@/lib/monitor';

const reportOf = async (archive) => (await checkOnce({ from: sharedPath(`dumps/${archive}`) })).report;

/** Each root cause as `code object`, with what stands beneath it. */
function treeOf(findings) {
  const label = ({ code, object }) => `${code} ${object.name}`;
  const roots = findings.filter(({ causedBy }) => causedBy.length === 0);
  return Object.fromEntries(
    roots.map((root) => [label(root), findings.filter(({ causedBy }) => causedBy.includes(root.id)).map(label)]),
  );
}

describe.skipIf(!hasSharedData)('faults written by the real OLM 0.46', () => {
  let report;
  beforeAll(async () => {
    report = await reportOf('olm-0.46.tar.gz');
  });

  test.each([
    ['team-a', {}, /^$/],
    ['team-b', { 'olm/channel-not-found backup': ['olm/subscription-blocked queue'] }, /no channel stable-v2/],
    ['team-c', { 'olm/package-not-found serach': [] }, /no such package/],
    ['team-d', { 'olm/dependency-missing reports': [] }, /provides Warehouse/],
    ['team-e', { 'olm/orphaned-csv mailer.v1.1.0': [] }, /left over/],
    ['team-f', { 'olm/operator-group-doubled second': ['olm/subscription-blocked ledger'] }, /2 OperatorGroups/],
    ['team-g', { 'olm/api-conflict broker-b': ['olm/subscription-blocked broker-a'] }, /both provide Topic/],
    ['team-h', { 'olm/held-by-sibling tracing': [] }, /gateway is Manual/],
    ['team-i', { 'olm/catalog-unreachable private': ['olm/subscription-blocked dns'] }, /TRANSIENT_FAILURE/],
  ])('%s', (namespace, tree, words) => {
    const findings = report.findings.filter(({ object }) => object.namespace === namespace);
    expect(treeOf(findings)).toEqual(tree);
    expect(findings[0]?.summary ?? '').toMatch(words);
  });

  test('nothing is found outside those namespaces, and the healthy install is called so', () => {
    expect(report.findings.filter(({ object }) => !object.namespace?.startsWith('team-'))).toEqual([]);
    expect(report.operators.find(({ id }) => id === 'team-a/cache').signals.olm.status).toBe('healthy');
  });
});

describe.skipIf(!hasSharedData)('an OpenShift must-gather', () => {
  test('has two installs that failed, and nothing else above information', async () => {
    const { findings } = await reportOf('openshift-must-gather-4.8.tar.gz');
    expect(treeOf(findings.filter(({ severity }) => severity !== 'info'))).toEqual({
      'olm/plan-failed install-bfnbn': ['olm/requirement-unmet image-caching-operator.v0.0.1'],
      'olm/csv-not-ready projectrequestlimits.v0.0.1': [],
    });
  });
});
