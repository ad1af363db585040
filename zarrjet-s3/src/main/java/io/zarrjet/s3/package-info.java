/// The store in an S3 bucket. The AWS SDK signs and sends requests; repeating them and reading ranges of one version
/// are shared with the HTTP store. Not exported.
package io.zarrjet.s3;
