import { grant, scenario } from '@/e2e/lab';
import { MINUTE, toIso } from '@/lib/text/time';
import { refusal } from '../lease/_refusal';

const REQUEST = { verb: 'list', group: 'kubernetes.dask.org', resource: 'daskclusters' };

export default scenario({
  title: 'A kopf operator with only a Role watches the whole cluster, and its watcher dies at start',
  source: 'https://github.com/dask/dask-kubernetes/issues/916',
  async stage(lab) {
    const operator = await lab.operator({
      name: 'dask-kubernetes-operator',
      crd: { group: REQUEST.group, kind: 'DaskCluster' },
      container: { args: ['--all-namespaces'] },
      lock: [],
      age: 20 * MINUTE,
    });
    const { role, binding } = operator.rbac.cluster;
    await Promise.all([lab.api.delete(role), lab.api.delete(binding)]);
    await grant(operator, [...role.rules, ...operator.rbac.election.role.rules], operator.namespace);
    const cluster = await operator.resource('etl', { status: undefined });
    const message = refusal(operator, REQUEST);
    const error = `('${message}', {'kind': 'Status', 'apiVersion': 'v1', 'metadata': {}, 'status': 'Failure', 'message': '${message}', 'reason': 'Forbidden', 'details': {'group': 'kubernetes.dask.org', 'kind': 'daskclusters'}, 'code': 403})`;
    const trace = (at: number) =>
      `[${toIso(at).slice(0, 23).replace('T', ' ').replace('.', ',')}] kopf._core.reactor.o [ERROR   ] Watcher for daskclusters.v1.kubernetes.dask.org@none has failed: ${error}
Traceback (most recent call last):
  File "/usr/local/lib/python3.10/site-packages/kopf/_cogs/clients/errors.py", line 148, in check_response
    response.raise_for_status()
aiohttp.client_exceptions.ClientResponseError: 403, message='Forbidden', url='https://10.96.0.1/apis/kubernetes.dask.org/v1/daskclusters'

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "/usr/local/lib/python3.10/site-packages/kopf/_cogs/clients/errors.py", line 150, in check_response
    raise cls(payload, status=response.status) from e
kopf._cogs.clients.errors.APIForbiddenError: ${error}`;
    operator.log(trace, { ago: 19.9 * MINUTE });
    return {
      roots: [
        {
          code: 'reconcile/forbidden',
          object: operator.ref,
          says: ['daskclusters'],
          fix: [`watch only namespace ${operator.namespace}`],
        },
      ],
      repair: () => Promise.all([lab.api.delete(cluster), operator.repair()]),
    };
  },
});
