import { inCluster } from '@/app/load';
import { ResourcePage } from '@/components/resource/resource-page';
import { loaders } from '@/lib/monitor/handoff';

export default inCluster<'type' | 'namespace' | 'name'>(async (monitor, { at }, { type, namespace, name }) => {
  const query = { type, namespace, name, at };
  return <ResourcePage initial={await loaders().resourcePage(monitor, query)} query={query} />;
});
