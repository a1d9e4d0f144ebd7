#!/usr/bin/env bash
# Runs a Drupe cluster on this machine.
#
# A node is up exactly while it holds the lock on its node.lock: a pid proves nothing, because a
# killed process can linger as a zombie. A directory is ours exactly if it holds the options file.
set -euo pipefail

usage() {
	cat <<'EOF'
usage: cluster.sh VERB [--dir D] [ARGS]

  start [NODE] [--port P] [--segments N] [--set name=value]...
               create the cluster if D is new, and start the nodes that are down, or just NODE
  stop         shut every node down cleanly
  status       list the nodes; fails if one is down
  logs [NODE]  print the logs; NODE is qd, seg0, seg1, ...
  kill NODE    end a node with SIGKILL
  psql [ARGS]  run psql on the coordinator
  env          print the exports that clients need: eval "$(cluster.sh env)"
  backup DEST  copy the running cluster, as it is at one point, into a new directory
  restore SRC [--port P] [--set name=value]...
               make a new cluster in D from a backup, ready for start
  destroy      kill the nodes and delete D

D defaults to .cluster in the repository. A new cluster has 3 segments and port 7100; segment i
listens on P+2+i. HTTP is on P+1 for the coordinator, and on P+2+N+i for segment i. A cluster
remembers its options. Waits last up to $CLUSTER_TIMEOUT seconds (30).
EOF
}

script=$(realpath -- "${BASH_SOURCE[0]}")
root=${script%/scripts/*}
bin=$root/bin
timeout=${CLUSTER_TIMEOUT:-30}
dir=$root/.cluster
port=7100
segments=3
settings=()

die() {
	printf 'cluster.sh: %s\n' "$*" >&2
	exit 1
}

# Options

# set_option NAME VALUE checks and applies an option from the command line or the options file.
set_option() {
	local i
	case $1 in
	port)
		[[ $2 =~ ^[1-9][0-9]{0,4}$ && $2 -le 65406 ]] || die "--port needs a number from 1 to 65406, not \"$2\""
		port=$2
		;;
	segments)
		[[ $2 =~ ^[1-9][0-9]?$ && $2 -le 64 ]] || die "--segments needs a number from 1 to 64, not \"$2\""
		segments=$2
		;;
	set)
		[[ $2 == [!=]*=* && $2 != *$'\n'* ]] || die "--set needs name=value, not \"$2\""
		for ((i = 0; i < ${#settings[@]}; i++)); do
			[[ ${settings[i]} != "${2%%=*}="* ]] || break
		done
		settings[i]=$2
		;;
	*) die "unknown option --$1" ;;
	esac
}

set_options() {
	while (($#)); do
		case $1 in
		--*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
		--*)
			set_option "${1#--}" "${2-}"
			shift 2
			;;
		*) die "unexpected argument \"$1\"" ;;
		esac
	done
}

print_options() {
	printf 'port %s\nsegments %s\n' "$port" "$segments"
	((${#settings[@]} == 0)) || printf 'set %s\n' "${settings[@]}"
}

save_options() {
	print_options >"$options_file.new"
	sync "$options_file.new"
	mv "$options_file.new" "$options_file"
}

load_options() {
	local name value
	[[ -f $options_file ]] || die "$dir is not a cluster that this script created"
	while read -r name value; do
		set_option "$name" "$value"
	done <"$options_file"
	list_nodes
}

# Nodes

# list_nodes fills nodes (the coordinator first), port_of and http_of.
list_nodes() {
	local i
	nodes=(qd)
	declare -gA port_of=([qd]=$port) http_of=([qd]=$((port + 1)))
	for ((i = 0; i < segments; i++)); do
		nodes+=("seg$i")
		port_of[seg$i]=$((port + 2 + i))
		http_of[seg$i]=$((port + 2 + segments + i))
	done
}

check_node() {
	[[ -n $1 && -n ${port_of[$1]-} ]] || die "no node \"$1\": the nodes are ${nodes[*]}"
}

is_up() {
	[[ -e $dir/$1/node.lock ]] && ! flock --nonblock --shared 0 <"$dir/$1/node.lock"
}

# launch NODE replaces the calling subshell with the node, cut loose from the caller's terminal,
# working directory and descriptors.
launch() {
	local command fd other
	if [[ $1 == qd ]]; then
		command=("$bin/qd" run)
		for other in "${nodes[@]:1}"; do
			command+=(--segment "127.0.0.1:${port_of[$other]}")
		done
	else
		command=("$bin/qe" --coordinator "127.0.0.1:$port")
	fi
	for other in "${settings[@]}"; do
		command+=(--set "$other")
	done
	exec </dev/null >>"$dir/log/$1.log" 2>&1
	for fd in /proc/self/fd/*; do
		fd=${fd##*/}
		((fd <= 2)) || exec {fd}>&-
	done
	cd /
	exec setsid "${command[@]}" --dir "$dir/$1" --listen "127.0.0.1:${port_of[$1]}" --http "127.0.0.1:${http_of[$1]}"
}

# end_nodes SIGNAL NODE... signals the nodes that are up, and returns when their locks are free.
end_nodes() {
	local signal=$1 node pid ending=()
	for node in "${@:2}"; do
		is_up "$node" || continue
		pid=$(<"$dir/$node/node.lock")
		# SIGCONT lets a suspended node act on the signal. The node may be gone by then.
		{ kill -s "$signal" "$pid" && kill -s CONT "$pid"; } 2>/dev/null || true
		ending+=("$node")
	done
	for node in "${ending[@]}"; do
		flock --shared --timeout "$timeout" 0 <"$dir/$node/node.lock" ||
			die "$node is still running $timeout s after SIG$signal"
	done
}

client_env() {
	# On loopback, TLS would only cost a quarter of the rate of small statements.
	client_env=(PGHOST=127.0.0.1 "PGPORT=$port" PGUSER=postgres PGDATABASE=postgres "PGPASSFILE=$dir/pgpass" PGSSLMODE=allow)
}

# owner_env adds the certificate that stands in for the superuser's password, which may have changed.
owner_env() {
	client_env
	client_env+=(PGSSLMODE=require "PGSSLCERT=$dir/owner.pem" "PGSSLKEY=$dir/owner.pem")
}

# Starting

# A release has the programs and no source.
is_built() {
	[[ -e $root/go.mod ]] || return 0
	[[ -x $bin/qd && -x $bin/qe && -e $bin/.built ]] &&
		[[ -z $(find "$root"/{cmd,pkg,go.mod,go.sum} -newer "$bin/.built" ! -name '*_test.go' -print -quit) ]]
}

build() (
	is_built && return
	command -v go >/dev/null || die "Go is needed to build the programs, and is not on PATH"
	mkdir -p "$bin"
	exec 8<"$bin"
	flock 8
	is_built && return
	echo "Building the programs (the first time takes a few minutes)..." >&2
	# The stamp dates from before the build, so that an edit made during it counts as newer.
	touch "$bin/.building"
	go build -C "$root" -o bin/ ./cmd/...
	mv "$bin/.building" "$bin/.built"
)

# claim_directory makes the directory ours if it is new or empty, and waits for any other start in it.
claim_directory() {
	local problem
	problem=$(mkdir -p "$dir" 2>&1) || die "${problem#mkdir: }"
	exec 9<"$dir"
	flock 9
	if [[ ! -f $options_file ]]; then
		[[ -z $(ls -A "$dir") ]] || die "$dir is not empty, and is not a cluster that this script created"
		chmod 700 "$dir"
		: >"$options_file"
	fi
	mkdir -p "$dir/log"
}

create() {
	"$bin/qd" init --dir "$dir" --segments "$segments"
	write_pgpass
}

write_pgpass() {
	local password
	password=$(sed 's/[\\:]/\\&/g' "$dir/password")
	printf '127.0.0.1:*:*:postgres:%s\n' "$password" >"$dir/pgpass"
}

# await_queries [NODE] returns when queries work, on the cluster or on that node alone. It fails as
# soon as a node that we launched has died, or the nodes have refused each other.
await_queries() {
	local deadline=$((SECONDS + timeout)) node reason status
	owner_env
	[[ -z $1 ]] || client_env+=("PGPORT=${port_of[$1]}" 'PGOPTIONS=-c gp_role=utility')
	until reason=$(env -i "${client_env[@]}" "$bin/qd" wait --timeout 300ms 2>&1); do
		if (($? == 3)); then
			# A directory can be put right only under a node that is down.
			end_nodes TERM "${!launched[@]}"
			die "${reason#qd: }"
		fi
		for node in "${nodes[@]}"; do
			if [[ -n ${launched[$node]-} ]] && ! kill -0 "${launched[$node]}" 2>/dev/null; then
				wait "${launched[$node]}" && status=0 || status=$?
				unset "launched[$node]"
				((status != 1)) || die "$node: $(tail -n 1 "$dir/log/$node.log")"
				die "$node died with status $status: see $dir/log/$node.log"
			fi
		done
		((SECONDS <= deadline)) || die "queries do not work after $timeout s: $reason"
	done
}

# abandon undoes a start whose options did not work. Of a new cluster, only the logs remain.
abandon() {
	local node
	kill -s KILL "${launched[@]}" || true
	wait
	if $is_new; then
		for node in "${nodes[@]}"; do
			rm -rf "${dir:?}/$node"
		done
		rm -f "$dir/password" "$dir/pgpass" "$dir/owner.pem"
	fi
} 2>/dev/null

# Verbs

verb_start() {
	local node only='' old_options old_segments where=''
	[[ ${1--} == -* ]] || { only=$1 && shift; }
	(set_options "$@") # Refuse bad options before anything is built or created.
	build
	umask 077
	claim_directory
	load_options
	old_options=$(<"$options_file") old_segments=$segments
	set_options "$@"
	list_nodes
	[[ -z $only ]] || check_node "$only"
	[[ -z $old_options || $segments == "$old_segments" ]] ||
		die "this cluster has $old_segments segments, and --segments cannot change that"
	[[ -z $old_options && ! -e $dir/qd ]] && is_new=true || is_new=false

	declare -gA launched=()
	if [[ $(print_options) != "$old_options" ]]; then
		for node in "${nodes[@]}"; do
			! is_up "$node" || die "$node is running: stop the cluster before changing its options"
		done
		trap abandon EXIT
	fi
	! $is_new || create
	for node in "${nodes[@]}"; do
		[[ $node == "${only:-$node}" ]] || continue
		is_up "$node" && continue
		launch "$node" &
		launched[$node]=$!
	done
	await_queries "$only"
	trap - EXIT
	[[ $(print_options) == "$old_options" ]] || save_options

	[[ -z $only ]] || { echo "$only is up on 127.0.0.1:${port_of[$only]}." && return; }
	[[ $dir == "$root/.cluster" ]] || printf -v where ' --dir %q' "$dir"
	printf 'Drupe is up on 127.0.0.1:%s (segments: %s). Connect with\n  %q psql%s\n' "$port" "$segments" "$0" "$where"
	printf 'Status page: http://127.0.0.1:%s (user postgres; the password is in %s)\n' "${http_of[qd]}" "$dir/password"
}

# The coordinator goes first, so that it can finish its commits on the segments.
verb_stop() {
	end_nodes TERM qd
	end_nodes TERM "${nodes[@]:1}"
}

verb_status() {
	local node state result=0
	for node in "${nodes[@]}"; do
		if is_up "$node"; then
			state="up    pid $(<"$dir/$node/node.lock")"
		else
			state=down result=1
		fi
		printf '%-5s  127.0.0.1:%s  http://127.0.0.1:%s  %s\n' "$node" "${port_of[$node]}" "${http_of[$node]}" "$state"
	done
	return "$result"
}

verb_logs() {
	if (($#)); then
		check_node "$1"
		cat "$dir/log/$1.log"
	else
		tail -n +1 "$dir"/log/*.log
	fi
}

verb_kill() {
	check_node "${1-}"
	end_nodes KILL "$1"
}

verb_psql() {
	"$root/scripts/need.sh" postgresql-client
	owner_env
	# These three would override the cluster's address or password.
	exec env -u PGHOSTADDR -u PGPASSWORD -u PGSERVICE "${client_env[@]}" psql "$@"
}

verb_env() {
	local pair
	client_env
	for pair in "${client_env[@]}"; do
		printf 'export %s=%q\n' "${pair%%=*}" "${pair#*=}"
	done
}

verb_backup() {
	local file include=()
	[[ ${1:--} != -* ]] || die "backup needs a directory to write to"
	[[ $(realpath --canonicalize-missing -- "$1")/ != "$dir"/* ]] || die "$1 is inside the cluster's directory, and would be lost with it"
	is_up qd || die "the cluster is not running: run start first"
	for file in "$options_file" "$dir/password"; do
		[[ ! -f $file ]] || include+=(--include "$file")
	done
	build
	exec "$bin/qd" backup --coordinator "127.0.0.1:$port" --certificate "$dir/qd/node.pem" --to "$1" "${include[@]}"
}

# The options file comes last, so that start refuses a directory whose restore did not finish.
verb_restore() {
	local included=${1-}/included restored
	[[ ${1:--} != -* ]] || die "restore needs the directory of a backup"
	(segments='' && set_options "${@:2}" && { [[ -z $segments ]] || die "a restore cannot change the number of segments"; })
	build
	umask 077
	"$bin/qd" restore --from "$1" --dir "$dir"
	[[ ! -f $included/${options_file##*/} ]] || options_file=$included/${options_file##*/} load_options
	set_options "${@:2}"
	restored=("$dir"/seg*)
	segments=${#restored[@]}
	if [[ -f $included/password ]]; then
		cat -- "$included/password" >"$dir/password"
		write_pgpass
		sync "$dir/password" "$dir/pgpass"
	fi
	save_options
	printf 'Start it, on port %s, with\n  %q start --dir %q\n' "$port" "$0" "$dir"
}

verb_destroy() {
	end_nodes KILL "${nodes[@]}"
	rm -rf "$dir"
}

main() {
	local verb=${1-} args=() max_args
	case $verb in
	start | psql | restore) max_args=$# ;;
	logs | kill | backup) max_args=1 ;;
	stop | status | env | destroy) max_args=0 ;;
	help | -h | --help) usage && exit ;;
	'') usage >&2 && exit 1 ;;
	*) die "unknown verb \"$verb\": try --help" ;;
	esac
	while shift && (($#)); do
		case $1 in
		--dir) shift && dir=${1-} ;;
		--dir=*) dir=${1#*=} ;;
		*) args+=("$1") ;;
		esac
	done
	((${#args[@]} <= max_args)) || die "unexpected argument \"${args[max_args]}\""
	[[ -n $dir ]] || die "--dir needs a directory"
	dir=$(realpath --canonicalize-missing -- "$dir")
	options_file=$dir/drupe-cluster.options
	if [[ $verb != start && $verb != restore ]]; then
		[[ -e $dir ]] || die "there is no cluster in $dir: run start first"
		load_options
	fi
	"verb_$verb" "${args[@]}"
}

main "$@"
