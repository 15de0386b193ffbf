import { clusterPage } from '@/app/load';
import { CoveragePage } from '@/components/pages/coverage';

export default clusterPage('coverage', CoveragePage);
