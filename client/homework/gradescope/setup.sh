#!/usr/bin/env bash
# Gradescope runs this once, as root, when the zip is uploaded. Leave it as it is: sheet.toml is the assignment.
set -euo pipefail
cd "$(dirname "$0")"

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 8))' 2>/dev/null || ! command -v setpriv >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends python3 util-linux
fi
# A zip that was made again on Windows has lost this.
chmod +x nim-client

# Marking an empty folder shows a slip in the sheet now, before any student meets it.
empty=$(mktemp -d)
trap 'rmdir "$empty"' EXIT
if ! said=$(./nim-client grade --sheet sheet.toml --gradescope - "$empty" 2>&1 >/dev/null); then
    printf '%s\n' "$said" "Nothing can be marked. Mend that, zip the files again, and upload the new zip." >&2
    exit 1
fi
if grep -q '^[[:space:]]*\[by_hand\]' sheet.toml; then
    echo "The items under [by_hand] will score 0 here. Delete them from sheet.toml, and grade them manually."
fi
echo "sheet.toml is in order."
