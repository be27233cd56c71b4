# Runs a command in a cgroup below the present one, whose limits therefore still hold.
# Arguments: the cgroup's name, then the command.
set -eu
name=$1
shift

# Read first, because the table changes with each move.
table=$(cat /proc/self/cgroup)
while IFS=: read -r _ controllers path; do
  [ -n "$controllers" ] || continue
  parent=/sys/fs/cgroup/${controllers#name=}$path
  mkdir -p "$parent/$name"
  case ,$controllers, in
  *,cpuset,*) for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$parent/$name/$file"; done ;;
  # By default all its servers together would get the share of one busy process.
  *,cpu,*) echo 6144 >"$parent/$name/cpu.shares" ;;
  esac
  echo 0 >"$parent/$name/cgroup.procs"
done <<TABLE
$table
TABLE
exec "$@"
