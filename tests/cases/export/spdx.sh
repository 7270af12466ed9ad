#!/usr/bin/env bash
# Its checksums, verification code and licence texts are those of the tree.
. "${0%/*}/../../support/case.sh"

sample_archive a.tar.zst
gpuroot export a.tar.zst --format spdx -o bill.json
gpuroot unpack a.tar.zst -o t
cd t || exit
for bits in 1 256; do
    jq -r --arg name SHA$bits '.files[] | (.checksums[] | select(.algorithm == $name).checksumValue) + "  " + .fileName' \
        ../bill.json | sha${bits}sum -c --quiet
done
code=$(find sample licenses -type f -exec sha1sum {} + | cut -c1-40 | LC_ALL=C sort | tr -d '\n' | sha1sum | cut -c1-40)
jq -r --arg code "$code" '.spdxVersion,
    (.packages[] | select(.packageVerificationCode.packageVerificationCodeValue == $code) | .name, .licenseDeclared),
    (.hasExtractedLicensingInfos[] | .licenseId + " " + .extractedText)' ../bill.json |
    is SPDX-2.3 sample LicenseRef-1 'LicenseRef-1 Do as you like.'
