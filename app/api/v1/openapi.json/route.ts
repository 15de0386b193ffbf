import { json } from '@/app/api/replies';
import { openApiDocument } from '@/lib/report/openapi';

export function GET() {
  return json(openApiDocument(process.env.OPVITALS_BASE_PATH));
}
