import { json, queryOf } from '@/app/api/replies';
import { loadFleet } from '@/app/load';

export function GET(request: Request) {
  return json(loadFleet(Object.fromEntries(queryOf(request))));
}
