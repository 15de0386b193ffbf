import { scenario } from '@/e2e/lab';
import { MINUTE } from '@/lib/text/time';
import { logrus, note } from './_kit';

export default scenario({
  title: 'On a newer Kubernetes an operator gets a bare 404 for the beta API of disruption budgets',
  source: 'https://github.com/zalando/postgres-operator/issues/1999',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'postgres-operator',
      image: 'registry.opensource.zalan.do/acid/postgres-operator:v1.8.2',
      crd: { group: 'acid.zalan.do', kind: 'postgresql' },
      lock: [],
      rules: [{ apiGroups: ['policy'], resources: ['poddisruptionbudgets'], verbs: ['create', 'delete', 'get'] }],
    });
    const name = 'acid-minimal-cluster';
    const id = `${operator.namespace}/${name}`;
    const cluster = await operator.resource(name, {
      spec: { teamId: 'acid', numberOfInstances: 2, postgresql: { version: '14' } },
      status: { PostgresClusterStatus: 'CreateFailed' },
    });
    const why = 'could not create pod disruption budget: the server could not find the requested resource';
    await note(lab, cluster, 'Create', 'Started creation of new cluster resources');
    await note(lab, cluster, 'Secrets', 'The secrets have been successfully created');
    await lab.warn(cluster, 'Create', `could not create cluster: ${why}`, { count: 1, age: 22 * MINUTE });
    const where = (pkg: string) => `cluster-name=${id} pkg=${pkg} worker=0`;
    operator.log(logrus('error', `could not create cluster: ${why}`, where('controller')), { ago: 22 * MINUTE });
    await operator.keepLogging(logrus('info', "could not find the cluster's pod disruption budget", where('cluster')));
    await operator.keepLogging(
      logrus(
        'warning',
        `error while syncing cluster state: could not sync pod disruption budget: ${why}`,
        where('cluster'),
      ),
    );
    await operator.keepLogging(
      logrus('error', `could not sync cluster: could not sync pod disruption budget: ${why}`, where('controller')),
    );
    return {
      roots: [
        {
          object: operator.ref,
          says: [
            /disruption ?budget|\bPDB/i,
            /v1beta1|removed|no longer|not serve|too old|could not find the requested resource/i,
          ],
        },
      ],
    };
  },
});
