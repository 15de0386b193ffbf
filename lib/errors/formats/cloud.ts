import { known } from '../cause';

/** The SDKs of AWS, Azure and Google Cloud. */
export const cloud = [
  known(
    'cloud-credentials',
    /NoCredentialProviders|WebIdentityErr|(?:AccessDenied.{0,80})?AssumeRoleWithWebIdentity(?:.{0,200}AccessDenied)?|no EC2 IMDS role|ExpiredToken|InvalidIdentityToken|AADSTS\d|could not find default credentials/s,
  ),
  known(
    'cloud-permission',
    /AccessDenied|UnauthorizedOperation|AuthorizationFailed|PERMISSION_DENIED|(?:is|are) not authorized to perform/,
  ),
];
