import { json } from '@/app/api/replies';
import { reportJsonSchema } from '@/lib/report/openapi';

export function GET() {
  return json(reportJsonSchema());
}
