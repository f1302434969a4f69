# Usage: JOB=ID keep NAME COUNT COMMAND...
# Saves a snapshot as NAME.db with COMMAND, and keeps the COUNT newest.
set -eu
name=$1 count=$2
shift 2
revision() { etcdutl snapshot status "$1" | cut -d, -f2 | tr -d ' '; }

"$@" "$name.new"
new=$(revision "$name.new")
last=$(ls "$name".*Z.db "$name.db" 2>/dev/null | tail -n 1)
old=$(revision "$last" 2>/dev/null)
# A store's revision never falls, not even in a restore.
if [ "${new:-0}" -le 1 ] || [ "$new" -lt "${old:-0}" ]; then
  rm "$name.new"
  echo "error: etcd is empty or has lost data: it is at revision ${new:-0}, and the last snapshot at ${old:-0}." \
    "Nothing was replaced. Restore a snapshot or, to go on with this data, give the backup another name." >&2
  exit 1
fi

# A Job that tries again, as after a failed upload, replaces only its own snapshot.
if [ -e "$name.db" ] && [ "$(cat ".$name.job" 2>/dev/null)" != "$JOB" ]; then
  mv "$name.db" "$name.$(date -u -r "$name.db" +%Y%m%dT%H%M%SZ).db"
fi
echo "$JOB" >".$name.job"
mv "$name.new" "$name.db"
ls -r "$name".*Z.db 2>/dev/null | tail -n "+$count" | xargs -r rm
