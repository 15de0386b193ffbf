import { clusterPage } from '@/app/load';
import { CertificatesPage } from '@/components/pages/certificates';

export default clusterPage('certificates', CertificatesPage);
