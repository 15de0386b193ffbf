import { decoded, loadFleet, queryFrom, type RouteProps } from '@/app/load';
import { UnknownCluster } from '@/components/pages/unknown-cluster';
import { ResourcePage } from '@/components/resource/resource-page';
import { currentFleet, loaders } from '@/lib/monitor/handoff';

export default async function Page(
  props: RouteProps<{ cluster: string; type: string; namespace: string; name: string }>,
) {
  const { cluster, type, namespace, name } = await props.params;
  const { at, alias } = await queryFrom(props);
  const monitor = currentFleet().find(decoded(cluster), alias);
  if (!monitor) return <UnknownCluster id={decoded(cluster)} initial={loadFleet({})} />;
  const query = { type: decoded(type), namespace: decoded(namespace), name: decoded(name), at };
  return <ResourcePage initial={await loaders().resourcePage(monitor, query)} query={query} />;
}
