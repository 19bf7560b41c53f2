#!/bin/sh
# Sorts a folder's migrations into those of a pull request's base and those that it adds.
#
#   split-migrations.sh BASE-COMMIT FOLDER
#
# The first go to .pgtrial-base/ and the others to .pgtrial-new/, for a plan to name.
set -eu
if [ $# -ne 2 ] || [ ! -d "$2" ]; then
  echo "usage: $0 BASE-COMMIT FOLDER" >&2
  exit 2
fi
git cat-file -e "$1^{commit}" 2>/dev/null || git fetch --quiet --depth 1 origin "$1"
rm -rf .pgtrial-base .pgtrial-new
mkdir .pgtrial-base .pgtrial-new
for file in "${2%/}"/*.sql; do
  if git cat-file -e "$1:./$file" 2>/dev/null; then
    git show "$1:./$file" >".pgtrial-base/${file##*/}"
  else
    cp "$file" .pgtrial-new/
  fi
done
# A plan's glob must match a file, even if a side has no migration.
for folder in .pgtrial-base .pgtrial-new; do
  [ -n "$(ls "$folder")" ] || echo 'SELECT;' >"$folder/none.sql"
done
