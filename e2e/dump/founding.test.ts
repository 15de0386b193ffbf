import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Lab, loadScenarios, stageAll, startLab } from '@/e2e/lab';
import type { Staged } from '@/e2e/lab/scenario';
import { rootsOf } from '@/e2e/score/judge';
import { checkOnce, snapshotFileOf } from '@/lib/monitor';
import { capture, kubectlOutput } from './capture';
import { folderOf } from './files';
import { LAYOUTS } from './layouts';

const INCIDENTS = ['S0', 'S1', 'S2', 'S3', 'S4-a', 'S4-b'];
const CLUSTER_INFO = {
  S0: 'validatingwebhookconfigurations',
  S2: 'subscriptions.operators.coreos.com',
  S3: 'customresourcedefinitions',
  'S4-a': 'apiservices',
  'S4-b': 'apiservices',
};

/** For each layout, the incidents whose evidence it does not collect, and the gap that must then be reported. */
const LACKS = {
  mustGather: { S3: 'etcdclusters' },
  scyllaMustGather: {},
  supportBundle: { S1: 'container logs', 'S4-a': 'apiservices', 'S4-b': 'apiservices' },
  byHand: {},
  clusterInfoFolder: CLUSTER_INFO,
  clusterInfoStream: CLUSTER_INFO,
  snapshot: {},
};

/** What is true of an incident, though it is not its cause. Nothing else may be a root where evidence is lacking. */
const SYMPTOMS = ['workload/crash-loop', 'webhook/calls-failing', 'reconcile/persistent-error'];

let lab: Lab;
let staged: Staged[];
const savers = {};

beforeAll(async () => {
  lab = await startLab();
  staged = await stageAll(lab, await loadScenarios(['founding']));
  const folder = `${lab.plane.workspace.folder}/cluster-info`;
  const [taken, stdout, live] = await Promise.all([
    capture(lab),
    kubectlOutput(lab, 'cluster-info dump -A'),
    checkOnce({ kubeconfig: lab.kubeconfig, graceMs: 0 }),
    lab.shell(`kubectl cluster-info dump -A -o yaml --output-directory ${folder}`),
  ]);
  for (const [name, layout] of Object.entries(LAYOUTS)) savers[name] = () => folderOf(layout(taken));
  savers.clusterInfoFolder = () => folder;
  savers.clusterInfoStream = () => folderOf({ stdout });
  savers.snapshot = () => folderOf({ 'saved.json.gz': snapshotFileOf(live) });
});

afterAll(() => lab?.stop());

describe('the founding incidents give their causes, or name the evidence that is lacking', () => {
  test.each(Object.keys(LACKS))('%s', async (layout) => {
    const { report } = await checkOnce({ from: savers[layout](), graceMs: 0 });
    expect(staged.map(({ id }) => id)).toEqual(INCIDENTS);
    expect(report.gaps.filter(({ state }) => state === 'failed' && layout !== 'snapshot')).toEqual([]);
    for (const incident of staged) {
      const [found, causes] = [rootsOf(incident, report), incident.roots].map((roots) =>
        roots.map(({ code }) => code).sort(),
      );
      const lacking = LACKS[layout][incident.id];
      if (!lacking) expect.soft(found, incident.id).toEqual(causes);
      else {
        expect.soft(report.gaps.map(({ what }) => what).join('\n'), incident.id).toContain(lacking);
        expect.soft([...causes, ...SYMPTOMS], incident.id).toEqual(expect.arrayContaining(found));
        const quoted = rootsOf(incident, report).filter(({ code }) => code === 'reconcile/persistent-error');
        for (const { confidence } of quoted) expect.soft(confidence, incident.id).toBe('likely');
      }
    }
  });
});
