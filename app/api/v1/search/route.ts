import { json, queryOf } from '@/app/api/replies';
import { currentFleet } from '@/lib/monitor/handoff';
import { search } from '@/lib/pages/search';

export function GET(request: Request) {
  const query = queryOf(request);
  const fleet = currentFleet();
  const only = fleet.find(query.get('cluster') ?? '');
  const monitors = only ? [only] : fleet.monitors;
  const hits = monitors.flatMap(({ diagnosis }) =>
    search(diagnosis, query.get('q') ?? '').map((hit) =>
      monitors.length > 1 ? { ...hit, detail: `${diagnosis.report.cluster.name}: ${hit.detail}` } : hit,
    ),
  );
  return json({ hits });
}
