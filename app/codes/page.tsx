import { CodeIndex } from '@/components/pages/codes';
import { CATALOGUE } from '@/lib/report/pages/codes';

export default function Page() {
  return <CodeIndex entries={[...CATALOGUE.values()]} />;
}
