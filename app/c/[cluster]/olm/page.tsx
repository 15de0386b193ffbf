import { clusterPage } from '@/app/load';
import { OlmPage } from '@/components/pages/olm';

export default clusterPage('olm', OlmPage);
