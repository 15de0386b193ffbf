import { json, notATime, queryOf } from '@/app/api/replies';
import { currentFleet, loaders } from '@/lib/monitor/handoff';
import { parseTime } from '@/lib/pages/moment';

export function GET(request: Request) {
  const query = queryOf(request);
  const at = query.get('at') || undefined;
  if (at && !parseTime(at)) return notATime('at', at);
  const fleet = currentFleet();
  const only = fleet.find(query.get('cluster') ?? '');
  return json(loaders().search(only ? [only] : fleet.monitors, query.get('q') ?? '', at));
}
