import { redirect } from 'next/navigation';
import { queryFrom, type RouteProps } from '@/app/load';
import { currentFleet } from '@/lib/monitor/handoff';
import { firstPageOf } from '@/lib/report/urls';

export default async function Page(props: RouteProps) {
  redirect(firstPageOf(currentFleet().list(), await queryFrom(props)));
}
