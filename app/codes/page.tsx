import { CodeIndex } from '@/components/pages/codes';
import { CODES } from '@/lib/pages/codes';

export default function Page() {
  return <CodeIndex entries={CODES} />;
}
