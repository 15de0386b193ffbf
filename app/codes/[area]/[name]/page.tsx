import { notFound } from 'next/navigation';
import type { RouteProps } from '@/app/load';
import { CodePage } from '@/components/pages/codes';
import { CODES } from '@/lib/pages/codes';

export default async function Page({ params }: RouteProps<{ area: string; name: string }>) {
  const { area, name } = await params;
  return <CodePage entry={CODES.find(({ code }) => code === `${area}/${name}`) ?? notFound()} />;
}
