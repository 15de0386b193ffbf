import { json } from '@/app/api/replies';
import { currentFleet } from '@/lib/monitor/handoff';

export function GET() {
  return json(currentFleet().list());
}
