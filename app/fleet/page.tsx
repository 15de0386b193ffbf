import { loadFleet, queryFrom, type RouteProps } from '@/app/load';
import { FleetPage } from '@/components/pages/fleet';

export default async function Page(props: RouteProps) {
  const query = await queryFrom(props);
  return <FleetPage initial={loadFleet(query)} at={query.at} />;
}
