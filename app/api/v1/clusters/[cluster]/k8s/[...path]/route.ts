import { clusterRoute } from '@/app/api/replies';

export const GET = clusterRoute<{ path: string[] }>(async (monitor, query, { path }) => {
  const { status, contentType, body } = await monitor.proxy(`/${path.map(encodeURIComponent).join('/')}`, query);
  return new Response(body, { status, headers: { 'content-type': contentType, 'cache-control': 'no-store' } });
});
